// The runner observes its working folder as the hook does for a host, and sends the result with its inputs.
import type { RunnerInput } from '@statewright/api';
import { createContext, toTreeContext } from '@statewright/client';
import { observeTrees, removeSavedStates, saveUndoPlan, undoViolations } from '@statewright/client/tree';
import { listKnownTrees, planUndo } from '@statewright/engine/internal';
import { rmSync } from 'node:fs';
import type { InputResult } from '../session/session.ts';
import type { RunContext } from './run-context.ts';

type ObservingInput = Extract<RunnerInput, { type: 'call' | 'result' | 'transition' | 'tree' }>;

const createTreeContext = () => toTreeContext(createContext());

const locateRun = ({ session, root }: RunContext) => ({ runId: session.id, root });

function observeWorkdir(context: RunContext, afterCheck = false) {
  return observeTrees(createTreeContext(), {
    ...locateRun(context),
    known: listKnownTrees(context.session.run),
    afterCheck: afterCheck ? { except: [] } : undefined,
  });
}

/** Keeps what a person's `statewright undo` needs, also after the run has ended. */
function savePlan(context: RunContext): void {
  const { run } = context.session;
  if (run.checkouts?.some(({ start }) => start))
    saveUndoPlan(createTreeContext(), locateRun(context), planUndo(run));
}

export async function sendWithTrees(
  context: RunContext,
  input: ObservingInput,
  { afterCheck = false } = {},
): Promise<InputResult> {
  const result = await context.session.send({ ...input, trees: await observeWorkdir(context, afterCheck) });
  savePlan(context);
  return result;
}

/** Reports the files if they are not as the run knows them. That voids a waiting approval. */
export async function reportChangedTrees(context: RunContext): Promise<void> {
  const { session } = context;
  const trees = await observeWorkdir(context);
  const isKnown = trees.every(({ root, id, problem, changes }) =>
    session.run.checkouts?.some(
      (known) =>
        known.root === root && known.problem === problem && (problem ?? (known.id === id && !changes)),
    ),
  );
  if (isKnown) return;
  await session.send({ type: 'tree', trees });
  savePlan(context);
}

/** Carries out `statewright undo` in this process, since that command need not be installed where the runner is. */
export async function undoInWorkdir(context: RunContext): Promise<string> {
  const lines = await undoViolations(createTreeContext(), locateRun(context), planUndo(context.session.run));
  return lines.join('\n');
}

/** Removes a scratch working folder, with the copies of its files that were saved. */
export function removeWorkdir(root: string): void {
  rmSync(root, { recursive: true, force: true });
  removeSavedStates(createTreeContext(), root);
}
