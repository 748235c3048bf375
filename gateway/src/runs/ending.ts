import type { Identity, RunSummary } from '@statewright/api';
import {
  getMoveTarget,
  type Input,
  type RunEvent,
  type StartInput,
  type State,
  type Workflow,
} from '@statewright/engine/internal';

export type RunEnding = Pick<RunSummary, 'ending' | 'fell_back'>;

type Entered = Extract<RunEvent, { type: 'entered' }>;

const MAX_QUOTED_CHARACTERS = 300;
/** The fields of an event's data in which agents give their reason. */
const REASON_FIELDS = ['reason', 'rationale'];

function quote(intro: string, text: unknown): string {
  if (typeof text !== 'string' || !text.trim()) return '';
  const line = text.trim().replace(/\s+/g, ' ');
  return `${intro}: “${line.slice(0, MAX_QUOTED_CHARACTERS)}${line.length > MAX_QUOTED_CHARACTERS ? '…' : ''}”`;
}

/** The state whose visits ran out, if that is what led here in place of the edge that was taken. */
function findExhaustedState({ states }: Workflow, { from = '', event, state }: Entered): State | undefined {
  const source = states.get(from);
  const edges = [...(source?.events.get(event ?? '') ?? source?.always ?? [])];
  const targets = edges.map(({ move }) => getMoveTarget(move));
  if (targets.includes(state)) return undefined;
  return targets
    .map((target) => states.get(target))
    .find((target) => target?.definition.on_max_visits === state);
}

/** Why the run entered its last state, and whether that was a fallback from where it was headed. */
function describeCause(
  workflow: Workflow,
  entered: Entered,
  events: RunEvent[],
  person: string,
): [cause: string, fellBack: boolean] {
  const closed = events.find((event) => event.type === 'approval_closed');
  if (closed?.end === 'rejected') return [`${person} rejected the request`, true];
  if (closed?.end === 'expired') return ['nobody decided the request in time', true];
  const exhausted = findExhaustedState(workflow, entered);
  if (exhausted) return [`"${exhausted.name}" had used up its visits`, true];
  for (const event of events) {
    if (event.type === 'returned' && !event.success) return [`the workflow "${event.child}" failed`, true];
    if (event.type === 'joined' && !event.success) return ['a branch failed', true];
  }
  if (entered.forced) return ['it was forced there', true];
  if (closed?.end === 'approved') return [`${person} approved the request`, false];
  if (entered.from === undefined) return ['it began there', false];
  const isSent = entered.event && !entered.event.startsWith('$');
  return [isSent ? `${entered.event} was sent in "${entered.from}"` : `"${entered.from}" led there`, false];
}

/** Says in a sentence or two how a run ended. Undefined unless these are the events of the step that ended it. */
export function describeEnding(
  workflow: Workflow,
  input: StartInput | Input,
  events: RunEvent[],
  by?: Identity,
): RunEnding | undefined {
  const finished = events.find((event) => event.type === 'finished');
  if (!finished) return undefined;
  const say = (fell_back: boolean, ...sentences: (string | null | undefined)[]) => ({
    ending: sentences.filter(Boolean).join(' '),
    fell_back,
  });
  const person = by?.name ?? 'a person';
  if (input.type === 'stop')
    return say(false, by ? `${person} stopped it.` : 'It was stopped.', finished.reason);
  if (finished.status === 'abandoned')
    return say(false, 'The agent left it before the end.', finished.reason);

  const entered = events.findLast(
    (event): event is Entered => event.type === 'entered' && !event.workflow && !event.branch,
  );
  const last = entered && workflow.states.get(entered.state);
  const data = input.type === 'transition' ? input.data : undefined;
  const remarks = [
    quote('Their note', input.type === 'decision' && input.note),
    quote('The agent says', REASON_FIELDS.map((field) => data?.[field]).find(Boolean)),
  ];
  if (!last?.final) {
    const failed = events.findLast((event) => event.type === 'returned' || event.type === 'branch_ended');
    const part =
      failed &&
      (failed.type === 'returned' ? `The workflow "${failed.child}"` : `The branch "${failed.branch}"`);
    return say(false, finished.reason ?? `${part ?? 'The run'} failed.`, ...remarks);
  }
  const [cause, fellBack] = describeCause(workflow, entered as Entered, events, person);
  return say(
    fellBack,
    `It ended in "${last.name}" because ${cause}.`,
    last.definition.description,
    ...remarks,
  );
}
