import { z } from 'zod';
import { truncate } from '../text.ts';
import { defineTool, fitLines, lenientInteger } from './tool.ts';
import { resolveInWorkdir, splitLines, readTextFile } from './workdir.ts';

const MAX_LINE_CHARS = 2000;

export const numberLines = (lines: string[], first: number): string[] =>
  lines.map((line, index) => `${first + index}\t${truncate(line, MAX_LINE_CHARS)}`);

export const readTool = defineTool(
  'Read',
  'Show a file with line numbers.',
  {
    file_path: z.string().min(1),
    offset: lenientInteger.optional().describe('First line'),
    limit: lenientInteger.optional(),
  },
  (input, root) => {
    const real = resolveInWorkdir(root, input.file_path);
    return {
      input,
      run() {
        const lines = splitLines(readTextFile(root, real));
        const first = Math.max(input.offset ?? 1, 1);
        if (lines.length === 0) return { output: 'The file is empty.' };
        if (first > lines.length) throw new Error(`The file has only ${lines.length} lines.`);
        const end = input.limit && input.limit > 0 ? first - 1 + input.limit : undefined;
        const { text, shown } = fitLines(numberLines(lines.slice(first - 1, end), first));
        const last = first + shown - 1;
        const more = `\n[Lines ${first}-${last} of ${lines.length}. Read on with offset ${last + 1}.]`;
        return { output: last < lines.length ? text + more : text };
      },
    };
  },
);
