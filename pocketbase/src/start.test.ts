import { mkdtemp, readFile, rm, stat, writeFile, mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { obtainPocketBase, startPocketBase } from './index.ts';

beforeAll(() => obtainPocketBase(), 900_000);

async function scratch() {
  const folder = await mkdtemp(join(tmpdir(), 'statewright data 计划-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

async function start(options) {
  const store = await startPocketBase(options);
  onTestFinished(() => store.stop());
  return store;
}

const signIn = ({ url, email, password }) =>
  fetch(`${url}/api/collections/_superusers/auth-with-password`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ identity: email, password }),
  }).then(
    (response) => response.status,
    () => 'down',
  );

it('generates a private password, and keeps it from one start to the next', async () => {
  const dataDir = await scratch();
  const first = await start({ dataDir });
  expect(await signIn(first)).toBe(200);
  expect((await stat(join(dataDir, 'pocketbase-password'))).mode & 0o777).toBe(0o600);
  await first.stop();
  expect(await signIn(first)).toBe('down');

  const second = await start({ dataDir });
  expect(second.password).toBe(first.password);
  expect(await signIn(second)).toBe(200);
});

it('makes a new password when the old one is lost', async () => {
  const dataDir = await scratch();
  const first = await start({ dataDir });
  await first.stop();
  await rm(join(dataDir, 'pocketbase-password'));

  const second = await start({ dataDir });
  expect(await signIn(second)).toBe(200);
  expect(await signIn({ ...second, password: first.password })).toBe(400);
});

it('refuses a second start on the same data and leaves the first alone', async () => {
  const dataDir = await scratch();
  const first = await start({ dataDir });
  await expect(startPocketBase({ dataDir })).rejects.toThrow(/already running on the data in/);
  expect(await signIn(first)).toBe(200);
});

it('starts again at the same address when it dies', async () => {
  const dataDir = await scratch();
  const reports = [];
  const store = await start({ dataDir, restart: true, report: (message) => reports.push(message) });
  const { pid } = store;
  process.kill(pid, 'SIGKILL');

  const recorded = async () => Number(await readFile(join(dataDir, 'pocketbase.pid'), 'utf8'));
  await expect.poll(recorded, { timeout: 50_000 }).not.toBe(pid);
  expect(await signIn(store)).toBe(200);
  expect(reports).toEqual(['PocketBase stopped (SIGKILL). Starting it again.']);
});

it("passes on PocketBase's own reason when it cannot start", async () => {
  const dataDir = await scratch();
  await mkdir(join(dataDir, 'pb_data'));
  await writeFile(join(dataDir, 'pb_data', 'data.db'), 'not SQLite'.repeat(100));
  await expect(startPocketBase({ dataDir })).rejects.toThrow(/did not start[^]*not a database/);
});
