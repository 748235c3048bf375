import { createInterface } from 'node:readline';

export interface Questions {
  confirm(question: string, suggested: boolean): Promise<boolean>;
  /** Empty when the person has nothing to give. */
  askText(question: string): Promise<string>;
  close(): void;
}

/** For `--yes`: every question gets its suggested answer. */
export const SUGGESTED_ANSWERS: Questions = {
  confirm: async (_question, suggested) => suggested,
  askText: async () => '',
  close() {},
};

/** One reader for all questions, so that answers which are piped in are not lost between them. */
export function askOnStandardInput(): Questions {
  const reader = createInterface({ input: process.stdin, terminal: false });
  const lines = reader[Symbol.asyncIterator]();
  async function askText(question: string): Promise<string> {
    process.stdout.write(`${question} `);
    const line = await lines.next();
    if (!process.stdin.isTTY || line.done) console.log();
    if (line.done)
      throw new Error('No answer was given, so nothing was written. With --yes, init asks nothing.');
    return line.value.trim();
  }
  return {
    askText,
    async confirm(question, suggested) {
      for (;;) {
        const answer = await askText(`${question} ${suggested ? '[Y/n]' : '[y/N]'}`);
        if (/^(?:y|yes|n|no|)$/i.test(answer)) return answer === '' ? suggested : /^y/i.test(answer);
      }
    },
    close: () => reader.close(),
  };
}
