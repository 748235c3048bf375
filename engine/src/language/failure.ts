import { getOwn } from '../json.ts';
import type { Edge, Workflow } from './workflow.ts';

const FAILURE_WORD =
  /(?<!\b(?:no|zero|without) )\b(?:fail(?:s|ed|ing|ures?)?|blocked|abort(?:ed)?|error(?:s|ed)?|reject(?:ed)?|cancel(?:l?ed)?|unavailable|denied|abandon(?:ed)?)\b/;

const soundsLikeFailure = (name: string): boolean =>
  FAILURE_WORD.test(
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .replace(/[^a-z]+/g, ' '),
  );

/** Whether reaching this state by this event ends the workflow in failure. */
export function isFailureState(
  { definition }: Pick<Workflow, 'definition'>,
  state: string,
  event = '',
): boolean {
  const found = getOwn(definition.states, state);
  if (found?.type !== 'final') return false;
  if (found.outcome) return found.outcome === 'failure';
  return (
    !!definition.meta?.failure_states?.includes(state) || soundsLikeFailure(state) || soundsLikeFailure(event)
  );
}

export const endsInFailure = (workflow: Workflow, { move, event }: Edge): boolean =>
  move.kind === 'target' && isFailureState(workflow, move.target, event);
