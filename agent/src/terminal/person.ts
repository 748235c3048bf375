import { createInterface } from 'node:readline/promises';
import type { TerminalPerson } from '../loop/run-context.ts';
import { truncate, stripControlCharacters } from '../text.ts';

/** Nothing when the person leaves with Ctrl-C or Ctrl-D. */
function promptLine(text: string, signal: AbortSignal): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string | undefined>((resolve) => {
    terminal.on('close', () => resolve(undefined));
    terminal.question(text, { signal }).then(resolve, () => resolve(undefined));
  }).finally(() => terminal.close());
}

export const personAtTerminal: TerminalPerson = {
  async approve(_message, claims, signal) {
    if (Object.keys(claims).length > 0)
      console.error(
        stripControlCharacters(`The model sent: ${truncate(JSON.stringify(claims, null, 2), 4000)}`),
      );
    for (;;) {
      const reply = await promptLine('Approve? y or n, then any note; Ctrl-D pauses: ', signal);
      if (reply === undefined) return undefined;
      const [, word, note] = /^\s*(y|yes|n|no)\b[\s,:]*(.*)$/i.exec(reply) ?? [];
      if (word) return { approved: /^y/i.test(word), note: note || undefined };
    }
  },
  answer: async (_question, signal) => (await promptLine('Your answer (Ctrl-D pauses): ', signal))?.trim(),
};
