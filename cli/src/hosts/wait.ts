import { ApiError, createClient, type ApiClient } from '@statewright/api/client';
import {
  createContext,
  errorMessage,
  findProject,
  listGovernedSessions,
  requireCredentials,
  type LocalContext,
  type SessionCache,
} from '@statewright/client';
import { HOSTS } from '@statewright/plugins';
import { setTimeout as sleep } from 'node:timers/promises';
import { printLines } from '../terminal/output.ts';

const RETRY_MS = 2000;
const RELAY_POLL_MS = 250;

const EXIT_CODES = { approved: 0, notApproved: 1, timeout: 3, unreachable: 4 };

/** The text of one answer of `statewright_await_approval`, or undefined when none can be had just now. */
type AskForDecision = () => Promise<string | undefined>;

/** The session of the agent whose shell this is, or else this project's only waiting one. */
function findOwnSession(context: LocalContext): SessionCache | undefined {
  const ids = HOSTS.map(({ sessionVariable }) => sessionVariable && context.env[sessionVariable]);
  const { root } = findProject(context.cwd);
  const own = context.sessions.list().find(({ session }) => ids.includes(session));
  const waiting = listGovernedSessions(context).filter(
    (session) => session.root === root && session.run?.status === 'waiting',
  );
  return own ?? (waiting.length === 1 ? waiting[0] : undefined);
}

const isOutage = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === 0 || error.status >= 500);

async function askGateway(api: ApiClient, run_id?: string, signal?: AbortSignal): ReturnType<AskForDecision> {
  try {
    const { content, isError } = await api.callTool('statewright_await_approval', { run_id }, signal);
    const text = content[0]?.text ?? '{}';
    if (isError && !text.startsWith('{')) throw new Error('No run of this key waits for an approval.');
    return text;
  } catch (error) {
    if (signal?.aborted) return undefined;
    // Once the gateway has answered, a restart of it does not end the wait.
    if (!isOutage(error)) throw error;
    return sleep(RETRY_MS, undefined);
  }
}

/** A host's sandbox has no network. The bridge, which runs outside it, then writes the decision into the session's cache. */
async function chooseSource(
  run: string | undefined,
  signal?: AbortSignal,
): Promise<AskForDecision | undefined> {
  const context = createContext();
  const own = findOwnSession(context);
  const { url, key } = requireCredentials();
  const api = createClient({ url, token: key });
  try {
    await api.request('GET /api/me', { signal });
  } catch (error) {
    if (own?.relayed && (run ?? own.run?.id) === own.run?.id)
      return async () => context.sessions.read(own)?.relayed?.text ?? sleep(RELAY_POLL_MS, undefined);
    if (!signal?.aborted) {
      const advice = isOutage(error)
        ? ' In a sandbox, call the tool statewright_await_approval instead.'
        : '';
      console.error(`statewright: Nothing is known of the decision. ${errorMessage(error)}${advice}`);
      return undefined;
    }
  }
  return () => askGateway(api, run ?? own?.run?.id, signal);
}

export async function waitForApproval(
  run: string | undefined,
  { timeout }: { timeout?: number },
): Promise<void> {
  const signal = timeout ? AbortSignal.timeout(Math.min(timeout * 1000, 2 ** 31 - 1)) : undefined;
  const ask = await chooseSource(run, signal);
  if (!ask) return void (process.exitCode = EXIT_CODES.unreachable);
  while (!signal?.aborted) {
    const text = await ask();
    if (text === undefined) continue;
    const { status, error } = JSON.parse(text) as { status?: string; error?: string };
    if (error) throw new Error(error);
    if (status === 'pending_approval') continue;
    printLines([text]);
    return void (process.exitCode = status === 'approved' ? EXIT_CODES.approved : EXIT_CODES.notApproved);
  }
  printLines([`Nobody has decided after ${timeout} s.`]);
  process.exitCode = EXIT_CODES.timeout;
}
