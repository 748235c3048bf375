import type { Session } from '../sessions/session.ts';
import type { Report } from '../sessions/store.ts';
import { sendWithTrees } from '../tree/session-trees.ts';
import type { Answer } from './types.ts';

/** Lets the host go on, without a word from the gateway. */
export const allowLocally = ({ governed, cache }: Session, fault?: unknown): Answer => ({
  verdict: 'allow',
  notes: [],
  governed,
  run: cache.run,
  fault,
});

export const denyLocally = (session: Session, reason: string, fault?: unknown): Answer => ({
  ...allowLocally(session, fault),
  verdict: 'deny',
  reason,
});

/** For events that ask for no permission, so that a fault holds nothing up. Never for a call. */
export async function sendReport(
  session: Session,
  report: Exclude<Report, { event: 'call' }>,
): Promise<Answer> {
  const delivery = await sendWithTrees(session, report);
  return 'reply' in delivery ? delivery.reply : allowLocally(session, delivery.fault);
}
