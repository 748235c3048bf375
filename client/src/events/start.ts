import { flushOutboxes } from '../sessions/outbox.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionCache } from '../sessions/store.ts';
import { sendOpeningReport } from './prompt.ts';
import type { Answer, EventOfType, StartSource } from './types.ts';

/** No host names the conversation that was cleared or forked, so it is the one last heard from. */
function findPrevious(
  { cache }: Session,
  others: SessionCache[],
  source: StartSource,
): SessionCache | undefined {
  if (source !== 'clear' && source !== 'fork') return undefined;
  const here = others.filter(({ host, root }) => host === cache.host && root === cache.root);
  return here.find(({ process }) => process === cache.process) ?? (source === 'fork' ? here[0] : undefined);
}

export async function handleStart(session: Session, { source }: EventOfType<'start'>): Promise<Answer> {
  const { context, options } = session;
  const listOthers = (): SessionCache[] =>
    source === 'subagent' ? [] : context.sessions.list().filter((other) => other.session !== options.id);
  const previous = findPrevious(session, listOthers(), source);
  if (previous?.governed) session.remember({ governed: true, run: previous.run });
  if (previous) await flushOutboxes(context, [previous]);
  const answer = await sendOpeningReport(session, { event: 'start', source, previous: previous?.session });
  // A session that has ended has no other way to deliver what it still owes.
  if (!answer.fault) await flushOutboxes(context, listOthers());
  return answer;
}
