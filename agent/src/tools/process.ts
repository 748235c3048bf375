import { quoteShellWord } from '@statewright/client';
import type { CommandEnvironment } from '@statewright/engine/internal';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import picomatch from 'picomatch';
import { MAX_OUTPUT_CHARS } from './tool.ts';

const OUR_SECRETS = ['STATEWRIGHT_*', 'POCKETBASE_*', 'OLLAMA_API_KEY'];
const HEAD_CHARS = MAX_OUTPUT_CHARS / 4;
const TAIL_CHARS = MAX_OUTPUT_CHARS - HEAD_CHARS;

/** Runs "$1", and ends its own process group if the runner dies first, which closes descriptor 3. */
const WATCHED = '{ read -r -u 3; kill -KILL 0; } >/dev/null 2>&1 & exec bash -c "$1" 3<&- 2>&1';

export interface Finished {
  /** Its start and its end, where failures are summed up. */
  output: string;
  /** Absent when it was stopped. */
  exitCode?: number;
}

/** Checks may name `statewright`, which ships beside this program but need not be on the PATH. */
function ownCommand(): NodeJS.ProcessEnv {
  const program = fileURLToPath(new URL('statewright.js', import.meta.url));
  return existsSync(program)
    ? {
        'BASH_FUNC_statewright%%': `() { ${quoteShellWord(process.execPath)} ${quoteShellWord(program)} "$@"; }`,
      }
    : {};
}

function environment({ unset, set }: CommandEnvironment = { unset: [], set: {} }): NodeJS.ProcessEnv {
  const hidden = picomatch([...OUR_SECRETS, ...unset]);
  const kept = Object.entries(process.env).filter(([name]) => !hidden(name));
  return {
    ...Object.fromEntries(kept),
    ...ownCommand(),
    NO_COLOR: '1',
    PAGER: 'cat',
    GIT_TERMINAL_PROMPT: '0',
    ...set,
  };
}

/** Runs a command line in a process group of its own, of which nothing outlives the call. */
export async function runCommand(
  command: string,
  {
    cwd,
    env,
    seconds,
    signal,
  }: { cwd: string; env?: CommandEnvironment; seconds: number; signal: AbortSignal },
): Promise<Finished> {
  signal.throwIfAborted();
  const child = spawn('bash', ['--norc', '-c', WATCHED, 'bash', command], {
    cwd,
    env: environment(env),
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
  });
  let [head, tail, total, stopped] = ['', '', 0, false];
  child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
    const room = HEAD_CHARS - head.length;
    head += chunk.slice(0, room);
    tail = (tail + chunk.slice(room)).slice(-TAIL_CHARS);
    total += chunk.length;
  });
  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // It has already gone.
    }
  };
  const stop = (): void => {
    stopped = true;
    endGroup();
  };
  const timer = setTimeout(stop, seconds * 1000);
  signal.addEventListener('abort', stop);
  const closed = new Promise((resolve) => child.on('close', resolve));
  try {
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    endGroup();
    // A daemon that left the group may hold the pipe open.
    await Promise.race([closed, sleep(2000, undefined, { ref: false })]);
    const left = total - head.length - tail.length;
    const output = (left > 0 ? `${head}\n[${left} characters left out]\n${tail}` : head + tail).trimEnd();
    return stopped ? { output } : { output, exitCode: code ?? 128 + constants.signals[killedBy] };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    for (const stream of child.stdio) stream?.destroy();
  }
}
