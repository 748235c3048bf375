import { compileGlobs } from '@statewright/engine/globs';
import { isTestFile } from '@statewright/engine/test-files';
import type { ChangedFile } from '@statewright/engine/tree-facts';
import { findSettingsReader } from './settings/formats.ts';

/** The `tests` key of a repository's settings. Globs add to the defaults, and `!glob` takes files away. */
export interface TestFileSettings {
  files?: string[];
  settings?: string[];
}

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
