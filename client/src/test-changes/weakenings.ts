import type { Weakening } from '@statewright/engine/tree-facts';
import { compareTestCode } from './code/compare.ts';
import { findLanguage } from './code/languages.ts';
import { compareDoctests } from './doctests.ts';
import type { FileChange } from './file-change.ts';
import { compareSettings } from './settings/compare.ts';
import { findInterference, mayInterfere } from './source-code.ts';
import { compareTestData } from './test-data.ts';

/** Larger files are compared as data, where any change counts. */
const MAX_CODE_CHARACTERS = 1_000_000;

/** Whether `findWeakenings` needs the text of a file that has no role. */
export const mayAffectTests = (path: string): boolean => path.endsWith('.rs') || mayInterfere(path);

const normalizeText = (text: string | undefined): string | undefined =>
  text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

function chooseComparison({
  path,
  role,
  before = '',
  after = '',
}: FileChange): 'code' | 'data' | 'settings' | undefined {
  if (role === undefined)
    return path.endsWith('.rs') && /#\[.{0,20}test/.test(before + after) ? 'code' : undefined;
  if (role === 'settings' && !/(?:^|\/)conftest\.py$/.test(path)) return 'settings';
  const isCode = findLanguage(path) && Math.max(before.length, after.length) <= MAX_CODE_CHARACTERS;
  return isCode && !/(?:^|\/)(?:testdata|__fixtures__|__snapshots__)\//.test(path) ? 'code' : 'data';
}

/** Finds the changes after which a passing suite says less than it did. Give it all changed files, so that it sees moves. */
export function findWeakenings(files: FileChange[]): Weakening[] {
  const changes = files
    .map((file) => ({ ...file, before: normalizeText(file.before), after: normalizeText(file.after) }))
    .filter(({ before, after }) => before !== after);
  const select = (comparison: string): FileChange[] =>
    changes.filter((change) => chooseComparison(change) === comparison);

  // One line says more about a deleted file than a line for each of its tests.
  const deleted = new Set(
    changes.filter(({ role, after }) => role && after === undefined).map(({ path }) => path),
  );
  const code = compareTestCode(select('code')).map((found) =>
    deleted.has(found.path) && found.detail.startsWith('removes')
      ? { ...found, detail: 'is deleted' }
      : found,
  );
  const all = [
    ...code,
    ...select('settings').flatMap(compareSettings),
    ...compareTestData(select('data')),
    ...compareDoctests(changes),
    ...findInterference(changes),
  ];
  return [...new Map(all.map((found) => [`${found.path}\n${found.detail}`, found])).values()];
}
