import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '@statewright/api/client';
import { startPocketBase } from '@statewright/pocketbase';
import { startGateway, type GatewayOptions } from '../gateway.ts';
import { createAgent } from './agent.ts';

export const ADMIN = 'an-admin-token-that-is-only-for-tests';
export const PASSWORD = 'a password for tests';

export type TestGateway = Awaited<ReturnType<typeof startTestGateway>>;

/** A gateway in this process, on a real PocketBase in a temp folder. */
export async function startTestGateway(options: Partial<GatewayOptions> = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), 'statewright-gateway-'));
  let pocketbase = await startPocketBase({ dataDir });
  const launch = (port: number) =>
    startGateway({ pocketbase, host: '127.0.0.1', port, adminToken: ADMIN, logLevel: 'error', ...options });
  let gateway = await launch(0);
  const { url } = gateway;
  const as = (token?: string) => createClient({ url, token });
  const admin = as(ADMIN);

  async function makeKey(
    role: 'agent' | 'runner' | 'approver' = 'agent',
    more: { workflow?: string } = {},
    by = admin,
  ) {
    return (await by.request('POST /api/keys', { body: { name: `${role} key`, role, ...more } })).key;
  }

  return {
    url,
    dataDir,
    admin,
    as,
    makeKey,
    get gateway() {
      return gateway;
    },
    get pocketbase() {
      return pocketbase;
    },

    /** A request as it is, for bad input and statuses. */
    async http(method: string, path: string, token?: string, body?: unknown, headers = {}) {
      const response = await fetch(url + path, {
        method,
        headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
        body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
      });
      const text = await response.text();
      const isJson = response.headers.get('content-type')?.includes('json');
      return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    },

    async makeUser(role: 'member' | 'admin' = 'member') {
      const { token } = await admin.request('POST /api/invitations', {
        body: { email: `${randomUUID()}@example.com`, role },
      });
      const signedIn = await as().request('POST /api/invitations/accept', {
        body: { token, password: PASSWORD },
      });
      return { ...signedIn, api: as(signedIn.token) };
    },

    /** Saves and publishes, and returns the name. */
    async publish(definition: object, name: string = randomUUID()) {
      const { hash } = await admin.request('PUT /api/workflows/:name', {
        params: { name },
        body: definition as never,
      });
      await admin.request('POST /api/workflows/:name/publish', { params: { name }, body: { hash } });
      return name;
    },

    /** A new session of a host with a hook. */
    agent: async (key?: string, settings?: object) => createAgent(url, key ?? (await makeKey()), settings),

    /** Stops the gateway, and starts another on the same port and store. */
    async restart(meanwhile?: () => Promise<unknown>) {
      await gateway.close();
      await meanwhile?.();
      gateway = await launch(Number(new URL(url).port));
    },

    async withoutStore(work: () => Promise<unknown>) {
      await pocketbase.stop();
      try {
        await work();
      } finally {
        pocketbase = await startPocketBase({ dataDir, port: Number(new URL(pocketbase.url).port) });
      }
    },

    async stop() {
      await gateway.close();
      await pocketbase.stop();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}
