// The start of a conversation, a person's prompt, and the end of the agent's turn.
import { toSendBack, toTurnEndRequest, type HookEvent, type ReplyFields } from '@statewright/api';
import { hasEndedQuietly } from '@statewright/engine/internal';
import { HttpError, quoteText } from '../errors.ts';
import type { LoadedRun } from '../runs/change.ts';
import type { Services } from '../services.ts';
import { applyAgentInput, type HookEventNamed } from './agent-input.ts';
import { introduceRun } from './hook-reply.ts';
import { getDefaultWorkflow, hasCompletedTurn, startDefaultWorkflow } from './loading.ts';
import { describeRun, joinNotices, warnOfOldClient, type Notices } from './notices.ts';
import {
  ifGoverning,
  resolveActor,
  withAttachedRun,
  withRunReported,
  type SessionContext,
} from './sessions.ts';
import { encodeStamp } from './stamps.ts';

/** Starts the default workflow where that is due, and says where the session stands. */
async function briefSession(
  services: Services,
  notices: Notices,
  context: SessionContext,
  event: HookEvent,
  notes: string[] = [],
): Promise<ReplyFields> {
  const prompt = event.event === 'prompt' ? event : undefined;
  const followsTurn = hasCompletedTurn(context.loaded);
  const started = await startDefaultWorkflow(services, context, prompt && 'person', prompt?.task);
  if (started instanceof HttpError) return { notes: [...notes, started.message], notice: started.message };
  const loaded = ifGoverning(context.loaded);
  if (!loaded) return { notes, notice: context.session.settingsError };
  const notice =
    started && !followsTurn
      ? `Statewright started ${quoteText(loaded.record.pin.name)}: ${services.links.run(loaded.record.id)}`
      : notices.announceApproval(context, true);
  return {
    notes: [...notes, introduceRun(loaded, resolveActor(context, event.actor))],
    notice: joinNotices(notice, warnOfOldClient(loaded, event)),
  };
}

export async function handleStart(
  services: Services,
  notices: Notices,
  context: SessionContext,
  event: HookEventNamed<'start'>,
  previousRun?: LoadedRun,
): Promise<ReplyFields> {
  const stamp = encodeStamp('session', context.session.id, event.actor);
  if (!previousRun || ifGoverning(context.loaded))
    return { ...(await briefSession(services, notices, context, event)), stamp };
  await services.sessions.save(context, withAttachedRun(context.session, previousRun.record));
  context.loaded = previousRun;
  const carried = `The Statewright run of ${quoteText(previousRun.record.pin.name)} carries over from the previous conversation.`;
  return { ...(await briefSession(services, notices, context, event, [carried])), notice: carried, stamp };
}

export async function handlePrompt(
  services: Services,
  notices: Notices,
  context: SessionContext,
  event: HookEventNamed<'prompt'>,
): Promise<ReplyFields> {
  if (!event.person) return {};
  const { loaded } = context;
  if (!loaded) return briefSession(services, notices, context, event);

  const { actor, trees, task } = event;
  const { record } = loaded;
  // A default run starts with the session, before the person has said what it is for.
  const isTask =
    task &&
    record.task === null &&
    record.run.status === 'active' &&
    record.pin.name === getDefaultWorkflow(context);
  const options = isTask ? { patch: { task: services.redact(task) } } : {};
  const { notes } = await applyAgentInput(
    services,
    context,
    loaded,
    { type: 'prompt', actor, trees },
    options,
  );
  if (record.run.held)
    notes.push('The failed Statewright run no longer holds this session: its rules are off.');
  return briefSession(services, notices, context, event, notes);
}

export async function handleStop(
  services: Services,
  notices: Notices,
  context: SessionContext,
  event: HookEventNamed<'stop'>,
): Promise<ReplyFields> {
  const { runs, sessions, links } = services;
  if (!context.loaded || context.session.run?.reported) return {};
  const request = toTurnEndRequest({ ...event, actor: resolveActor(context, event.actor) });
  const stepped = (context.loaded = await runs.apply(context.loaded.record.id, request));
  const sendBack = toSendBack(stepped.outcome);
  if (sendBack) return sendBack;

  const earlier = await sessions.takeNotice(context);
  if (!ifGoverning(stepped)) await sessions.save(context, withRunReported(context.session));
  if (hasEndedQuietly(stepped.workflow, stepped.record.run)) return { notice: earlier };
  const standing = stepped.record.run.pending
    ? notices.announceApproval(context, true)
    : describeRun(links, stepped, event.trees);
  return { notice: joinNotices(earlier, standing) };
}
