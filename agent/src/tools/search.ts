import { ifPresent } from '@statewright/client';
import { statSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import picomatch from 'picomatch';
import { z } from 'zod';
import { preview } from '../text.ts';
import { defineTool, fitLines, type ToolResult } from './tool.ts';
import { filesUnder, inside, OutsideError, shown, splitLines, textOf } from './workdir.ts';

const SEARCH_MS = 20_000;
const MOST_MATCHES = 200;
const folder = z.string().optional().describe('Relative; "." by default');

/** A pattern from a model can backtrack for ever, and only `vm` can stop running code. */
function inTime(search: () => ToolResult): ToolResult {
  try {
    return runInNewContext('search()', { search }, { timeout: SEARCH_MS }) as ToolResult;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error('The search took over 20 seconds. Use a simpler pattern or a narrower path.', {
      cause: error,
    });
  }
}

function filesAt(root: string, real: string, glob?: string): { files: string[]; complete: boolean } {
  const stats = ifPresent(() => statSync(real));
  if (!stats) throw new Error(`There is no file or folder "${shown(root, real)}".`);
  const { files, complete } = stats.isDirectory() ? filesUnder(real) : { files: [real], complete: true };
  if (!glob) return { files, complete };
  const matches = picomatch(glob.includes('/') ? glob : `**/${glob}`, { dot: true });
  return {
    files: files.filter((file) => [shown(real, file), shown(root, file), file].some((path) => matches(path))),
    complete,
  };
}

function listing(lines: string[], complete: boolean): ToolResult {
  const { text, shown: count } = fitLines(lines.slice(0, MOST_MATCHES));
  const cut =
    count < lines.length || !complete ? '\n[There may be more. Narrow the pattern or the path.]' : '';
  return { output: (text || 'No matches.') + cut };
}

/** Small models search for `total(` as readily as for `total\(`. */
function matcher(pattern: string): (line: string) => boolean {
  try {
    const expression = new RegExp(pattern.replace(/^\(\?i\)/, ''), pattern.startsWith('(?i)') ? 'i' : '');
    return (line) => line.includes(pattern) || expression.test(line);
  } catch {
    return (line) => line.includes(pattern);
  }
}

function searchableLines(root: string, file: string): string[] {
  try {
    return splitLines(textOf(root, file));
  } catch {
    // Binary, huge and unreadable files hold no text to find.
    return [];
  }
}

export const grep = defineTool(
  'Grep',
  'Find the lines that match a regular expression.',
  { pattern: z.string().min(1), path: folder, glob: z.string().optional() },
  (input, root) => {
    const real = inside(root, input.path || '.');
    const search = (): ToolResult => {
      const { files, complete } = filesAt(root, real, input.glob);
      const matches = matcher(input.pattern);
      const found: string[] = [];
      for (const file of files) {
        if (found.length > MOST_MATCHES) break;
        searchableLines(root, file).forEach((line, index) => {
          if (matches(line)) found.push(`${shown(root, file)}:${index + 1}:${preview(line, 200)}`);
        });
      }
      return listing(found, complete);
    };
    return { input, run: () => inTime(search) };
  },
);

export const glob = defineTool(
  'Glob',
  'List the files that match a pattern such as **/*.js.',
  { pattern: z.string().min(1), path: folder },
  (input, root) => {
    const real = inside(root, input.path || '.');
    if (/^\.\.\//.test(input.pattern) && real === root) throw new OutsideError(input.pattern);
    const search = (): ToolResult => {
      const { files, complete } = filesAt(root, real, input.pattern);
      return listing(
        files.map((file) => shown(root, file)),
        complete,
      );
    };
    return { input, run: () => inTime(search) };
  },
);
