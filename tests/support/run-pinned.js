// Installs a suite's pinned packages if need be, then runs it, with no network but loopback where that can be had.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { installPinned } from './install-pinned.js';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const [suite, ...filters] = process.argv.slice(2);

installPinned(suite);

const isolated = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const canIsolate = spawnSync(isolated[0], [...isolated.slice(1), 'true']).status === 0;
const vitest = [process.execPath, at('../../node_modules/vitest/vitest.mjs'), 'run', '--project', suite];
const [program, ...args] = [...(canIsolate ? isolated : []), ...vitest, ...filters];
process.exit(spawnSync(program, args, { cwd: at('../..'), stdio: 'inherit' }).status ?? 1);
