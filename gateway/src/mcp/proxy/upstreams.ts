import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import type { UpstreamSettings } from '@statewright/api';
import { conflict, notFound, quoteText } from '../../errors.ts';
import type { Handlers } from '../../http/handlers.ts';
import { deriveId } from '../../ids.ts';
import { auditWrite } from '../../people/audit.ts';
import type { Infrastructure } from '../../infrastructure.ts';
import { Table, singlePage } from '../../store/index.ts';
import { keepOmittedSecrets, moveUserInfoToHeader } from './secrets.ts';
import { UpstreamServer } from './upstream.ts';

/** How long the gateway's start, or an admin's list, waits for a server's first answer. */
const BRIEF_WAIT_MS = 1000;

interface UpstreamRecord {
  id: string;
  name: string;
  settings: UpstreamSettings;
  /** The tools that it listed last. After a restart they are shown at once, so no list waits for a server. */
  tools?: Tool[];
}

const upstreamTable = new Table<UpstreamRecord>('upstreams');

const waitBriefly = (work: Promise<unknown>[]) =>
  Promise.race([Promise.all(work), sleep(BRIEF_WAIT_MS, undefined, { ref: false })]);

export const qualifyToolName = (server: string, tool: string): string => `mcp__${server}__${tool}`;

/** The servers that admins have registered. */
export class UpstreamRegistry {
  readonly #servers = new Map<string, UpstreamServer>();
  readonly #infrastructure: Infrastructure;

  constructor(infrastructure: Infrastructure) {
    this.#infrastructure = infrastructure;
  }

  async load(): Promise<void> {
    const records = await this.#infrastructure.store.all(upstreamTable);
    const withoutTools = records.flatMap((record) => {
      const server = this.#createServer({ ...record, settings: moveUserInfoToHeader(record.settings) });
      this.#servers.set(record.name, server);
      const connecting = server.ensureConnected();
      return record.tools ? [] : [connecting];
    });
    await waitBriefly(withoutTools);
  }

  find(name: string): UpstreamServer | undefined {
    const server = this.#servers.get(name);
    return server?.settings.enabled ? server : undefined;
  }

  /** In the same order every time. */
  listTools() {
    return this.#sorted().flatMap(({ name, tools }) => tools.map((tool) => ({ server: name, tool })));
  }

  async close(): Promise<void> {
    await Promise.all(this.#sorted().map((server) => server.close()));
  }

  createHandlers() {
    const { store } = this.#infrastructure;
    return {
      'GET /api/upstreams': async () => {
        await waitBriefly(this.#sorted().map((server) => server.ping()));
        return singlePage(this.#sorted().map((server) => server.describe()));
      },

      'GET /api/tools': () =>
        singlePage(
          this.listTools().map(({ server, tool }) => ({
            name: qualifyToolName(server, tool.name),
            server,
            description: tool.description ?? '',
            input_schema: tool.inputSchema,
          })),
        ),

      // It connects before it stores, so that a caller who gives up on a slow server leaves everything as it was.
      'PUT /api/upstreams/:name': ({ principal, params: { name }, body, signal }) =>
        this.#withServerLock(name, async () => {
          this.#requireDistinct(name);
          const before = this.#servers.get(name);
          const settings = moveUserInfoToHeader(keepOmittedSecrets(body, before?.settings));
          const record = { id: deriveId(name), name, settings };
          const { transport, enabled } = settings;
          const server = this.#createServer(record);
          const cancelled = signal();
          try {
            if (!cancelled.aborted) await Promise.race([server.ensureConnected(), once(cancelled, 'abort')]);
            if (cancelled.aborted) throw conflict('The request was cancelled, so nothing was saved.');
            await store.commit(
              upstreamTable.put({ ...record, tools: server.tools }),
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
        this.#withServerLock(name, async () => {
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

  #withServerLock<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.#infrastructure.locks.withLock(`upstream ${name.toLowerCase()}`, work);
  }

  #createServer(record: UpstreamRecord): UpstreamServer {
    const { store, log } = this.#infrastructure;
    const { name, settings } = record;
    const storeTools = (tools: Tool[]) =>
      this.#withServerLock(name, async () => {
        if (this.#servers.get(name) === server)
          await store.commit(upstreamTable.update({ ...record, tools }));
      }).catch((error: unknown) => log.warn(error, "An upstream server's tools could not be stored"));
    const server: UpstreamServer = new UpstreamServer(name, settings, record.tools, storeTools);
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
