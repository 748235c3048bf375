import type { LocalContext } from '../context.ts';
import { flushOutboxes } from './outbox.ts';
import type { SessionCache } from './store.ts';

export const listGovernedSessions = ({ sessions }: LocalContext): SessionCache[] =>
  sessions.list().filter(({ governed }) => governed);

/** Frees these sessions at once, whether or not the gateway can be told now. */
export async function releaseSessions(
  context: LocalContext,
  caches: SessionCache[],
  reason?: string,
): Promise<{ reported: boolean }> {
  const released = caches.map((cache) => {
    const { host, session, root: project, run } = cache;
    const report = { event: 'release', host, session, project, run_id: run?.id, reason } as const;
    context.sessions.update(cache, ({ unsent = [] }) => ({
      governed: false,
      run: undefined,
      unsent: [...unsent, report],
    }));
    return { ...cache, ...context.sessions.read(cache) };
  });
  return { reported: await flushOutboxes(context, released) };
}
