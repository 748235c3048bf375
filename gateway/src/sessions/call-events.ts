// A tool call, before and after it runs.
import {
  ASK_FOR_TREES,
  toCallVerdict,
  toResultRequest,
  workflowToolNeedsTrees,
  type ReplyFields,
} from '@statewright/api';
import { needsTrees } from '@statewright/engine/internal';
import { HttpError } from '../errors.ts';
import { hasExpired } from '../runs/expiry.ts';
import { describeCall } from '../runs/heavy-work.ts';
import type { Services } from '../services.ts';
import { isHeavyStep } from '../workers/weight.ts';
import { applyAgentInput, applyTrees, type HookEventNamed } from './agent-input.ts';
import { introduceRun } from './hook-reply.ts';
import { adoptRun, hasCompletedTurn, startDefaultWorkflow } from './loading.ts';
import { joinNotices, type Notices } from './notices.ts';
import { ifGoverning, resolveActor, type SessionContext } from './sessions.ts';
import { encodeStamp } from './stamps.ts';
import { stopRunForPerson } from './stopping.ts';

type CallEvent = HookEventNamed<'call'>;

function getRequestedWorkflow({ tool, input }: CallEvent['call']): unknown {
  if (tool === 'statewright_start') return input.workflow;
  return tool === 'statewright_load_workflow' ? input.name : undefined;
}

/** The gateway's MCP server judges its own tools. Here they are only prepared for, and stamped with their session. */
async function handleOwnCall(
  services: Services,
  context: SessionContext,
  event: CallEvent,
): Promise<ReplyFields> {
  const { call, person, task } = event;
  const usesTrees = context.loaded && workflowToolNeedsTrees(context.loaded.record.run, call.tool);
  if (usesTrees && event.watches && !event.trees) return ASK_FOR_TREES;
  await applyTrees(services, context, event);
  if (person && call.tool === 'statewright_deactivate')
    await stopRunForPerson(services, context, 'Stopped with `/statewright stop`.');
  const workflow = getRequestedWorkflow(call);
  if (typeof workflow === 'string')
    services.sessions.expectLoad(workflow, { session: context.session, byPerson: person, task });
  return { stamp: encodeStamp('session', context.session.id, event.actor) };
}

export async function handleCall(
  services: Services,
  notices: Notices,
  context: SessionContext,
  event: CallEvent,
): Promise<ReplyFields> {
  if (event.own) return handleOwnCall(services, context, event);
  const again = hasCompletedTurn(context.loaded) || hasExpired(context.loaded) ? 'agent' : undefined;
  const started = await startDefaultWorkflow(services, context, again);
  if (started instanceof HttpError && context.key.workflow !== undefined)
    return { verdict: 'deny', reason: started.message };
  const { loaded } = context;
  if (!loaded || (!ifGoverning(loaded) && loaded.record.news.length === 0)) return {};

  const { id, call, trees } = event;
  const actor = resolveActor(context, event.actor);
  const introduction = started === true ? [introduceRun(loaded, actor)] : [];
  const request = await describeCall(services, loaded, event);
  // Finding out means judging the call, so a heavy one is simply taken to need them.
  const mayNeedTrees = () =>
    isHeavyStep(loaded.workflow, request) ||
    needsTrees(loaded.workflow, loaded.record.run, request.action, actor);
  if (event.watches && !trees && mayNeedTrees()) return { ...ASK_FOR_TREES, notes: introduction };

  const { run, outcome, notes } = await applyAgentInput(services, context, loaded, request, { call });
  return {
    ...toCallVerdict(run, outcome, id),
    notes: [...introduction, ...notes],
    notice: outcome.verdict === 'pending' ? notices.announceApproval(context) : undefined,
  };
}

export async function handleResult(
  services: Services,
  notices: Notices,
  context: SessionContext,
  event: HookEventNamed<'result'>,
): Promise<ReplyFields> {
  try {
    if (event.run_id !== undefined) await adoptRun(services, context, event.run_id);
  } catch (error) {
    if (!(error instanceof HttpError) || error.code.startsWith('store_')) throw error;
    return {
      notes: [`The loaded run is not tied to this session. ${error.message}`],
      notice: notices.announceApproval(context),
    };
  }
  const loaded = ifGoverning(context.loaded);
  if (!loaded) return { notice: notices.announceLeaving(context) };
  const request = toResultRequest(event);
  const { notes } = await applyAgentInput(services, context, loaded, request, { output: event.output });
  return {
    notes,
    notice: joinNotices(await services.sessions.takeNotice(context), notices.announceApproval(context)),
  };
}
