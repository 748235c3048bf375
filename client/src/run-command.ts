// Exported apart from the index, so that the hook never loads the child-process library.
import { execa } from 'execa';
import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

/** How long to wait for more output after the exit, since a daemon that the command started may hold the pipe open. */
const DRAIN_MS = 2000;

/**
 * Runs "$1" beside a watchdog that kills the whole process group when its standard input closes. That happens when
 * the command exits or is stopped, and also when this process is killed and can clean up nothing itself.
 */
const WITH_WATCHDOG = '{ read -r; kill -KILL 0; } <&0 >/dev/null 2>&1 & exec bash -c "$1" </dev/null 2>&1';

export interface CommandOptions {
  cwd: string;
  /** The whole environment: nothing else is inherited. */
  env: NodeJS.ProcessEnv;
  /** Of longer output, the first quarter and the last three quarters of this many characters are kept. */
  maxCharacters: number;
  /** The words that go before `bash`, such as a sandbox's. That program must end all that it started on SIGTERM. */
  launcher?: string[];
  /**
   * Collects the output in a temporary file. In a host's sandbox that forbids socket calls, Node programs print
   * nothing to the socket that Node otherwise gives a child as its output.
   */
  throughFile?: boolean;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

export interface CommandResult {
  /** Standard output and standard error, as they were interleaved. */
  output: string;
  /** Absent when the time-out or the signal stopped the command. */
  exitCode?: number;
}

function createOutputBuffer(maxCharacters: number): { append(text: string): void; read(): string } {
  const headLength = Math.floor(maxCharacters / 4);
  let [head, tail, total] = ['', '', 0];
  return {
    append(text) {
      const room = headLength - head.length;
      head += text.slice(0, room);
      tail = (tail + text.slice(room)).slice(headLength - maxCharacters);
      total += text.length;
    },
    read() {
      const omitted = total - head.length - tail.length;
      return (omitted > 0 ? `${head}\n[${omitted} characters left out]\n${tail}` : head + tail).trimEnd();
    },
  };
}

/** The file has no name, so nothing is left behind however this process ends. */
async function openTemporaryFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `statewright-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  await unlink(path);
  return file;
}

/** Runs a command line in Bash, in a process group of its own, of which nothing outlives the call. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const { cwd, env, launcher, maxCharacters, timeoutSeconds, signal } = options;
  signal?.throwIfAborted();
  const file = options.throughFile ? await openTemporaryFile() : undefined;
  const [program, ...args] = [...(launcher ?? []), 'bash', '--norc', '-c', WITH_WATCHDOG, 'bash', command];
  const subprocess = execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    detached: true,
    // Execa takes any descriptor, though its types know only the lowest.
    stdout: (file?.fd as 3 | undefined) ?? 'pipe',
    stderr: 'ignore',
    buffer: false,
    reject: false,
    timeout: timeoutSeconds && timeoutSeconds * 1000,
    cancelSignal: signal,
    killSignal: launcher ? 'SIGTERM' : 'SIGKILL',
  });
  const buffer = createOutputBuffer(maxCharacters);
  subprocess.stdout?.setEncoding('utf8').on('data', buffer.append);
  subprocess.once('exit', () => setTimeout(() => subprocess.stdout?.destroy(), DRAIN_MS).unref());

  const result = await subprocess;
  for await (const text of file?.createReadStream({ start: 0, encoding: 'utf8' }) ?? [])
    buffer.append(text as string);
  const output = buffer.read();
  if (result.timedOut || result.isCanceled) return { output };
  if (result.signal) return { output, exitCode: 128 + constants.signals[result.signal] };
  if (result.exitCode === undefined) throw new Error(`Bash could not be started: ${result.originalMessage}`);
  return { output, exitCode: result.exitCode };
}
