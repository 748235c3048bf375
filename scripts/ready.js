// Makes a checkout ready to run or test: installs, builds and obtains PocketBase, each only if needed.
// It runs before anything is installed, so it imports nothing but Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT, fingerprint, root } from './sources.js';

function run(command, announcement) {
  if (announcement) console.error(announcement);
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const [major, minor] = process.versions.node.split('.').map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  console.error(`Statewright needs Node 20.19, or 22.12 and newer. This is ${process.versions.node}.`);
  process.exit(1);
}

if (modified('node_modules/.package-lock.json') < modified('package-lock.json'))
  run(
    'npm install --no-save --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error',
    'Installing dependencies…',
  );

if (!existsSync(BUILT) || readFileSync(BUILT, 'utf8') !== (await fingerprint()))
  run('node scripts/build.js', 'Building…');

run('node dist/obtain-pocketbase.mjs');
