import { loadCredentials } from '../credentials.ts';
import { gatewayTimeoutMs, deliver } from './gateway.ts';
import { shortHash, listSessionCaches, writeSessionCache, type SessionCache } from './cache.ts';

/** Reports for these sessions, as far as they are this key's. False if something has to wait. */
export async function deliverAll(memories: SessionCache[]): Promise<boolean> {
  try {
    for (const memory of memories.filter(({ unsent }) => unsent?.length)) {
      const credentials = loadCredentials();
      if (!credentials || memory.key !== shortHash(credentials.key)) continue;
      await deliver(credentials, memory, gatewayTimeoutMs(false));
      writeSessionCache(memory);
    }
  } catch {
    // They stay on disk for the next try.
  }
  return memories.every(({ unsent }) => !unsent?.length);
}

export const listGovernedSessions = (): SessionCache[] =>
  listSessionCaches().filter(({ governed }) => governed);

/** Frees these sessions at once, whether or not the gateway can be told now. */
export async function releaseSessions(sessions: SessionCache[]): Promise<{ reported: boolean }> {
  const freed = sessions.map(({ run, unsent = [], ...memory }): SessionCache => {
    const { host, session, root: project } = memory;
    const report = { event: 'release', host, session, project, run_id: run?.id } as const;
    return { ...memory, governed: false, unsent: [...unsent, report] };
  });
  freed.forEach(writeSessionCache);
  return { reported: await deliverAll(freed) };
}
