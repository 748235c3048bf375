import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { readText } from '../files.ts';
import { isObject } from '../json.ts';
import { listTestScripts } from '../test-changes/settings/scripts.ts';

/** The commands that `npm test` runs in this folder, for `readTestReport`. */
export function readPackageTestScripts(folder: string): string {
  const manifest: unknown = parse(readText(join(folder, 'package.json')) ?? '{}');
  const scripts = isObject(manifest) && isObject(manifest.scripts) ? Object.entries(manifest.scripts) : [];
  return listTestScripts(scripts.map(([name, command]) => [name, String(command)]))
    .map(([, command]) => command)
    .join(' && ');
}
