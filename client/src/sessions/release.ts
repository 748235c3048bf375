import { loadCredentials } from '../credentials.ts';
import { deadline, deliver } from './gateway.ts';
import { markOf, recallAll, remember, type Memory } from './memory.ts';

/** Reports for these sessions, as far as they are this key's. False if something has to wait. */
export async function deliverAll(memories: Memory[]): Promise<boolean> {
  try {
    for (const memory of memories.filter(({ unsent }) => unsent?.length)) {
      const credentials = loadCredentials();
      if (!credentials || memory.key !== markOf(credentials.key)) continue;
      await deliver(credentials, memory, deadline(false));
      remember(memory);
    }
  } catch {
    // They stay on disk for the next try.
  }
  return memories.every(({ unsent }) => !unsent?.length);
}

export const governedSessions = (): Memory[] => recallAll().filter(({ governed }) => governed);

/** Frees these sessions at once, whether or not the gateway can be told now. */
export async function release(sessions: Memory[]): Promise<{ reported: boolean }> {
  const freed = sessions.map(({ run, unsent = [], ...memory }): Memory => {
    const { host, session, root: project } = memory;
    const report = { event: 'release', host, session, project, run_id: run?.id } as const;
    return { ...memory, governed: false, unsent: [...unsent, report] };
  });
  freed.forEach(remember);
  return { reported: await deliverAll(freed) };
}
