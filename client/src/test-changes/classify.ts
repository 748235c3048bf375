import { compileGlobs } from '@statewright/engine/globs';
import type { ChangedFile } from '@statewright/engine/tree-facts';
import { findSettingsReader } from './settings/formats.ts';

/** The `tests` key of a repository's settings. Globs add to the defaults, and `!glob` takes files away. */
export interface TestFileSettings {
  files?: string[];
  settings?: string[];
}

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|__tests__|e2e|testdata|test[-_]data|fixtures|__fixtures__|__snapshots__|snapshots|testFixtures|spec\/support|[^/]*\.\w*Tests?|src\/\w+Test)\//;
const TEST_NAME =
  /(?:^|\/)(?:test_[^/]*\.(?:py|rb)|tests?\.(?:py|rs|[cm]?[jt]s)|test-[^/]*\.[cm]?[jt]s|spec_helper\.rb|rails_helper\.rb)$|_tests?\.(?:py|go|rs|rb|exs|dart|cc|cpp)$|[._-](?:test|spec)\.[cm]?[jt]sx?$|_spec\.rb$|Tests?\.(?:java|kt|cs|php|swift)$|\.(?:snap|snapshot|ambr|golden)$/;
const IN_SPEC_FOLDER = /(?:^|\/)spec\/.*\.(?:rb|[cm]?[jt]s)$/;
const NEVER_A_TEST =
  /(?:^|\/)(?:node_modules|\.venv|__pycache__|\.pytest_cache|src\/main)\/|(?:^|\/)(?:README[^/]*|\.gitignore|\.gitkeep)$/;

const isTestFile = (path: string): boolean =>
  [TEST_FOLDER, TEST_NAME, IN_SPEC_FOLDER].some((pattern) => pattern.test(path)) && !NEVER_A_TEST.test(path);

const isSettingsFile = (path: string): boolean =>
  !/(?:^|\/)(?:node_modules|\.venv|testdata|fixtures|__fixtures__)\//.test(path) &&
  findSettingsReader(path) !== undefined;

function extendDefaults(
  isDefault: (path: string) => boolean,
  globs: string[] = [],
): (path: string) => boolean {
  const isAdded = compileGlobs(globs.filter((glob) => !glob.startsWith('!')));
  const isTakenAway = compileGlobs(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => (isDefault(path) || isAdded(path)) && !isTakenAway(path);
}

/** Tells tests, and the settings that decide which tests run, from other files. Paths are relative to the checkout. */
export function createFileClassifier({ files, settings }: TestFileSettings = {}): (
  path: string,
) => ChangedFile['role'] {
  const isSettings = extendDefaults(isSettingsFile, settings);
  const isTest = extendDefaults(isTestFile, files);
  return (path) => (isSettings(path) ? 'settings' : isTest(path) ? 'test' : undefined);
}
