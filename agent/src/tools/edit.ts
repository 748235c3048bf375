import { ifPresent } from '@statewright/client';
import { structuredPatch } from 'diff';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { formatCount, truncate } from '../text.ts';
import { numberLines } from './read.ts';
import { planLineReplacement, planTextReplacement, type Splice } from './replace.ts';
import { defineTool, fitLines, lenientBoolean, lenientInteger, MAX_OUTPUT_CHARS } from './tool.ts';
import { resolveInWorkdir, toDisplayPath, splitLines, readTextFile } from './workdir.ts';

const toUnixLineEnds = (text: string): string => text.replaceAll('\r\n', '\n');

function formatDiff(before: string, after: string): string {
  const patch = structuredPatch('', '', toUnixLineEnds(before), toUnixLineEnds(after), '', '', {
    context: 1,
    maxEditLength: 2000,
  });
  const lines = patch?.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunk.lines]) ?? [
    '@@ too many changes to show',
  ];
  return truncate(lines.filter((line) => !line.startsWith('\\')).join('\n'), MAX_OUTPUT_CHARS / 2);
}

/** Applies splices of the text with `\n` ends to the file as it is, so that other lines keep their bytes. */
function applySplices(original: string, splices: Splice[]): string {
  const ending = /\r?\n/.exec(original)?.[0] ?? '\n';
  let [result, raw, plain] = ['', 0, 0];
  const passTo = (offset: number): string => {
    const from = raw;
    for (; plain < offset; plain++) raw += original.startsWith('\r\n', raw) ? 2 : 1;
    return original.slice(from, raw);
  };
  for (const { start, end, text } of splices) {
    result += passTo(start) + text.replaceAll('\n', ending);
    passTo(end);
  }
  return result + original.slice(raw);
}

export const editTool = defineTool(
  'Edit',
  'Replace old_string, or the lines from start_line to end_line, with new_string.',
  {
    file_path: z.string().min(1),
    old_string: z.string().optional(),
    start_line: lenientInteger.optional(),
    end_line: lenientInteger.optional(),
    new_string: z.string(),
    replace_all: lenientBoolean.optional(),
  },
  ({ file_path, old_string, new_string, start_line, end_line, replace_all }, root) => {
    const real = resolveInWorkdir(root, file_path);
    const whole = readTextFile(root, real);
    const bom = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
    const original = whole.slice(bom.length);
    const [file, fresh] = [toUnixLineEnds(original), toUnixLineEnds(new_string)];
    let splices: Splice[] = [];
    if (old_string)
      splices = planTextReplacement(file, toUnixLineEnds(old_string), fresh, {
        all: replace_all,
        near: start_line,
      });
    else if (start_line !== undefined)
      splices = [planLineReplacement(file, start_line, end_line ?? start_line, fresh)];
    const [first] = splices;
    if (!first) throw new Error('Say what to replace: give old_string, or start_line and end_line.');
    const changed = applySplices(original, splices);
    if (changed === original)
      throw new Error('That would change nothing: new_string is what the file already has.');
    return {
      input: {
        file_path,
        old_string: file.slice(first.start, first.end),
        new_string: first.text,
        replace_all: splices.length > 1,
      },
      run() {
        writeFileSync(real, bom + changed);
        const line = file.slice(0, first.start).split('\n').length;
        const from = Math.max(line - 1, 1);
        const around = splitLines(changed).slice(from - 1, line + first.text.split('\n').length);
        return {
          output: `Edited ${toDisplayPath(root, real)}. It now reads:\n${fitLines(numberLines(around, from)).text}`,
          diff: formatDiff(original, changed),
        };
      },
    };
  },
);

export const writeTool = defineTool(
  'Write',
  'Create a file, or replace all of it.',
  { file_path: z.string().min(1), content: z.string() },
  (input, root) => {
    const real = resolveInWorkdir(root, input.file_path);
    return {
      input,
      run() {
        const before = ifPresent(() => statSync(real)) ? readTextFile(root, real) : '';
        mkdirSync(dirname(real), { recursive: true });
        // The model was shown neither the BOM nor the line ends of the file that it replaces.
        const content = /^[^\n]*\r\n/.test(before)
          ? toUnixLineEnds(input.content).replaceAll('\n', '\r\n')
          : input.content;
        writeFileSync(real, before.startsWith('\uFEFF') ? content.replace(/^\uFEFF?/, '\uFEFF') : content);
        return {
          output: `Wrote ${formatCount(splitLines(input.content).length, 'line')} to ${toDisplayPath(root, real)}.`,
          diff: formatDiff(before, input.content),
        };
      },
    };
  },
);
