import { readFile, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { decideApproval, waitAtGate } from '../support/gate.ts';
import { createScratchFolder, startStack, runCli } from '../support/stack.ts';

let stack, folder, file, waiting, original;

const contents = async (gateway) => ({
  workflows: await gateway.api('GET', '/api/workflows'),
  receiptKeys: await gateway.api('GET', '/api/receipt-keys'),
  runs: await gateway.api('GET', '/api/runs'),
  log: await gateway.api('GET', `/api/runs/${waiting.run_id}/events`),
  keys: (await gateway.api('GET', '/api/keys')).items.map(({ id, name, role }) => ({ id, name, role })),
});
const backup = (...args) =>
  runCli(['backup', ...args], {
    cwd: folder,
    env: { STATEWRIGHT_GATEWAY_URL: stack.url, STATEWRIGHT_ADMIN_TOKEN: stack.adminToken },
  });
const restore = (dataDir, args, input = '') =>
  runCli(['backup', 'restore', ...args], {
    env: { ...stack.settings, STATEWRIGHT_DATA_DIR: dataDir },
    input,
  });

async function startOn(dataDir) {
  const started = await startStack({ dataDir });
  onTestFinished(() => started.stop());
  return started;
}

beforeAll(async () => {
  [stack, folder] = await Promise.all([startStack(), createScratchFolder()]);
  waiting = await waitAtGate(stack);
  original = await contents(stack);
  file = join(folder, 'my backup.zip');
  expect(await backup('create', file)).toMatchObject({ status: 0, stderr: '' });
});
afterAll(() => Promise.all([stack.stop(), rm(folder, { recursive: true })]));

it('gives back the same workflows, runs and keys in an empty data folder', async () => {
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  const dataDir = join(folder, 'empty');
  expect(await restore(dataDir, [file])).toMatchObject({ status: 0, stderr: '' });

  const restored = await startOn(dataDir);
  expect(await contents(restored)).toEqual(original);
  expect((await restored.tool(waiting.key, 'get_state')).run_id).toBe(waiting.run_id);
  await decideApproval(restored, waiting.approval_id);
  expect((await restored.api('GET', `/api/runs/${waiting.run_id}`)).status).toBe('completed');
});

it('replaces data only when told to and never under a running gateway, and keeps what it replaces', async () => {
  const dataDir = join(folder, 'used');
  const used = await startOn(dataDir);
  await used.makeKey('approver');
  expect((await restore(dataDir, [file, '--replace'])).stderr).toContain('already running');
  await used.kill('SIGINT');
  expect(await restore(dataDir, [file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--replace'),
  });

  expect(await restore(dataDir, ['-', '--replace'], await readFile(file))).toMatchObject({ status: 0 });
  expect(await readdir(join(dataDir, 'pb_data', 'backups'))).toContainEqual(
    expect.stringMatching(/^before-restore/),
  );
  await used.restart();
  expect(await contents(used)).toEqual(original);
});

it.each([
  ['text', () => 'not a backup'],
  ['half a backup', async () => (await readFile(file)).subarray(0, 2000)],
])('refuses %s and leaves the folder usable', async (name, content) => {
  const dataDir = join(folder, name);
  await writeFile(`${dataDir}.zip`, await content());
  expect(await restore(dataDir, [`${dataDir}.zip`])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not a whole backup/),
  });
  expect((await restore(dataDir, [file])).status).toBe(0);
});

it('downloads a kept backup whole, and overwrites no file', async () => {
  const [{ name }] = JSON.parse((await backup('list', '--json')).stdout);
  expect(await backup('download', name)).toMatchObject({ status: 0, stderr: '' });
  expect((await readFile(join(folder, name))).equals(await readFile(file))).toBe(true);

  await writeFile(join(folder, 'notes.txt'), 'mine');
  expect(await backup('download', name, 'notes.txt')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('notes.txt exists'),
  });
  expect(await readFile(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
});

it('names a missing folder before it makes a backup', async () => {
  const before = await stack.api('GET', '/api/backups');
  expect(await backup('create', 'nowhere/a.zip')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('There is no folder nowhere'),
  });
  expect(await stack.api('GET', '/api/backups')).toEqual(before);
});

it('lists the backups that the gateway keeps, newest first, and deletes one', async () => {
  const { name } = await stack.api('POST', '/api/backups');
  expect((await backup('list')).stdout.split('\n')[1]).toContain(name);
  expect((await backup('delete', name)).stdout).toBe(`Deleted ${name}.\n`);
  expect((await backup('list')).stdout).not.toContain(name);
  for (const command of ['download', 'delete'])
    expect(await backup(command, name)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no backup/),
    });
  expect(await readdir(folder)).not.toContain(name);
});

it('names a backup that is not there', async () => {
  expect((await restore(join(folder, 'none'), ['missing.zip'])).stderr).toContain(
    'missing.zip cannot be read',
  );
});
