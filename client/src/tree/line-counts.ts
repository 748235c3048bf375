// Line counts. Git compares two small trees that hold only the files in question, so a file inside a
// submodule is compared like any other.
import type { LineCounts } from '@statewright/engine/tree-facts';
import { splitRecords, type GitPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { listBlobIds, writeGitTree, type EntryChange, type TreeEntry } from './tree-objects.ts';

async function runNumstat(store: ObjectStore, changes: EntryChange[]): Promise<Buffer> {
  // Content that `git gc` dropped before it could be copied counts as empty.
  const gone = await store.keep(listBlobIds(changes));
  const ifKept = (entry?: TreeEntry): TreeEntry | undefined =>
    entry && !gone.has(entry.id) ? entry : undefined;
  const writeSide = (side: 'before' | 'after'): Promise<string> =>
    writeGitTree(store, new Map(changes.map((change) => [change.path, ifKept(change[side])])));
  const trees = [await writeSide('before'), await writeSide('after')];
  return store.runGit(['diff-tree', '-r', '--no-renames', '--numstat', '-z', ...trees]);
}

/** A binary file has no lines. */
export async function countChangedLines(
  store: ObjectStore,
  changes: EntryChange[],
): Promise<Map<GitPath, LineCounts>> {
  if (changes.length === 0) return new Map();
  const records = splitRecords(await runNumstat(store, changes));
  return new Map(
    records.map((record) => {
      const [added, removed, ...path] = record.split('\t');
      return [path.join('\t'), { added: Number(added) || 0, removed: Number(removed) || 0 }];
    }),
  );
}
