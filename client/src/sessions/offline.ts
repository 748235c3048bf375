import type { Call, Facts } from '@statewright/engine/internal';
import { isSecret } from '@statewright/engine/targets';
import { findTool } from '@statewright/engine/tools';
import { errorMessage } from '../json.ts';
import { isBadRequest } from './gateway.ts';

/** Whether a governed session may make this call with no gateway to ask. */
export function passesOffline({ tool }: Call, facts: Facts): boolean {
  const paths = Object.values(facts.files ?? {}).map(({ real }) => real);
  const reached = paths.length === 0 && tool === 'Grep' ? [facts.cwd] : paths;
  const kind = findTool(tool)?.kind;
  return (
    (kind === 'read' || kind === 'bookkeeping') &&
    !reached.some((path) => isSecret(facts, path, tool === 'Grep'))
  );
}

export function offlineRefusal(fault: unknown, root: string): string {
  if (isBadRequest(fault))
    return `Statewright could not judge this call, so it is refused. ${errorMessage(fault)}`;
  return (
    `${errorMessage(fault)} A workflow governs this session, so only read tools work until the gateway answers again. ` +
    `Tell the user. To go on without the workflow, they can run "statewright release" in ${root}.`
  );
}
