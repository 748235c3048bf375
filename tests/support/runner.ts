import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createFolder } from '../../agent/src/testing/harness.ts';
import { ROOT } from './stack.ts';

/** Waits for as long as a busy machine may need. */
export const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 100 });

/** Starts the built sw-agent with nothing of this machine's environment but PATH. It ends with the test at the latest. */
export function spawnAgent(args, { env = {}, home = createFolder(), cwd = home } = {}) {
  const child = spawn(process.execPath, [join(ROOT, 'dist', 'sw-agent.js'), ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
  /** With --json-events: the events of one kind so far. */
  const all = (name) =>
    printed.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ event }) => event === name);
  const ended = once(child, 'close').then(([status]) => ({ status, ...printed, all }));
  const kill = (signal = 'SIGKILL') => (child.kill(signal), ended);
  onTestFinished(() => kill().then(() => {}));
  return { ended, kill, all, printed, pid: child.pid };
}
