import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';

export const isInteractive = (): boolean => process.stdin.isTTY === true;

/** Asks on stderr, so that stdout holds only the result. */
export function askLine(question: string, { hidden = false } = {}): Promise<string> {
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: isInteractive() });
  if (hidden && isInteractive()) process.stderr.write(question);
  return new Promise<string>((resolve, reject) => {
    lines.on('close', () => reject(new Error('No answer was given, so nothing was done.')));
    lines.on('line', resolve).setPrompt(question);
    lines.prompt();
  }).finally(() => {
    lines.close();
    if (hidden && isInteractive()) process.stderr.write('\n');
  });
}

export async function confirmOrThrow(question: string): Promise<void> {
  if (!/^y(es)?$/i.test((await askLine(`${question} [y/N] `)).trim())) throw new Error('Nothing was done.');
}
