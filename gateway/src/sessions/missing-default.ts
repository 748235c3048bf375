// A repository whose default workflow cannot start meant its sessions to be governed, so they may only read.
import type { ReplyFields } from '@statewright/api';
import { findTool } from '@statewright/engine/tools';
import { HttpError } from '../errors.ts';
import type { Services } from '../services.ts';
import type { HookEventNamed } from './agent-input.ts';
import { startDefaultWorkflow } from './loading.ts';
import { judgeProbe } from './probe.ts';
import { lacksDefaultRun, type SessionContext } from './sessions.ts';

export async function refuseWithoutDefault(
  services: Services,
  context: SessionContext,
  event: HookEventNamed<'call'>,
): Promise<ReplyFields | undefined> {
  if (event.own || !lacksDefaultRun(context)) return undefined;
  const isEdit = findTool(event.call.tool)?.kind === 'edit';
  if (!isEdit && judgeProbe(event).verdict === 'allow') return undefined;
  const started = await startDefaultWorkflow(services, context);
  const why = started instanceof HttpError ? started.message : 'The default workflow has only just started.';
  return {
    verdict: 'deny',
    reason: `${why} Until it starts you can only read. Tell the user: they can mend that, start another workflow, or run "statewright release".`,
  };
}
