import type { Weakening } from '@statewright/engine/tree-facts';
import type { FileChange } from '../file-change.ts';
import { findSettingsReader, MEMBER, readWholeFile, WHOLE_FILE } from './formats.ts';
import type { Setting } from './sections.ts';

/** A new package in a workspace brings its own manifest, which has no say over the tests that were there. */
const NESTED_MANIFEST = /\/(?:package\.json|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|[^/]*\.[cf]sproj)$/;

function subtractSettings(settings: Setting[], others: Setting[]): string[] {
  const known = new Set(others.map((setting) => setting.join('\n')));
  return settings.filter((setting) => !known.has(setting.join('\n'))).map(([key]) => key);
}

export function compareSettings({ path, before, after }: FileChange): Weakening[] {
  if (before === undefined && NESTED_MANIFEST.test(path)) return [];
  const read = findSettingsReader(path) ?? readWholeFile;
  const [old = [], now = []] = [before, after].map((text) => (text === undefined ? [] : read(text, path)));
  const keys = new Set([
    ...subtractSettings(old, now),
    ...subtractSettings(now, old).filter((key) => key !== MEMBER),
  ]);
  if (keys.size === 0) return [];
  if (keys.size > 1) keys.delete(WHOLE_FILE);
  const named = [...keys].slice(0, 5).join(', ');
  const verb =
    before === undefined ? 'is new, and sets' : after === undefined ? 'is deleted, and had set' : 'changes';
  return [{ path, kind: 'settings', detail: `${verb} ${named}` }];
}
