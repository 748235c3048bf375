// The runner observes its working folder as the hook does for a host, and sends the result with its inputs.
import type { RunnerInput } from '@statewright/api';
import { removeSavedStates } from '@statewright/client/tree';
import { listKnownTrees, planUndo } from '@statewright/engine/internal';
import { rmSync } from 'node:fs';
import type { InputResult } from '../session/session.ts';
import { findSandboxProblem, inWorkdir } from '../workdir/access.ts';
import { createTreeContext } from '../workdir/operations.ts';
import type { RunContext } from './run-context.ts';

type ObservingInput = Extract<RunnerInput, { type: 'call' | 'result' | 'transition' | 'tree' }>;

/** With no sandbox there are no trees, since git runs whatever an uploaded repository's settings name. */
async function observeWorkdir(context: RunContext, afterCheck = false) {
  if (findSandboxProblem(context)) return undefined;
  return inWorkdir(context, 'observeTrees', {
    runId: context.session.id,
    known: listKnownTrees(context.session.run),
    afterCheck: afterCheck ? { except: [] } : undefined,
  });
}

/** Keeps what a person's `statewright undo` needs, also after the run has ended. A confined run's states are its own. */
async function savePlan(context: RunContext): Promise<void> {
  const { id, run } = context.session;
  if (!context.sandbox && run.checkouts?.some(({ start }) => start))
    await inWorkdir(context, 'saveUndoPlan', id, planUndo(run));
}

export async function sendWithTrees(
  context: RunContext,
  input: ObservingInput,
  { afterCheck = false } = {},
): Promise<InputResult> {
  const result = await context.session.send({ ...input, trees: await observeWorkdir(context, afterCheck) });
  await savePlan(context);
  return result;
}

/** Reports the files if they are not as the run knows them. That voids a waiting approval. */
export async function reportChangedTrees(context: RunContext): Promise<void> {
  const { session } = context;
  const trees = await observeWorkdir(context);
  if (!trees) return;
  const isKnown = trees.every(({ root, id, problem, changes }) =>
    session.run.checkouts?.some(
      (known) =>
        known.root === root && known.problem === problem && (problem ?? (known.id === id && !changes)),
    ),
  );
  if (isKnown) return;
  await session.send({ type: 'tree', trees });
  await savePlan(context);
}

/** Carries out `statewright undo` itself, since that command need not be installed where the runner is. */
export async function undoInWorkdir(context: RunContext): Promise<string> {
  const { id, run } = context.session;
  return (await inWorkdir(context, 'undo', id, planUndo(run))).join('\n');
}

/** Removes a scratch working folder, with the copies of its files that were saved. */
export function removeWorkdir(root: string): void {
  rmSync(root, { recursive: true, force: true });
  removeSavedStates(createTreeContext(), root);
}
