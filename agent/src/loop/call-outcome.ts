import { formatAdvice, type Refusal } from '@statewright/engine/internal';
import { currentSnapshot, type RunContext } from './run-context.ts';

export interface CallOutcome {
  /** The text that the model gets back. */
  told: string;
  /** The tool ran, or the transition was taken or now waits for approval. */
  ok: boolean;
  /** What a command printed, without the runner's notes. */
  printed?: string;
  /** A rule refused the call. */
  refused?: true;
}

export const WAITING_FOR_APPROVAL: CallOutcome = {
  told: 'A person has been asked to approve this.',
  ok: true,
};

export function reportRefusal(context: RunContext, tool: string, refusal: Refusal): CallOutcome {
  const view = currentSnapshot(context.session);
  // Strip the engine's general advice. `StateVisit` adds advice that names only the tools that this model was offered.
  const reason = refusal.reason
    .replace(formatAdvice(view, true), '')
    .replace(formatAdvice(view, false), '')
    .trim();
  context.emit({
    event: 'guard_blocked',
    tool,
    state: view.state,
    rule: refusal.rule,
    reason: reason || refusal.reason,
  });
  // A guard's reason quotes its fields, which a state with `reads` may not see.
  const told = view.reads && refusal.rule === 'guard' ? "That event's guard does not pass." : reason;
  return { told: `Refused: ${told}`, ok: false, refused: true };
}
