import { ApiError, createClient } from '@statewright/api/client';
import { createContext, findProject, listGovernedSessions, requireCredentials } from '@statewright/client';
import { HOSTS } from '@statewright/plugins';
import { setTimeout } from 'node:timers/promises';
import { printLines } from '../terminal/output.ts';

const RETRY_MS = 2000;

/** The run of the agent whose shell this is, or else of this project's only waiting session. */
function findOwnRun(): string | undefined {
  const context = createContext();
  const ids = HOSTS.map(({ sessionVariable }) => sessionVariable && context.env[sessionVariable]);
  const { root } = findProject(context.cwd);
  const sessions = listGovernedSessions(context);
  const own = sessions.find(({ session }) => ids.includes(session));
  const waiting = sessions.filter((session) => session.root === root && session.run?.status === 'waiting');
  return (own ?? (waiting.length === 1 ? waiting[0] : undefined))?.run?.id;
}

export async function waitForApproval(
  run_id = findOwnRun(),
  { timeout }: { timeout?: number },
): Promise<void> {
  const { url, key } = requireCredentials();
  const api = createClient({ url, token: key });
  const signal = timeout ? AbortSignal.timeout(Math.min(timeout * 1000, 2 ** 31 - 1)) : undefined;
  // Once the gateway has answered, a restart of it does not end the wait.
  await api.request('GET /api/me');
  while (!signal?.aborted) {
    try {
      const { content, isError } = await api.callTool('statewright_await_approval', { run_id }, signal);
      const text = content[0]?.text ?? '{}';
      if (isError && !text.startsWith('{')) throw new Error('No run of this key waits for an approval.');
      const { status, error } = JSON.parse(text) as { status?: string; error?: string };
      if (isError) throw new Error(error);
      if (status === 'pending_approval') continue;
      printLines([text]);
      process.exitCode = status === 'approved' ? 0 : 1;
      return;
    } catch (error) {
      if (signal?.aborted) break;
      if (!(error instanceof ApiError) || (error.status > 0 && error.status < 500)) throw error;
      await setTimeout(RETRY_MS);
    }
  }
  printLines([`Nobody has decided after ${timeout} s.`]);
  process.exitCode = 3;
}
