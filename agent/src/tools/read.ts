import { z } from 'zod';
import { preview } from '../text.ts';
import { defineTool, fitLines, number } from './tool.ts';
import { inside, splitLines, textOf } from './workdir.ts';

const LINE_CHARS = 2000;

export const numbered = (lines: string[], first: number): string[] =>
  lines.map((line, index) => `${first + index}\t${preview(line, LINE_CHARS)}`);

export const read = defineTool(
  'Read',
  'Show a file with line numbers.',
  {
    file_path: z.string().min(1),
    offset: number.optional().describe('First line'),
    limit: number.optional(),
  },
  (input, root) => {
    const real = inside(root, input.file_path);
    return {
      input,
      run() {
        const lines = splitLines(textOf(root, real));
        const first = Math.max(input.offset ?? 1, 1);
        if (lines.length === 0) return { output: 'The file is empty.' };
        if (first > lines.length) throw new Error(`The file has only ${lines.length} lines.`);
        const end = input.limit && input.limit > 0 ? first - 1 + input.limit : undefined;
        const { text, shown } = fitLines(numbered(lines.slice(first - 1, end), first));
        const last = first + shown - 1;
        const more = `\n[Lines ${first}-${last} of ${lines.length}. Read on with offset ${last + 1}.]`;
        return { output: last < lines.length ? text + more : text };
      },
    };
  },
);
