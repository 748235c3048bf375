import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { UpstreamSettings } from '@statewright/api';
import { conflict, notFound, quoteText } from '../../errors.ts';
import type { Handlers } from '../../http/handlers.ts';
import { deriveId } from '../../ids.ts';
import { auditWrite } from '../../people/audit.ts';
import type { Infrastructure } from '../../infrastructure.ts';
import { Table, singlePage } from '../../store/index.ts';
import { getSecretSettings } from './connection.ts';
import { UpstreamServer } from './upstream.ts';

/** How long the first lists of tools wait for servers that are still starting. */
const STARTING_MS = 10_000;

const upstreamTable = new Table<{ id: string; name: string; settings: UpstreamSettings }>('upstreams');

export const qualifyToolName = (server: string, tool: string): string => `mcp__${server}__${tool}`;

/** Secrets that are left out stay, but never follow the server to another host. */
function keepOmittedSecrets(settings: UpstreamSettings, before?: UpstreamSettings): UpstreamSettings {
  if (before?.transport !== settings.transport) return settings;
  if (settings.transport === 'stdio') return { ...settings, env: settings.env ?? getSecretSettings(before) };
  const moved = 'url' in before && new URL(before.url).origin !== new URL(settings.url).origin;
  if (moved && !settings.headers && Object.keys(getSecretSettings(before)).length > 0)
    throw conflict('The address names another host. Send the headers again, or {} for none.');
  return { ...settings, headers: settings.headers ?? getSecretSettings(before) };
}

/** The servers that admins have registered. */
export class UpstreamRegistry {
  readonly #servers = new Map<string, UpstreamServer>();
  readonly #infrastructure: Infrastructure;
  #starting: Promise<unknown> | undefined;

  constructor(infrastructure: Infrastructure) {
    this.#infrastructure = infrastructure;
  }

  async load(): Promise<void> {
    const records = await this.#infrastructure.store.all(upstreamTable);
    const ready = records.map(({ name, settings }) => this.#add(name, settings).ensureConnected());
    this.#starting = Promise.race([Promise.all(ready), sleep(STARTING_MS, undefined, { ref: false })]);
  }

  find(name: string): UpstreamServer | undefined {
    const server = this.#servers.get(name);
    return server?.settings.enabled ? server : undefined;
  }

  /** In the same order every time. */
  async listTools() {
    await this.#starting;
    return this.#sorted().flatMap(({ name, tools: listTools }) =>
      listTools.map((tool) => ({ server: name, tool })),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#sorted().map((server) => server.close()));
  }

  createHandlers() {
    const { store, locks } = this.#infrastructure;
    const withServerLock = <T>(name: string, work: () => Promise<T>) =>
      locks.withLock(`upstream ${name.toLowerCase()}`, work);
    return {
      'GET /api/upstreams': () => singlePage(this.#sorted().map((server) => server.describe())),

      'GET /api/tools': async () =>
        singlePage(
          (await this.listTools()).map(({ server, tool }) => ({
            name: qualifyToolName(server, tool.name),
            server,
            description: tool.description ?? '',
            input_schema: tool.inputSchema,
          })),
        ),

      // It connects before it stores, so that a caller who gives up on a slow server leaves everything as it was.
      'PUT /api/upstreams/:name': ({ principal, params: { name }, body, signal }) =>
        withServerLock(name, async () => {
          this.#requireDistinct(name);
          const before = this.#servers.get(name);
          const settings = keepOmittedSecrets(body, before?.settings);
          const { transport, enabled } = settings;
          const server = new UpstreamServer(name, settings);
          const cancelled = signal();
          try {
            if (!cancelled.aborted) await Promise.race([server.ensureConnected(), once(cancelled, 'abort')]);
            if (cancelled.aborted) throw conflict('The request was cancelled, so nothing was saved.');
            await store.commit(
              upstreamTable.put({ id: deriveId(name), name, settings }),
              auditWrite(principal, before ? 'upstream.changed' : 'upstream.created', name, {
                transport,
                enabled,
              }),
            );
          } catch (error) {
            await server.close();
            throw error;
          }
          this.#servers.set(name, server);
          await before?.close();
          return server.describe();
        }),

      'DELETE /api/upstreams/:name': ({ principal, params: { name } }) =>
        withServerLock(name, async () => {
          const server = this.#servers.get(name);
          if (!server) throw notFound(`upstream server ${quoteText(name)}`);
          await store.commit(
            upstreamTable.remove(deriveId(name)),
            auditWrite(principal, 'upstream.removed', name),
          );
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
      throw conflict(`${quoteText(name)} is kept for the gateway's own tools. Choose another name.`);
    const twin = [...this.#servers.keys()].find(
      (other) => other !== name && other.toLowerCase() === name.toLowerCase(),
    );
    if (twin)
      throw conflict(
        `A workflow could not tell ${quoteText(name)} from ${quoteText(twin)}. Choose another name.`,
      );
  }
}
