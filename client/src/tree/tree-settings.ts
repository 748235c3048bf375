import { isObject, type JsonObject } from '../json.ts';
import type { TestFileSettings } from '../test-changes/classify.ts';

/** The keys of the repository's settings that concern the working tree. */
export interface TreeSettings {
  tests?: TestFileSettings;
  /** False keeps the contents of files off the gateway. */
  share_diffs?: boolean;
}

function parseTestFiles(tests: unknown, file: string): TestFileSettings {
  const example = 'such as {"files": ["checks/**"], "settings": ["scripts/test.sh"]}';
  if (!isObject(tests) || Object.keys(tests).some((key) => key !== 'files' && key !== 'settings')) {
    throw new Error(`${file}: "tests" may hold "files" and "settings", ${example}.`);
  }
  const parseGlobs = (key: string): string[] => {
    const globs: unknown[] = [tests[key] ?? []].flat();
    if (globs.every((glob) => typeof glob === 'string' && /^!?[^!\s]/.test(glob))) return globs as string[];
    throw new Error(`${file}: "tests.${key}" must be a list of globs, ${example}.`);
  };
  return { files: parseGlobs('files'), settings: parseGlobs('settings') };
}

export function parseTreeSettings({ tests, share_diffs, ...others }: JsonObject, file: string): TreeSettings {
  // Passing over a misspelling of this key would send what the repository meant to keep.
  const misspelt = Object.keys(others).find((key) => /^share[-_ ]?diffs?$/i.test(key));
  if (misspelt) throw new Error(`${file}: "${misspelt}" should be "share_diffs".`);
  if (share_diffs != null && typeof share_diffs !== 'boolean') {
    throw new Error(`${file}: "share_diffs" must be true or false, without quotes.`);
  }
  return {
    ...(tests != null && { tests: parseTestFiles(tests, file) }),
    ...(share_diffs != null && { share_diffs }),
  };
}
