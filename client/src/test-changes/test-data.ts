import type { Weakening } from '@statewright/engine/tree-facts';
import type { FileChange } from './file-change.ts';

/** Splits a file into the pieces that must stay. A snapshot file has one for each test, so it may gain more. */
function listEntries(path: string, text: string): string[] {
  if (/\.(?:snap|snapshot|ambr)$/.test(path)) {
    return text.split(/^(?=exports\[|snapshot\[|# name: )/m).map((entry) => entry.trim());
  }
  return [path.endsWith('.json') ? text.replace(/("[^"\\\n]*(?:\\.[^"\\\n]*)*")|\s+/g, '$1') : text];
}

/** Compares snapshots, fixtures and tests in languages that are not parsed. */
export function compareTestData(changes: FileChange[]): Weakening[] {
  const getName = (path: string): string => path.replace(/.*\//, '');
  const arrived = new Set(
    changes
      .filter(({ before }) => before === undefined)
      .map(({ path, after }) => `${getName(path)}\n${after}`),
  );
  return changes.flatMap(({ path, before, after }): Weakening[] => {
    if (before === undefined) return [];
    if (after === undefined) {
      return arrived.has(`${getName(path)}\n${before}`)
        ? []
        : [{ path, kind: 'removed', detail: 'is deleted' }];
    }
    const entries = new Set(listEntries(path, after));
    const isKept = listEntries(path, before).every((entry) => entries.has(entry));
    return isKept ? [] : [{ path, kind: 'changed', detail: 'changes what tests read or expect' }];
  });
}
