import type { Workflow } from '../language/workflow.ts';
import type { InputMeta } from './inputs.ts';
import type { Outcome, RunEvent } from './outcomes.ts';
import { getPosition, type BoundFrame } from './position.ts';
import type { Frame, Run } from './run.ts';

/**
 * One step in progress. It may assign to the fields of `run` and of its frames, which are copies.
 * Whatever those fields hold is shared with the previous run, and must be replaced, never changed.
 */
export interface StepDraft extends InputMeta {
  root: Workflow;
  run: Run;
  events: RunEvent[];
  notes: string[];
  /** Files that this step's observation showed the agent to have changed. */
  changedByAgent: string[];
  /** States entered so far in this step. */
  entries: number;
  /** Why the engine itself failed the run. */
  failure?: string;
}

function copyFrame(frame: Frame): Frame {
  const copy = { ...frame };
  const { child, fork } = frame;
  if (child) copy.child = { ...child, frame: copyFrame(child.frame) };
  if (fork)
    copy.fork = {
      ...fork,
      branches: fork.branches.map((branch) => ({ ...branch, frame: copyFrame(branch.frame) })),
    };
  return copy;
}

/** With `earlier`, the step goes on from a draft whose run is `previous`, and keeps what that has to tell. */
export function beginStep(
  root: Workflow,
  previous: Run,
  { at, actor }: InputMeta,
  earlier?: StepDraft,
): StepDraft {
  const run = { ...previous };
  run.frame = copyFrame(previous.frame);
  const events = earlier ? [...earlier.events] : [];
  const notes = earlier ? [...earlier.notes] : [];
  return { root, run, at, actor, events, notes, changedByAgent: earlier?.changedByAgent ?? [], entries: 0 };
}

export const bindRootFrame = ({ root, run }: StepDraft): BoundFrame => ({ workflow: root, frame: run.frame });

export const reportStay = ({ notes }: StepDraft): Outcome => ({ verdict: 'stayed', notes });

export const reportMove = (draft: StepDraft, from: string, actor = draft.actor): Outcome => ({
  verdict: 'moved',
  from,
  to: getPosition(draft.root, draft.run, actor).state.name,
  notes: draft.notes,
});
