import { flushOutboxes } from '../sessions/outbox.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionCache } from '../sessions/store.ts';
import { sendOpeningReport } from './prompt.ts';
import type { Answer, EventOfType } from './types.ts';

/** The conversation that was cleared or forked: the one that is named, or else the last one of the same host process. */
function findPrevious(
  { cache }: Session,
  others: SessionCache[],
  event: EventOfType<'start'>,
): SessionCache | undefined {
  if (event.source !== 'clear' && event.source !== 'fork') return undefined;
  const sameHost = others.filter(({ host }) => host === cache.host);
  if (event.previous !== undefined) return sameHost.find(({ session }) => session === event.previous);
  if (cache.process === undefined) return undefined;
  return sameHost.find(({ process, root }) => process === cache.process && root === cache.root);
}

export async function handleStart(session: Session, event: EventOfType<'start'>): Promise<Answer> {
  const { source } = event;
  const { context, options } = session;
  const listOthers = (): SessionCache[] =>
    source === 'subagent' ? [] : context.sessions.list().filter((other) => other.session !== options.id);
  const previous = findPrevious(session, listOthers(), event);
  if (previous?.governed) session.remember({ governed: true, run: previous.run });
  if (previous) await flushOutboxes(context, [previous]);
  const answer = await sendOpeningReport(session, { event: 'start', source, previous: previous?.session });
  // A session that has ended has no other way to deliver what it still owes.
  if (!answer.fault) await flushOutboxes(context, listOthers());
  return answer;
}
