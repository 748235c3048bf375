import { ifPresent } from '@statewright/client';
import { statSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import picomatch from 'picomatch';
import { z } from 'zod';
import { truncate } from '../text.ts';
import { defineTool, fitLines, type ToolResult } from './tool.ts';
import {
  listFiles,
  resolveInWorkdir,
  OutsideWorkdirError,
  toDisplayPath,
  splitLines,
  readTextFile,
} from './workdir.ts';

const SEARCH_TIMEOUT_MS = 20_000;
const MAX_MATCHES = 200;
const folderArgument = z.string().optional().describe('Relative; "." by default');

/** A pattern from a model can backtrack for ever, and only `vm` can stop running code. */
function runWithTimeout(search: () => ToolResult): ToolResult {
  try {
    return runInNewContext('search()', { search }, { timeout: SEARCH_TIMEOUT_MS }) as ToolResult;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error('The search took over 20 seconds. Use a simpler pattern or a narrower path.', {
      cause: error,
    });
  }
}

function listMatchingFiles(
  root: string,
  real: string,
  glob?: string,
): { files: string[]; complete: boolean } {
  const stats = ifPresent(() => statSync(real));
  if (!stats) throw new Error(`There is no file or folder "${toDisplayPath(root, real)}".`);
  const { files, complete } = stats.isDirectory() ? listFiles(real) : { files: [real], complete: true };
  if (!glob) return { files, complete };
  const matches = picomatch(glob.includes('/') ? glob : `**/${glob}`, { dot: true });
  return {
    files: files.filter((file) =>
      [toDisplayPath(real, file), toDisplayPath(root, file), file].some((path) => matches(path)),
    ),
    complete,
  };
}

function formatMatches(lines: string[], complete: boolean): ToolResult {
  const { text, shown: count } = fitLines(lines.slice(0, MAX_MATCHES));
  const cut =
    count < lines.length || !complete ? '\n[There may be more. Narrow the pattern or the path.]' : '';
  return { output: (text || 'No matches.') + cut };
}

/** Small models search for `total(` as readily as for `total\(`. */
function createLineMatcher(pattern: string): (line: string) => boolean {
  try {
    const expression = new RegExp(pattern.replace(/^\(\?i\)/, ''), pattern.startsWith('(?i)') ? 'i' : '');
    return (line) => line.includes(pattern) || expression.test(line);
  } catch {
    return (line) => line.includes(pattern);
  }
}

function readSearchableLines(root: string, file: string): string[] {
  try {
    return splitLines(readTextFile(root, file));
  } catch {
    // Binary, huge and unreadable files hold no text to find.
    return [];
  }
}

export const grepTool = defineTool(
  'Grep',
  'Find the lines that match a regular expression.',
  { pattern: z.string().min(1), path: folderArgument, glob: z.string().optional() },
  (input, root) => {
    const real = resolveInWorkdir(root, input.path || '.');
    const search = (): ToolResult => {
      const { files, complete } = listMatchingFiles(root, real, input.glob);
      const matches = createLineMatcher(input.pattern);
      const found: string[] = [];
      for (const file of files) {
        if (found.length > MAX_MATCHES) break;
        readSearchableLines(root, file).forEach((line, index) => {
          if (matches(line)) found.push(`${toDisplayPath(root, file)}:${index + 1}:${truncate(line, 200)}`);
        });
      }
      return formatMatches(found, complete);
    };
    return { input, run: () => runWithTimeout(search) };
  },
);

export const globTool = defineTool(
  'Glob',
  'List the files that match a pattern such as **/*.js.',
  { pattern: z.string().min(1), path: folderArgument },
  (input, root) => {
    const real = resolveInWorkdir(root, input.path || '.');
    if (/^\.\.\//.test(input.pattern) && real === root) throw new OutsideWorkdirError(input.pattern);
    const search = (): ToolResult => {
      const { files, complete } = listMatchingFiles(root, real, input.pattern);
      return formatMatches(
        files.map((file) => toDisplayPath(root, file)),
        complete,
      );
    };
    return { input, run: () => runWithTimeout(search) };
  },
);
