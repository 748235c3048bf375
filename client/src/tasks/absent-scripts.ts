import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const WRITTEN_SCRIPT = /(?:>|\btee) *["']?([\w./-]{1,200}\.(?:py|[cm]?[jt]s|rb|php|sh|go))\b/g;
const FOLDER = /\bcd +(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s;&|)]{1,200}))/g;
const MAX_MATCHES = 5;

const listMatches = (command: string, pattern: RegExp): string[] =>
  [...command.matchAll(pattern)].slice(0, MAX_MATCHES).map((match) => match.slice(1).join(''));

/** The scripts that a command may write and that do not exist yet, in each folder that it may be in by then. */
export function findAbsentScripts(command: string, cwd: string): string[] {
  if (!command.includes('>') && !command.includes('tee')) return [];
  const folders = [cwd, ...listMatches(command, FOLDER)];
  const paths = listMatches(command, WRITTEN_SCRIPT).flatMap((name) =>
    folders.map((folder) => resolve(cwd, folder, name)),
  );
  return [...new Set(paths)].filter((path) => !existsSync(path));
}
