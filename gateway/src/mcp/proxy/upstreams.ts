import { setTimeout as sleep } from 'node:timers/promises';
import type { UpstreamSettings } from '@statewright/api';
import { conflict, notFound, quoted } from '../../errors.ts';
import type { Handlers } from '../../http/handlers.ts';
import { idFor } from '../../ids.ts';
import { audit } from '../../people/audit.ts';
import type { Foundation } from '../../services.ts';
import { Table, wholeList } from '../../store/index.ts';
import { secretsOf } from './connection.ts';
import { UpstreamServer } from './upstream.ts';

/** How long the first lists of tools wait for servers that are still starting. */
const STARTING_MS = 10_000;

const upstreamTable = new Table<{ id: string; name: string; settings: UpstreamSettings }>('upstreams');

export const workflowName = (server: string, tool: string): string => `mcp__${server}__${tool}`;

/** Secrets that are left out stay, but never follow the server to another host. */
function withSecrets(settings: UpstreamSettings, before?: UpstreamSettings): UpstreamSettings {
  if (before?.transport !== settings.transport) return settings;
  if (settings.transport === 'stdio') return { ...settings, env: settings.env ?? secretsOf(before) };
  const moved = 'url' in before && new URL(before.url).origin !== new URL(settings.url).origin;
  if (moved && !settings.headers && Object.keys(secretsOf(before)).length > 0)
    throw conflict('The address names another host. Send the headers again, or {} for none.');
  return { ...settings, headers: settings.headers ?? secretsOf(before) };
}

/** The servers that admins have registered. */
export class Upstreams {
  readonly #servers = new Map<string, UpstreamServer>();
  readonly #base: Foundation;
  #starting: Promise<unknown> | undefined;

  constructor(base: Foundation) {
    this.#base = base;
  }

  async load(): Promise<void> {
    const records = await this.#base.store.all(upstreamTable);
    const ready = records.map(({ name, settings }) => this.#add(name, settings).ready());
    this.#starting = Promise.race([Promise.all(ready), sleep(STARTING_MS, undefined, { ref: false })]);
  }

  find(name: string): UpstreamServer | undefined {
    const server = this.#servers.get(name);
    return server?.settings.enabled ? server : undefined;
  }

  /** In the same order every time. */
  async tools() {
    await this.#starting;
    return this.#sorted().flatMap(({ name, tools }) => tools.map((tool) => ({ server: name, tool })));
  }

  async close(): Promise<void> {
    await Promise.all(this.#sorted().map((server) => server.close()));
  }

  handlers() {
    const { store, locks } = this.#base;
    return {
      'GET /api/upstreams': () => wholeList(this.#sorted().map((server) => server.describe())),

      'GET /api/tools': async () =>
        wholeList(
          (await this.tools()).map(({ server, tool }) => ({
            name: workflowName(server, tool.name),
            server,
            description: tool.description ?? '',
            input_schema: tool.inputSchema,
          })),
        ),

      'PUT /api/upstreams/:name': async ({ principal, params: { name }, body }) => {
        const server = await locks.hold('upstreams', async () => {
          this.#requireDistinct(name);
          const before = this.#servers.get(name);
          const settings = withSecrets(body, before?.settings);
          const { transport, enabled } = settings;
          await store.commit(
            upstreamTable.put({ id: idFor(name), name, settings }),
            audit(principal, before ? 'upstream.changed' : 'upstream.created', name, { transport, enabled }),
          );
          await before?.close();
          return this.#add(name, settings);
        });
        await server.ready();
        return server.describe();
      },

      'DELETE /api/upstreams/:name': ({ principal, params: { name } }) =>
        locks.hold('upstreams', async () => {
          const server = this.#servers.get(name);
          if (!server) throw notFound(`upstream server ${quoted(name)}`);
          await store.commit(upstreamTable.remove(idFor(name)), audit(principal, 'upstream.removed', name));
          this.#servers.delete(name);
          await server.close();
          return { ok: true as const };
        }),
    } satisfies Partial<Handlers>;
  }

  #add(name: string, settings: UpstreamSettings): UpstreamServer {
    const server = new UpstreamServer(name, settings);
    this.#servers.set(name, server);
    return server;
  }

  #sorted(): UpstreamServer[] {
    return [...this.#servers.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Workflows match tool names without case, and take `statewright_*` for the gateway's own. */
  #requireDistinct(name: string): void {
    if (/^statewright($|_)/i.test(name))
      throw conflict(`${quoted(name)} is kept for the gateway's own tools. Choose another name.`);
    const twin = [...this.#servers.keys()].find(
      (other) => other !== name && other.toLowerCase() === name.toLowerCase(),
    );
    if (twin)
      throw conflict(`A workflow could not tell ${quoted(name)} from ${quoted(twin)}. Choose another name.`);
  }
}
