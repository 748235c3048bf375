import type { ReceiptPredicate, ReceiptStatement } from '@statewright/api';
import { PREDICATE_TYPE, STATEMENT_TYPE } from '@statewright/api/receipts';
import { getObservedActivity, hashDefinition, listUnprovenChecks } from '@statewright/engine/internal';
import type { LoadedRun } from '../runs/change.ts';
import { findMainCheckout } from '../runs/tables.ts';
import type { Services } from '../services.ts';
import { readHistory } from './history.ts';
import { readManifest } from './manifests.ts';

function getEnforcement({ record: { run, hooked }, workflow }: LoadedRun): ReceiptPredicate['enforcement'] {
  if (run.draft) return 'draft';
  if (!hooked) return 'advisory';
  if (workflow.meta.mode === 'observe') return 'observe';
  return run.forced ? 'forced' : 'enforced';
}

/** What a run's receipt says, or why the run has none. The same run always gives the same statement. */
export async function buildStatement(
  { store, catalog }: Services,
  loaded: LoadedRun,
): Promise<ReceiptStatement | { missing: string }> {
  const { record, workflow } = loaded;
  const { id, run, pin, owner, host, started_at, finished_at } = record;
  if (run.status !== 'completed' || !finished_at)
    return { missing: `The run is ${run.status}, and only a completed run has a receipt.` };
  const manifest = await readManifest(store, record);
  if (!manifest)
    return {
      missing:
        'The files of this run were not observed, so it has no receipt. Its client may need an update.',
    };

  const { repository, tree, fingerprint, files, untracked } = manifest;
  const { checks, changes } = getObservedActivity(workflow, run);
  const root = findMainCheckout(record)?.root;
  const { definition } = await catalog.readVersion(pin);
  const predicate: ReceiptPredicate = {
    run: { id, owner: owner.name, host, started_at, finished_at },
    repository,
    fingerprint,
    files,
    untracked,
    workflow: {
      name: pin.name,
      version: pin.version,
      hash: pin.hash,
      source_hash: hashDefinition(definition),
    },
    enforcement: getEnforcement(loaded),
    unproven: listUnprovenChecks(workflow, run),
    checks: checks
      .filter(({ current }, index) => current && run.evidence[index]?.root === root)
      .map(({ name, command, result, counts, failed_earlier = false }) => ({
        name,
        command,
        result,
        counts,
        failed_earlier,
      })),
    reported: (changes?.concerns ?? [])
      .filter(({ accepted }) => !accepted)
      .map(({ kind, path }) => ({ kind, path })),
    ...(await readHistory(store, id)),
  };
  return {
    _type: STATEMENT_TYPE,
    subject: [{ name: repository.remote ?? 'checkout', digest: { gitTree: tree } }],
    predicateType: PREDICATE_TYPE,
    predicate,
  };
}
