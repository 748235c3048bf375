import type { Call, Facts } from '@statewright/engine/internal';
import { isSecret } from '@statewright/engine/targets';
import { findTool } from '@statewright/engine/tools';
import { isBadRequest } from '../gateway.ts';
import { errorMessage } from '../json.ts';
import type { Session } from '../sessions/session.ts';
import { allowLocally, denyLocally } from './answers.ts';
import type { Answer, EventOfType } from './types.ts';

const MAX_UNJUDGED_CALLS = 64;

/** Whether the tool only reads, and does not reach our stored key. */
export function isReadingTool({ tool }: Call, facts: Facts): boolean {
  const paths = Object.values(facts.files ?? {}).map(({ real }) => real);
  const reached = paths.length === 0 && tool === 'Grep' ? [facts.cwd] : paths;
  const kind = findTool(tool)?.kind;
  return (
    (kind === 'read' || kind === 'bookkeeping') &&
    !reached.some((path) => isSecret(facts, path, tool === 'Grep'))
  );
}

/** The same for shell commands too. The engine's shell guard is loaded only now, since that takes a while. */
export async function onlyReads(call: Call, facts: Facts): Promise<boolean> {
  const { command } = call.input;
  if (findTool(call.tool)?.kind !== 'shell' || typeof command !== 'string') return isReadingTool(call, facts);
  // The state's `blocked_env` is not known here, so no variable may be shown. With one name, the guard refuses dumps.
  if (/\$[A-Za-z_{]|\bprintenv\b|\bENVIRON\b/.test(command)) return false;
  const { compileShellRules, judgeCommand, parseCommand } = await import('@statewright/engine/shell');
  const policy = compileShellRules({
    level: 'read',
    mayRead: true,
    allowed: [],
    blocked: [],
    blockedEnv: ['STATEWRIGHT_API_KEY'],
  });
  const context = { place: facts, checks: [], granted: [], created: [] };
  const { refusal, changes } = judgeCommand(policy, parseCommand(command), context);
  return !refusal && !changes;
}

function explainRefusal(fault: unknown, root: string): string {
  if (isBadRequest(fault))
    return `Statewright could not judge this call, so it is refused. ${errorMessage(fault)}`;
  return (
    `${errorMessage(fault)} A workflow governs this session, so you can only read until the gateway answers again. ` +
    `Tell the user. To go on without the workflow, they can run "statewright release" in ${root}.`
  );
}

/** The verdict on a call that the gateway did not judge: a governed session may only read. */
export async function judgeOffline(
  session: Session,
  { id, call }: EventOfType<'call'>,
  facts: Facts,
  fault: unknown,
): Promise<Answer> {
  if (
    session.governed &&
    (isBadRequest(fault) ? !isReadingTool(call, facts) : !(await onlyReads(call, facts)))
  )
    return denyLocally(session, explainRefusal(fault, facts.root), fault);
  if (call.own)
    return denyLocally(
      session,
      `${errorMessage(fault)} Tell the user; "statewright doctor" says more.`,
      fault,
    );
  if (session.governed)
    session.remember({
      unjudgedCalls: [...(session.cache.unjudgedCalls ?? []), id].slice(-MAX_UNJUDGED_CALLS),
    });
  return allowLocally(session, fault);
}
