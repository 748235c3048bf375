// A call that may change files is remembered until its result comes, since the result must carry the tree.
import type { HookRequest } from '@statewright/api';
import type { Facts } from '@statewright/engine/internal';
import type { HostResult } from '../events/types.ts';
import type { Session } from '../sessions/session.ts';
import type { WatchedCall } from '../sessions/store.ts';
import { readPrintedStatus } from '../test-results/printed-status.ts';
import { observeSession, toTreeContext } from './session-trees.ts';

/** Some hosts never report the result of some calls. */
const MAX_WATCHED_CALLS = 64;
const MAX_COMMAND_CHARACTERS = 2000;

/** Stages the undo here, since the agent's own `statewright undo` may have no network and a read-only state folder. */
async function stageUndoForAgent(session: Session): Promise<void> {
  const delivery = await session.send({ event: 'status', undo: true });
  if ('fault' in delivery || !delivery.reply.undo || !delivery.reply.run) return;
  const { handOverUndo } = await import('./undo/handover.ts');
  const run = { runId: delivery.reply.run.id, root: session.project.root };
  await handOverUndo(toTreeContext(session.context), run, delivery.reply.undo);
}

/** Throws if the call cannot be recorded, since its changes would then be taken for someone else's. */
export async function watchCall(
  session: Session,
  call: Pick<WatchedCall, 'id' | 'kind' | 'command'>,
  { cwd, files = {}, worktrees = [] }: Facts,
): Promise<void> {
  const watched = {
    ...call,
    command: call.command?.slice(0, MAX_COMMAND_CHARACTERS),
    at: session.context.now(),
    cwd,
    files: Object.values(files).map(({ real }) => real),
    worktrees,
  };
  session.context.sessions.update(session.cache, ({ watchedCalls = [] }) => ({
    watchedCalls: [...watchedCalls.filter(({ id }) => id !== call.id), watched].slice(-MAX_WATCHED_CALLS),
  }));
  // If this fails, the command meets the same fault and reports it.
  if (call.kind === 'undo') await stageUndoForAgent(session).catch(() => {});
}

async function forgetCall({ cache, context, project }: Session, { id, kind }: WatchedCall): Promise<void> {
  context.sessions.update(cache, ({ watchedCalls }) => ({
    watchedCalls: watchedCalls?.filter((call) => call.id !== id),
  }));
  if (kind !== 'undo' || !cache.run) return;
  (await import('./undo/handover.ts')).withdrawHandover(toTreeContext(context), {
    runId: cache.run.id,
    root: project.root,
  });
}

type ResultFields = Pick<Extract<HookRequest, { event: 'result' }>, 'trees' | 'tests' | 'printed_status'>;

/** What a call changed, and what its output says of tests. Gives nothing for a call that only read. */
export async function observeResult(
  session: Session,
  { id, status, output }: HostResult,
): Promise<ResultFields> {
  const { watchedCalls = [] } = session.cache;
  const call = watchedCalls.find((watched) => watched.id === id);
  if (!call) return {};
  // An edit that ran beside the check may not have reported yet, and its file is no leftover.
  const editedFiles = watchedCalls.flatMap(({ files }) => files);
  const trees = await observeSession(session, {
    newRoots: session.project.worktrees.filter((top) => !call.worktrees.includes(top)),
    afterCheck: call.kind === 'check' ? { except: editedFiles } : undefined,
  });
  if (status === 'background') return trees;
  await forgetCall(session, call).catch(() => {});
  if (!call.command || output === undefined) return trees;
  const { readCommandReport } = await import('./test-report.ts');
  const { env, home } = session.context;
  return {
    ...trees,
    tests: readCommandReport(output, call.command, call.cwd, { env, home, since: call.at }),
    printed_status: readPrintedStatus(output, call.command),
  };
}
