import type { Call, Facts } from '@statewright/engine/internal';
import { isSecret } from '@statewright/engine/targets';
import { findTool } from '@statewright/engine/tools';
import { isBadRequest } from '../gateway.ts';
import { errorMessage } from '../json.ts';
import type { Session } from '../sessions/session.ts';
import { allowLocally, denyLocally } from './answers.ts';
import type { Answer, HostCall } from './types.ts';

/** Whether the call only reads, and does not reach our stored key. */
function isHarmlessRead({ tool }: Call, facts: Facts): boolean {
  const paths = Object.values(facts.files ?? {}).map(({ real }) => real);
  const reached = paths.length === 0 && tool === 'Grep' ? [facts.cwd] : paths;
  const kind = findTool(tool)?.kind;
  return (
    (kind === 'read' || kind === 'bookkeeping') &&
    !reached.some((path) => isSecret(facts, path, tool === 'Grep'))
  );
}

function explainRefusal(fault: unknown, root: string): string {
  if (isBadRequest(fault))
    return `Statewright could not judge this call, so it is refused. ${errorMessage(fault)}`;
  return (
    `${errorMessage(fault)} A workflow governs this session, so only read tools work until the gateway answers again. ` +
    `Tell the user. To go on without the workflow, they can run "statewright release" in ${root}.`
  );
}

/** The verdict on a call that the gateway did not judge: a governed session may only read. */
export function judgeOffline(session: Session, call: HostCall, facts: Facts, fault: unknown): Answer {
  if (session.governed && !isHarmlessRead(call, facts))
    return denyLocally(session, explainRefusal(fault, facts.root), fault);
  if (call.own)
    return denyLocally(
      session,
      `${errorMessage(fault)} Tell the user; "statewright doctor" says more.`,
      fault,
    );
  return allowLocally(session, fault);
}
