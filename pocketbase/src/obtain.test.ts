import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, readdir, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { ASSETS } from './assets.ts';
import { POCKETBASE_VERSION, obtainPocketBase } from './obtain.ts';
import { EXECUTABLE, PLATFORM } from './release.ts';

const name = `pocketbase_${POCKETBASE_VERSION}_${PLATFORM}.zip`;
const archive = zipSync({ [EXECUTABLE]: strToU8('the release'), 'LICENSE.md': strToU8('MIT') });
const checksums = `${'0'.repeat(64)}  other.zip\n${createHash('sha256').update(archive).digest('hex')}  ${name}\n`;

let folder, server, files, options;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'statewright-obtain-'));
  files = { 'checksums.txt': checksums, [name]: archive };
  server = createServer((request, response) => {
    const file = files[request.url.replace(`/v${POCKETBASE_VERSION}/`, '')];
    response.writeHead(file ? 200 : 404).end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  options = {
    env: { PATH: folder, XDG_CACHE_HOME: folder },
    releases: `http://127.0.0.1:${server.address().port}`,
  };
});
afterEach(async () => {
  server.close();
  await rm(folder, { recursive: true });
});

const install = (program, script) =>
  writeFile(join(folder, program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

it('pins the same version as the Go module', async () => {
  expect(await readFile(join(ASSETS, 'go.mod'), 'utf8')).toContain(`/pocketbase v${POCKETBASE_VERSION}`);
});

it('takes POCKETBASE_BIN first, and says when it is no program', async () => {
  await install('mine', '');
  const using = (path) => obtainPocketBase({ ...options, env: { ...options.env, POCKETBASE_BIN: path } });
  expect(await using(join(folder, 'mine'))).toBe(join(folder, 'mine'));
  await expect(using(folder)).rejects.toThrow(/POCKETBASE_BIN is .* not a program/);
});

it('takes a PocketBase on PATH unless it is too old', async () => {
  await install('pocketbase', 'echo pocketbase version 0.100.0');
  expect(await obtainPocketBase(options)).toBe(join(folder, 'pocketbase'));
  await install('pocketbase', 'echo pocketbase version 0.22.9');
  expect(await readFile(await obtainPocketBase(options), 'utf8')).toBe('the release');
});

it('downloads the release once, even when asked several times at once', async () => {
  const paths = await Promise.all([1, 2, 3, 4].map(() => obtainPocketBase(options)));
  expect(await readdir(dirname(paths[0]))).toEqual([EXECUTABLE]);
  files = {};
  expect(await readFile(await obtainPocketBase(options), 'utf8')).toBe('the release');
});

it('keeps nothing of an archive that fails its checksum', async () => {
  files[name] = zipSync({ [EXECUTABLE]: strToU8('something else') });
  await expect(obtainPocketBase(options)).rejects.toThrow(/does not match its checksum/);
  expect(await readdir(join(folder, 'statewright', `pocketbase_${POCKETBASE_VERSION}_${PLATFORM}`))).toEqual(
    [],
  );
});

it('says why each source failed and what to install', async () => {
  await install('go', 'echo "go: no network" >&2; exit 1');
  files = {};
  await expect(obtainPocketBase(options)).rejects.toThrow(
    /Go failed: go: no network\n.*answered 404\nInstall Go .* POCKETBASE_BIN/,
  );
});
