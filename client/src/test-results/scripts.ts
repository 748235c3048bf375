import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { readText } from '../files.ts';
import { isObject } from '../json.ts';
import { listTestScripts } from '../test-changes/settings/scripts.ts';

const FOLDER_OR_PACKAGE =
  /(?:^|[\s;&(])(?:cd|--prefix|--dir|--cwd|-C|(-w|--workspace|--filter|-F|workspace))[ =](?:"([^"]*)"|'([^']*)'|([^\s;&|)]+))/g;

/** The folder whose scripts a command runs, as after `cd web` or `-w web`. Undefined if it names a package that cannot be found. */
export function findScriptFolder(command: string, cwd: string): string | undefined {
  let folder: string | undefined = cwd;
  for (const [, picksPackage, double, single, bare = ''] of command.matchAll(FOLDER_OR_PACKAGE)) {
    const word = double ?? single ?? bare;
    // npm and Yarn link each member of a workspace into node_modules by its name.
    const paths = picksPackage ? [word, join('node_modules', word)] : [word];
    folder = paths.map((path) => resolve(folder ?? cwd, path)).find((path) => existsSync(path));
  }
  return folder;
}

/** The commands that `npm test` runs in this folder, for `readTestReport`. */
export function readPackageTestScripts(folder: string): string {
  const manifest: unknown = parse(readText(join(folder, 'package.json')) ?? '{}');
  const scripts = isObject(manifest) && isObject(manifest.scripts) ? Object.entries(manifest.scripts) : [];
  return listTestScripts(scripts.map(([name, command]) => [name, String(command)]))
    .map(([, command]) => command)
    .join(' && ');
}
