// Diffs are stored apart from the log. A run keeps the latest one of each checkout, and an approval keeps a copy.
import type { ChangeDiff } from '@statewright/api';
import type { FileDiff, ReportedTree } from '@statewright/api/diffs';
import { deriveId } from '../ids.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { Table, type Store, type Write } from '../store/index.ts';
import type { RunRecord } from './tables.ts';

interface DiffRecord {
  id: string;
  run: string;
  /** The fingerprint of the files that it shows. */
  tree: string;
  files: (FileDiff & { root: string })[];
}

export const diffTable = new Table<DiffRecord>('diffs', ({ run }) => ({ run }));

/** `fresh` are about to be stored. A stored diff of other files than the run has now is left out. */
export async function readRunDiff(
  store: Store,
  { id, run }: RunRecord,
  fresh: DiffRecord[] = [],
): Promise<ChangeDiff> {
  const checkouts = (run.checkouts ?? []).filter(({ files }) => files.length > 0);
  const files = await Promise.all(
    checkouts.map(async (checkout) => {
      const diffId = deriveId(id, checkout.root);
      const diff = fresh.find((one) => one.id === diffId) ?? (await store.get(diffTable, diffId));
      return diff?.tree === checkout.id ? diff.files : [];
    }),
  );
  return { files: files.flat() };
}

export const readApprovalDiff = async (store: Store, approvalId: string): Promise<ChangeDiff> => ({
  files: (await store.get(diffTable, approvalId))?.files ?? [],
});

/** `record` is the run after a step that reported `trees`, and that may have opened an approval. */
export async function buildDiffWrites(
  { store, redact }: Infrastructure,
  record: RunRecord,
  trees: ReportedTree[],
  openedApproval: string | undefined,
): Promise<Write[]> {
  const fresh = trees.flatMap(({ root: reportedRoot, id: tree, diff }): DiffRecord[] => {
    const root = redact(reportedRoot);
    const isCurrent = record.run.checkouts?.some(
      (checkout) => checkout.root === root && checkout.id === tree,
    );
    if (!diff || !isCurrent) return [];
    const files = redact(diff).map((file) => ({ ...file, root }));
    return [{ id: deriveId(record.id, root), run: record.id, tree, files }];
  });
  const writes = fresh.map((diff) => diffTable.put(diff));
  if (openedApproval === undefined) return writes;
  const { files } = await readRunDiff(store, record, fresh);
  return files.length > 0
    ? [...writes, diffTable.create({ id: openedApproval, run: record.id, tree: '', files })]
    : writes;
}
