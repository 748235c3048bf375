import { EXIT, printable, printLines, stopSignal, UsageError, type Watcher } from '@statewright/agent';
import { once } from 'node:events';
import { Screen } from './screen.ts';

/** `screen` is absent where nobody can be asked. The result is an exit status, or nothing if the person backed out. */
type Session = (watcher: Watcher, screen?: Screen) => Promise<number | undefined>;

const program = 'statewright run';

async function onScreen(session: Session): Promise<number | undefined> {
  const { show } = await import('./app.tsx');
  const screen = new Screen();
  const quit = new AbortController();
  const signal = AbortSignal.any([quit.signal, stopSignal()]);
  const close = show(screen, () => quit.abort());
  try {
    const exit = await session({ program, signal, onEvent: screen.onEvent, person: screen.person }, screen);
    screen.update({ ended: true, status: 'Finished' });
    if (exit !== undefined && exit !== EXIT.paused && !signal.aborted) await once(signal, 'abort');
    return exit;
  } finally {
    close();
    for (const { text } of screen.ending) console.log(text);
  }
}

/** Runs a session in the terminal UI, or with plain lines in a pipe or in CI, and gives the exit status. */
export async function watch(session: Session): Promise<number> {
  const { stdin, stdout, env } = process;
  // Ink draws nothing but its last frame where CI is set.
  const interactive = stdin.isTTY && stdout.isTTY && env.TERM !== 'dumb' && !env.CI;
  try {
    const exit = await (interactive
      ? onScreen(session)
      : session({ program, signal: stopSignal(), onEvent: printLines }));
    return exit ?? EXIT.interrupted;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`statewright: ${printable(error.message)}`);
    return EXIT.usage;
  }
}
