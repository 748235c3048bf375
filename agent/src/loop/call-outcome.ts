import { formatAdvice, type Refusal } from '@statewright/engine/internal';
import { currentSnapshot, type RunContext } from './run-context.ts';

export interface CallOutcome {
  /** For the model. */
  told: string;
  /** It ran, or the run moved or waits. */
  ok: boolean;
  /** A rule stood in the way. */
  refused?: true;
}

export const WAITING_FOR_APPROVAL: CallOutcome = {
  told: 'A person has been asked to approve this.',
  ok: true,
};

export function reportRefusal(context: RunContext, tool: string, refusal: Refusal): CallOutcome {
  const view = currentSnapshot(context.session);
  // The engine's advice is written for any host. The model gets the one that fits its prompt.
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
