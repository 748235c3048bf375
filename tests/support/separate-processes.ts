import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findFreePort, startPocketBase } from '@statewright/pocketbase';
import { createGatewayClient, createScratchFolder, CLI_PATH } from './stack.ts';

const isHealthy = (url) =>
  fetch(`${url}/health`).then(
    (response) => response.ok,
    () => false,
  );

export async function waitUntilHealthy(url) {
  for (const deadline = Date.now() + 120_000; !(await isHealthy(url)); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`${url} did not become healthy.`);
  }
}

/**
 * PocketBase and the built gateway as two processes, as under Compose, so that each can fail alone.
 * `through` may put something between them: it takes the store's URL and gives the one for the gateway to use.
 */
export async function startSeparateProcesses({ dataDir = '', through = async (url) => url } = {}) {
  const home = await createScratchFolder('parts');
  const settings = { dataDir: dataDir || join(home, 'data'), port: await findFreePort() };
  const adminToken = randomBytes(24).toString('hex');
  let store = await startPocketBase(settings);
  const storeUrl = await through(store.url);
  const gateways = [];

  async function startGateway() {
    const port = await findFreePort();
    const url = `http://127.0.0.1:${port}`;
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      POCKETBASE_URL: storeUrl,
      POCKETBASE_PASSWORD_FILE: join(settings.dataDir, 'pocketbase-password'),
      STATEWRIGHT_PORT: String(port),
      STATEWRIGHT_ADMIN_TOKEN: adminToken,
    };
    let child, exited;
    const gateway = {
      ...createGatewayClient(url, adminToken),
      pid: () => child.pid,
      async startGateway() {
        child = spawn(process.execPath, [CLI_PATH, 'gateway'], { cwd: home, env, stdio: 'ignore' });
        exited = once(child, 'exit');
        await waitUntilHealthy(url);
      },
      async killGateway() {
        child.kill('SIGKILL');
        await exited;
      },
    };
    gateways.push(gateway);
    await gateway.startGateway();
    return gateway;
  }

  async function storeApi(method, path, body = undefined, authorization = '') {
    const headers = { authorization, 'content-type': 'application/json' };
    const response = await fetch(store.url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  }
  const superuser = async () =>
    (
      await storeApi('POST', '/api/collections/_superusers/auth-with-password', {
        identity: store.email,
        password: store.password,
      })
    ).token;

  return {
    ...(await startGateway()),
    home,
    store: { url: store.url, api: storeApi },
    superuser,
    anotherGateway: startGateway,
    async killStore() {
      process.kill(store.pid, 'SIGKILL');
      await store.stop();
    },
    async startStore() {
      store = await startPocketBase(settings);
    },
    async stop() {
      for (const gateway of gateways) await gateway.killGateway();
      await store.stop();
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
