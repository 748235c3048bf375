// What the user's machine and a reviewer are told of a run's checkouts.
import type { Workflow } from '../language/workflow.ts';
import type { Run } from '../run/run.ts';
import type { ChangeSummary } from '../run/snapshot.ts';
import { listConcerns } from './concerns.ts';
import type { KnownTree, UndoPlan } from './facts.ts';

export const listKnownTrees = ({ checkouts = [] }: Run): KnownTree[] =>
  checkouts.map(({ root, start, testsWritten, id }) => ({ root, start, testsWritten, latest: id }));

export const planUndo = ({ checkouts = [], entered = [] }: Run): UndoPlan => ({
  checkouts: checkouts.map(({ root, start }) => ({ root, start })),
  violations: checkouts.flatMap(({ root, violations }) =>
    violations.map(({ path, rule, restore }) => ({ root, path, rule, restore })),
  ),
  entered: [...entered],
});

/** Undefined for a run whose files were never observed. */
export function summarizeChanges(root: Workflow, run: Run): ChangeSummary | undefined {
  if (!run.checkouts) return undefined;
  return {
    files: run.checkouts.flatMap((checkout) =>
      checkout.files.map(({ version, ...file }) => ({ ...file, root: checkout.root })),
    ),
    omitted: run.checkouts.reduce((total, { omitted = 0 }) => total + omitted, 0),
    concerns: listConcerns(root, run).map(({ key, ...concern }) => ({
      ...concern,
      accepted: !!run.accepted?.includes(key),
    })),
  };
}
