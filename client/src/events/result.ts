import { realPath } from '../real-path.ts';
import type { Session } from '../sessions/session.ts';
import { observeResult } from '../tree/watched-calls.ts';
import { allowLocally, sendReport } from './answers.ts';
import type { Answer, EventOfType } from './types.ts';

const MAX_CAPTURED_CHARACTERS = 64 * 1024;

export async function handleResult(session: Session, event: EventOfType<'result'>): Promise<Answer> {
  const { cache, place } = session;
  if (cache.governed === false) return allowLocally(session);
  const { output = '', cwd, ...result } = event.result;
  return sendReport(session, {
    event: 'result',
    ...result,
    ...(await observeResult(session, event.result)),
    cwd: cwd && realPath(cwd, place.cwd, place.home),
    output_bytes: Buffer.byteLength(output),
    output: cache.capture ? output.slice(0, MAX_CAPTURED_CHARACTERS) : undefined,
  });
}
