import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { decideApproval, waitAtGate } from '../support/gate.ts';
import { ROOT, createScratchFolder, startStack, runCli } from '../support/stack.ts';

const PATIENTLY = { timeout: 60_000 };
let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function upWith(env) {
  const dataDir = await createScratchFolder();
  onTestFinished(() => rm(dataDir, { recursive: true }));
  return runCli(['up'], { env: { ...stack.settings, STATEWRIGHT_DATA_DIR: dataDir, ...env } });
}

it('says what to do next, and prints no secret but the link for the first admin', async () => {
  expect(stack.setupLink()).toContain(`:${stack.port}/join#`);
  expect(stack.output()).toMatch(/npx -y \S+\/client-\w{8}\.tgz setup/);
  expect(stack.output()).toContain('STATEWRIGHT_HOST');
  expect(stack.output()).not.toContain(stack.adminToken);
  expect(stack.output()).not.toContain(await readFile(join(stack.dataDir, 'pocketbase-password'), 'utf8'));
});

it('serves the editor', async () => {
  expect(await (await fetch(`${stack.url}/workflows/v1.2`)).text()).toContain('<title>Statewright</title>');
});

it('refuses a second start on the same data', async () => {
  const { status, stderr } = await upWith({ STATEWRIGHT_DATA_DIR: stack.dataDir });
  expect([status, stderr]).toEqual([1, expect.stringContaining('already running on the data in')]);
  expect((await stack.request('GET', '/health')).status).toBe(200);
});

it('stops when npm is told to', PATIENTLY, async () => {
  const dataDir = await createScratchFolder();
  onTestFinished(() => rm(dataDir, { recursive: true }));
  const env = {
    ...stack.settings,
    STATEWRIGHT_DATA_DIR: dataDir,
    STATEWRIGHT_PORT: '0',
    npm_config_update_notifier: 'false',
  };
  const npm = spawn('npm', ['start'], { cwd: ROOT, env });
  let output = '';
  npm.stdout.on('data', (text) => (output += text));
  await expect.poll(() => output, PATIENTLY).toContain('Press Ctrl-C');
  const pocketbase = Number(await readFile(join(dataDir, 'pocketbase.pid'), 'utf8'));

  npm.kill();
  // The pipe closes once every process that holds it has ended.
  await once(npm, 'close');
  expect(isRunning(pocketbase)).toBe(false);
});

it('names a port that is taken, and the setting that changes it', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  onTestFinished(() => void other.close());
  const { port } = other.address();
  const { status, stderr } = await upWith({ STATEWRIGHT_PORT: String(port) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(`Port ${port} is in use.*STATEWRIGHT_PORT`)]);
});

it.each([
  ['STATEWRIGHT_PORT', 'eighty'],
  ['STATEWRIGHT_PORT', '70000'],
  ['STATEWRIGHT_TRUST_PROXY', 'yes'],
  ['STATEWRIGHT_PUBLIC_URL', 'example.com:8080'],
  ['STATEWRIGHT_ADMIN_TOKEN', 'too-short'],
  ['STATEWRIGHT_RETENTION_DAYS', '-1'],
  ['STATEWRIGHT_LOG_LEVEL', 'loud'],
  ['POCKETBASE_BIN', '/no/such/program'],
])('refuses %s=%s in one line', async (name, value) => {
  const { status, stderr } = await upWith({ [name]: value });
  expect([status, stderr]).toEqual([1, expect.stringMatching(`^statewright: ${name} .*\n$`)]);
});

it('says when the data folder cannot be made', async () => {
  const file = join(stack.dataDir, 'a file');
  await writeFile(file, '');
  const { status, stderr } = await upWith({ STATEWRIGHT_DATA_DIR: file });
  expect([status, stderr]).toEqual([1, expect.stringContaining('STATEWRIGHT_DATA_DIR')]);
});

it('starts PocketBase again when it dies, and loses nothing', async () => {
  const { approval_id } = await waitAtGate(stack);
  const pid = await stack.pocketbasePid();
  process.kill(pid, 'SIGKILL');
  await expect.poll(stack.pocketbasePid, PATIENTLY).not.toBe(pid);
  await expect.poll(async () => (await stack.request('GET', '/health')).status, PATIENTLY).toBe(200);
  expect((await decideApproval(stack, approval_id)).status).toBe('approved');
});

it('takes PocketBase along when it is killed, and starts again on the same data', async () => {
  const { approval_id } = await waitAtGate(stack);
  const pid = await stack.pocketbasePid();
  await stack.restart();
  await expect.poll(() => isRunning(pid), PATIENTLY).toBe(false);
  expect((await decideApproval(stack, approval_id)).status).toBe('approved');
});

it.each(['SIGINT', 'SIGTERM'])('stops all of it on %s, even with a stream open', async (signal) => {
  await stack.restart();
  const pid = await stack.pocketbasePid();
  const stream = await fetch(`${stack.url}/api/stream`, {
    headers: { authorization: `Bearer ${stack.adminToken}` },
  });
  expect(stream.status).toBe(200);
  expect(await stack.kill(signal)).toBe(0);
  expect(isRunning(pid)).toBe(false);
});
