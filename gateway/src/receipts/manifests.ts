// A manifest says how a checkout's files relate to its repository. A run keeps the latest one of each checkout.
import type { TreeManifest } from '@statewright/api';
import type { ReportedTree } from '@statewright/api/diffs';
import { deriveId } from '../ids.ts';
import { findMainCheckout, type RunRecord } from '../runs/tables.ts';
import { Table, type Store, type Write } from '../store/index.ts';

type ManifestRecord = TreeManifest & { id: string; run: string; fingerprint: string };

export const manifestTable = new Table<ManifestRecord>('manifests', ({ run, tree }) => ({ run, tree }));

/** `record` is the run after the step that reported `trees`. */
export const buildManifestWrites = (
  { id: run, run: { checkouts } }: RunRecord,
  trees: ReportedTree[],
): Write[] =>
  trees.flatMap(({ root, id: fingerprint, manifest }) =>
    manifest && checkouts?.some((checkout) => checkout.root === root && checkout.id === fingerprint)
      ? manifestTable.put({ ...manifest, id: deriveId(run, root), run, fingerprint })
      : [],
  );

/** The manifest of the files that the run has now, if they could be seen. */
export async function readManifest(store: Store, record: RunRecord): Promise<ManifestRecord | undefined> {
  const checkout = findMainCheckout(record);
  if (!checkout || checkout.problem !== undefined) return undefined;
  const manifest = await store.get(manifestTable, deriveId(record.id, checkout.root));
  return manifest?.fingerprint === checkout.id ? manifest : undefined;
}
