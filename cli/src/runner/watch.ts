import {
  EXIT_CODES,
  stripControlCharacters,
  printEventLines,
  createStopSignal,
  UsageError,
  type RunObserver,
} from '@statewright/agent';
import { once } from 'node:events';
import { Screen } from './screen.ts';

/** `screen` is absent where nobody can be asked. The result is an exit status, or nothing if the person backed out. */
type WatchedTask = (observer: RunObserver, screen?: Screen) => Promise<number | undefined>;

const program = 'statewright run';

async function watchOnScreen(task: WatchedTask): Promise<number | undefined> {
  const { showScreen } = await import('./app.tsx');
  const screen = new Screen();
  const quit = new AbortController();
  const signal = AbortSignal.any([quit.signal, createStopSignal()]);
  const close = showScreen(screen, () => quit.abort());
  try {
    const exit = await task({ program, signal, onEvent: screen.onEvent, person: screen.person }, screen);
    screen.update({ ended: true, status: 'Finished' });
    if (exit !== undefined && exit !== EXIT_CODES.paused && !signal.aborted) await once(signal, 'abort');
    return exit;
  } finally {
    close();
    for (const { text } of screen.closingLines) console.log(text);
  }
}

/** Runs a session in the terminal UI, or with plain lines in a pipe or in CI, and gives the exit status. */
export async function watchRun(task: WatchedTask): Promise<number> {
  const { stdin, stdout, env } = process;
  // Ink draws nothing but its last frame where CI is set.
  const interactive = stdin.isTTY && stdout.isTTY && env.TERM !== 'dumb' && !env.CI;
  try {
    const exit = await (interactive
      ? watchOnScreen(task)
      : task({ program, signal: createStopSignal(), onEvent: printEventLines }));
    return exit ?? EXIT_CODES.interrupted;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`statewright: ${stripControlCharacters(error.message)}`);
    return EXIT_CODES.usage;
  }
}
