import type { Session } from '../sessions/session.ts';
import { allowLocally, sendReport } from './answers.ts';
import type { Answer } from './types.ts';

/** Reminds the person of a pending approval. */
export async function handleStop(session: Session): Promise<Answer> {
  if (session.cache.run?.status !== 'waiting') return allowLocally(session);
  return sendReport(session, { event: 'stop' });
}
