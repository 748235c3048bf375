// Installs the pinned hosts if need be, then runs their tests, with no network but loopback where that can be had.
import { spawnSync } from 'node:child_process';
import { at, installHosts } from './install.js';

installHosts();

const isolated = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const canIsolate = spawnSync(isolated[0], [...isolated.slice(1), 'true']).status === 0;
const vitest = [process.execPath, at('../../node_modules/vitest/vitest.mjs'), 'run', '--project', 'hosts'];
const [program, ...args] = [...(canIsolate ? isolated : []), ...vitest, ...process.argv.slice(2)];
process.exit(spawnSync(program, args, { cwd: at('../..'), stdio: 'inherit' }).status ?? 1);
