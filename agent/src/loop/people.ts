import type { Decision } from '../session/session.ts';
import { uploadResults } from './results.ts';
import { announce, viewOf, visitOf, type Work } from './work.ts';

/** Keeps a decision for the model to hear. Only an approved call is made again. */
function heed({ memory, emit }: Work, { approved, note }: Decision): void {
  const message = `A person ${approved ? 'approved' : 'rejected'} the request${note ? `: ${note}` : '.'}`;
  emit({ event: 'notice', kind: 'person', message });
  delete memory.awaited;
  if (!approved) delete memory.held;
  if (!approved || note) memory.news = message;
}

/** Takes in a decision that was made elsewhere, perhaps while no runner was here. */
export function hearDecision(work: Work): void {
  const { decision } = work.session;
  if (work.memory.awaited !== undefined && decision) heed(work, decision);
}

export function decide(work: Work, decision: Decision): void {
  const { state } = viewOf(work.session);
  const taken = work.session.decide?.(decision);
  if (!taken) return;
  const end = taken.events.find((event) => event.type === 'approval_closed')?.end;
  const lapsed =
    end === 'expired'
      ? 'The request had expired.'
      : 'reason' in taken.outcome
        ? taken.outcome.reason
        : undefined;
  heed(work, lapsed ? { approved: false, note: lapsed } : decision);
  announce(work, taken, state);
}

export async function answer(work: Work, text: string): Promise<void> {
  const { state } = viewOf(work.session);
  const taken = await work.session.send({ type: 'answer', answer: text });
  if ('rule' in taken.outcome) work.emit({ event: 'notice', kind: 'person', message: taken.outcome.reason });
  announce(work, taken, state);
}

/** Each of these resolves to what to do with the reply, so that only the first reply is acted on. */
type Reply = (() => void | Promise<void>) | undefined;

async function fromTerminal(work: Work, signal: AbortSignal): Promise<Reply> {
  const { pending } = work.session.run;
  if (pending) {
    const claims = pending.kind === 'transition' ? pending.data : (work.memory.held?.input ?? {});
    const decision = await work.person?.approve(pending.message, claims, signal);
    return decision && (() => decide(work, decision));
  }
  const text = await work.person?.answer(viewOf(work.session).question?.text ?? '', signal);
  return text === undefined ? undefined : () => answer(work, text);
}

async function fromElsewhere(work: Work, signal: AbortSignal): Promise<Reply> {
  const { session } = work;
  const [from, visit, { pending }] = [viewOf(session).state, visitOf(session), session.run];
  await session.settled?.(signal);
  return () => {
    hearDecision(work);
    const trigger = pending?.kind === 'transition' ? pending.event : 'answer';
    if (visitOf(session) !== visit)
      work.emit({ event: 'transition', from, to: viewOf(session).state, trigger, by: 'person' });
  };
}

/** Puts the open approval or question to people. False when nobody replied, and the run must pause. */
export async function consult(work: Work): Promise<boolean> {
  const { session, person, emit } = work;
  const { state, question, context, reads } = viewOf(session);
  const fields = Object.fromEntries(Object.entries(context).filter(([name]) => reads?.includes(name)));
  const { pending } = session.run;
  work.memory.awaited = pending?.number;
  if (pending) emit({ event: 'approval_gate', message: pending.message, state, url: session.url });
  else emit({ event: 'question', question: question?.text ?? '', fields, state, url: session.url });

  // A reviewer can look at the files so far, and a decision may end the run while no runner is here.
  await uploadResults(work);

  const replied = new AbortController();
  const signal = AbortSignal.any([work.signal, replied.signal]);
  const replies = [
    ...(person && (!pending || session.decide) ? [fromTerminal(work, signal)] : []),
    ...(session.settled && (person || work.wait) ? [fromElsewhere(work, signal)] : []),
  ];
  const act = replies.length > 0 ? await Promise.race(replies).finally(() => replied.abort()) : undefined;
  work.signal.throwIfAborted();
  await act?.();
  return act !== undefined;
}
