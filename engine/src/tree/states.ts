// What entering and leaving a state means for the checkouts.
import type { State } from '../language/workflow.ts';
import type { StepDraft } from '../run/draft.ts';
import { MAX_WEAKENINGS } from './facts.ts';

const MAX_STATE_ENTRIES = 30;

/** Remembers the files of this moment, for `statewright undo --to`. */
export function recordStateEntry({ run, at }: StepDraft, state: string): void {
  if (!run.checkouts) return;
  const trees = run.checkouts.map(({ root, id }) => ({ root, id }));
  run.entered = [...(run.entered ?? []), { state, at, trees }].slice(-MAX_STATE_ENTRIES);
}

/**
 * A state that writes tests may change them, and what it leaves is what later states must keep.
 * A test that was changed before it would be forgiven along with those, so that change is set aside on the way in.
 */
export function updateTestBaseline({ run }: StepDraft, left: State | undefined, entered: State): void {
  if (!run.checkouts) return;
  if (left?.writesTests) {
    run.checkouts = run.checkouts.map((checkout) => ({
      ...checkout,
      testsWritten: checkout.id,
      weakened: checkout.weakened.filter(({ kind }) => kind !== 'changed'),
    }));
  } else if (entered.writesTests) {
    const changed = run.checkouts.flatMap(({ weakened }) =>
      weakened.filter(({ kind }) => kind === 'changed'),
    );
    if (changed.length > 0)
      run.earlierWeakenings = [...(run.earlierWeakenings ?? []), ...changed].slice(0, MAX_WEAKENINGS);
  }
}
