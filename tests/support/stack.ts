import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findFreePort, obtainPocketBase } from '@statewright/pocketbase';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI_PATH = join(ROOT, 'dist', 'statewright.js');

export const createScratchFolder = (name = 'test') => mkdtemp(join(tmpdir(), `statewright-${name}-`));

/** Runs the built command with nothing of this machine's environment but PATH. */
export async function runCli(args, { env = {}, cwd = tmpdir(), input = '' } = {}) {
  const home = await createScratchFolder('home');
  const child = spawn(process.execPath, [CLI_PATH, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, ...env },
  });
  child.stdin.on('error', () => {}).end(input);
  const result = { status: 0, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (result[name] += text));
  [result.status] = await once(child, 'close');
  await rm(home, { recursive: true, force: true });
  return result;
}

/** Calls to a running gateway, as its admin unless another key is given. */
export function createGatewayClient(url, adminToken) {
  /** Resolves with `{status, body}` whatever the status. */
  async function request(method, path, body = undefined, key = adminToken) {
    const response = await fetch(url + path, {
      method,
      headers: {
        accept: 'application/json, text/event-stream',
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, body: text ? JSON.parse(text) : undefined };
  }

  /** Resolves with the body, and throws unless the call succeeded. */
  async function api(method, path, body = undefined, key = adminToken) {
    const response = await request(method, path, body, key);
    if (response.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(response)}`);
    return response.body;
  }

  return {
    url,
    adminToken,
    request,
    api,
    async makeKey(role = 'agent', more = {}) {
      const name = `${role}-${randomBytes(3).toString('hex')}`;
      return (await api('POST', '/api/keys', { name, role, ...more })).key;
    },
    async publish(name, definition) {
      const path = `/api/workflows/${encodeURIComponent(name)}`;
      const { hash } = await api('PUT', path, definition);
      return api('POST', `${path}/publish`, { hash });
    },
    /** One of the gateway's own tools, by its name without the prefix: its JSON, plus `isError`. */
    async tool(key, name, args = {}) {
      const params = { name: `statewright_${name}`, arguments: args };
      const { result } = await api(
        'POST',
        '/mcp',
        { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
        key,
      );
      return { ...JSON.parse(result.content[0].text), isError: result.isError === true };
    },
  };
}

/** The built `statewright up`, on a free port and a scratch data folder. */
export async function startStack({ env = {}, args = [], dataDir = '', program = CLI_PATH } = {}) {
  const home = await createScratchFolder('stack');
  const port = await findFreePort();
  const adminToken = randomBytes(24).toString('hex');
  const settings = {
    PATH: process.env.PATH,
    HOME: home,
    POCKETBASE_BIN: await obtainPocketBase(),
    STATEWRIGHT_PORT: String(port),
    STATEWRIGHT_DATA_DIR: dataDir || join(home, 'data'),
    STATEWRIGHT_ADMIN_TOKEN: adminToken,
    ...env,
  };
  let child, exited;
  let output = '';

  async function start() {
    output = '';
    child = spawn(process.execPath, [program, 'up', ...args], { cwd: home, env: settings });
    exited = once(child, 'close');
    await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr])
        stream.setEncoding('utf8').on('data', (text) => {
          output += text;
          if (output.includes('Press Ctrl-C to stop.')) resolve(undefined);
        });
      exited.then(() => reject(new Error(`statewright up ended:\n${output}`)));
    });
  }

  /** Resolves with the exit status. */
  async function kill(signal = 'SIGKILL') {
    child.kill(signal);
    return (await exited)[0];
  }

  await start();
  return {
    ...createGatewayClient(`http://127.0.0.1:${port}`, adminToken),
    port,
    settings,
    dataDir: settings.STATEWRIGHT_DATA_DIR,
    /** All that it has printed since its last start. */
    output: () => output,
    /** The link that creates the first admin. */
    setupLink: () => /http\S+\/join#\S+/.exec(output)?.[0],
    pid: () => child.pid,
    pocketbasePid: async () =>
      Number(await readFile(join(settings.STATEWRIGHT_DATA_DIR, 'pocketbase.pid'), 'utf8')),
    kill,
    /** Starts it again on the same port and data, killing it first if it still runs. */
    async restart() {
      await kill();
      await start();
    },
    /** Stops it and removes its scratch folder. */
    async stop() {
      await kill('SIGINT');
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
