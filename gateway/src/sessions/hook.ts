import { toActionRequest, toResultRequest, type HookEvent } from '@statewright/api';
import { formatBriefing, takeSnapshot } from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { linkToPendingApproval } from '../approvals/records.ts';
import { HttpError, quoteText } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { auditWrite } from '../people/audit.ts';
import type { StepOptions, LoadedRun } from '../runs/change.ts';
import type { StepRequest } from '../runs/runs.ts';
import type { Services } from '../services.ts';
import { introduceRun, buildHookReply, type ReplyFields } from './hook-reply.ts';
import { resolveActor, startDefaultWorkflow, adoptRun } from './loading.ts';
import { judgeProbe } from './probe.ts';
import {
  withAttachedRun,
  ifGoverning,
  deriveSessionId,
  type SessionContext,
  type Session,
} from './sessions.ts';
import { encodeStamp } from './stamps.ts';

type HookEventNamed<E extends HookEvent['event']> = Extract<HookEvent, { event: E }>;

/** The session as this event shows it. Only some events carry the settings. */
function updateSessionFromEvent(session: Session, event: HookEvent): Session {
  const { host, project = session.project, settings, settings_error: settingsError } = event;
  const hasSettings = settings || settingsError || event.event === 'start' || event.event === 'prompt';
  return { ...session, host, project, ...(hasSettings && { settings, settingsError }) };
}

function getRequestedWorkflow({ tool, input }: HookEventNamed<'call'>['call']): unknown {
  if (tool === 'statewright_start') return input.workflow;
  return tool === 'statewright_load_workflow' ? input.name : undefined;
}

export function createHookHandlers(services: Services) {
  const { runs, sessions, links, activity } = services;
  const announced = new LRUCache<string, true>({ max: 1000 });

  /** Applies an input from the agent, and collects the notes that it has not received yet. */
  function applyAgentInput(
    context: SessionContext,
    { record: { id } }: LoadedRun,
    request: StepRequest,
    options: StepOptions = {},
  ) {
    return runs.withRun(id, async (loaded) => {
      const { news, hooked, project } = loaded.record;
      const { host = null } = context.session;
      const patch =
        news.length > 0 || !hooked
          ? { news: [], hooked: true, host, project: project ?? context.session.project ?? null }
          : undefined;
      const actor = resolveActor(context, request.actor);
      const stepped = await runs.step(loaded, { ...request, actor }, { ...options, patch });
      const { outcome, record, workflow } = (context.loaded = stepped);
      const notes = [...news, ...('notes' in outcome ? outcome.notes : [])];
      const needsBriefing = request.type !== 'prompt' && (news.length > 0 || outcome.verdict === 'moved');
      return {
        outcome,
        notes: needsBriefing ? [...notes, formatBriefing(takeSnapshot(workflow, record.run, actor))] : notes,
      };
    });
  }

  /** Tells the person of the pending approval: once, unless `again`. */
  function approvalNotice({ loaded }: SessionContext, again = false): string | undefined {
    const link = loaded && linkToPendingApproval(links, loaded);
    if (!link || (announced.has(link) && !again)) return undefined;
    announced.set(link, true);
    return `Statewright needs a decision: ${loaded.record.run.pending?.message} ${link}`;
  }

  /** Starts the default workflow if the session needs one, and describes the session's run to the agent. */
  async function briefSession(
    context: SessionContext,
    { actor }: HookEvent,
    again: boolean,
    notes: string[] = [],
  ): Promise<ReplyFields> {
    const started = await startDefaultWorkflow(services, context, again);
    if (started instanceof HttpError) return { notes: [...notes, started.message], notice: started.message };
    const loaded = ifGoverning(context.loaded);
    if (!loaded) return { notes, notice: context.session.settingsError };
    const notice = started
      ? `Statewright started ${quoteText(loaded.record.pin.name)}: ${links.run(loaded.record.id)}`
      : approvalNotice(context, true);
    return { notes: [...notes, introduceRun(loaded, resolveActor(context, actor))], notice };
  }

  async function handleStart(
    context: SessionContext,
    event: HookEventNamed<'start'>,
    previousRun?: LoadedRun,
  ): Promise<ReplyFields> {
    const stamp = encodeStamp('session', context.session.id, event.actor);
    if (!previousRun || ifGoverning(context.loaded))
      return { ...(await briefSession(context, event, false)), stamp };
    await sessions.save(context, withAttachedRun(context.session, previousRun.record));
    context.loaded = previousRun;
    const carried = `The Statewright run of ${quoteText(previousRun.record.pin.name)} carries over from the previous conversation.`;
    return { ...(await briefSession(context, event, false, [carried])), notice: carried, stamp };
  }

  async function handlePrompt(
    context: SessionContext,
    event: HookEventNamed<'prompt'>,
  ): Promise<ReplyFields> {
    if (!event.person) return {};
    const wasHeld = context.loaded?.record.run.held;
    const told =
      context.loaded &&
      (await applyAgentInput(context, context.loaded, { type: 'prompt', actor: event.actor }));
    const lifted = wasHeld
      ? ['The failed Statewright run no longer holds this session: its rules are off.']
      : [];
    return briefSession(context, event, true, [...(told?.notes ?? []), ...lifted]);
  }

  async function handleCall(context: SessionContext, event: HookEventNamed<'call'>): Promise<ReplyFields> {
    if (event.own) {
      const workflow = getRequestedWorkflow(event.call);
      if (typeof workflow === 'string') sessions.expectLoad(context.session, workflow);
      return { stamp: encodeStamp('session', context.session.id, event.actor) };
    }
    const started = await startDefaultWorkflow(services, context);
    if (started instanceof HttpError && context.key.workflow !== undefined)
      return { verdict: 'deny', reason: started.message };
    const { loaded } = context;
    if (!loaded || (!ifGoverning(loaded) && loaded.record.news.length === 0)) return {};
    const { outcome, notes } = await applyAgentInput(context, loaded, toActionRequest(event), {
      call: event.call,
    });
    if (started === true) notes.unshift(introduceRun(loaded, resolveActor(context, event.actor)));
    if (outcome.verdict === 'allow') return { notes, env: outcome.env };
    const reason = 'reason' in outcome ? outcome.reason : 'The call could not be judged.';
    if (outcome.verdict !== 'pending') return { verdict: 'deny', reason, notes };
    return {
      verdict: 'pending',
      reason: `${reason} statewright_await_approval waits for the decision.`,
      notes,
      notice: approvalNotice(context),
    };
  }

  async function handleResult(
    context: SessionContext,
    event: HookEventNamed<'result'>,
  ): Promise<ReplyFields> {
    try {
      if (event.run_id !== undefined) await adoptRun(services, context, event.run_id);
    } catch (error) {
      if (!(error instanceof HttpError) || error.code.startsWith('store_')) throw error;
      return {
        notes: [`The loaded run is not tied to this session. ${error.message}`],
        notice: approvalNotice(context),
      };
    }
    const loaded = ifGoverning(context.loaded);
    if (!loaded) return {};
    const { notes } = await applyAgentInput(context, loaded, toResultRequest(event), {
      output: event.output,
    });
    return { notes, notice: approvalNotice(context) };
  }

  async function handleRelease(
    context: SessionContext,
    { run_id }: HookEventNamed<'release'>,
  ): Promise<ReplyFields> {
    const { key } = context;
    const loaded = ifGoverning(context.loaded);
    if (!loaded || (run_id !== undefined && run_id !== loaded.record.id)) return {};
    const { id, pin } = loaded.record;
    // A pinned key's session is never free: with no run, its next call starts one.
    const detachSession = () =>
      key.workflow === undefined ? [] : [sessions.write({ ...context.session, run: undefined })];
    const extraWrites = () => [
      auditWrite(key.owner, 'run.released', id, { workflow: pin.name, key: key.name }),
      ...detachSession(),
    ];
    context.loaded = await runs.apply(
      id,
      { type: 'stop', by: key.owner.name, reason: 'Released with `statewright release`.' },
      { extraWrites },
    );
    return {};
  }

  async function handleEvent(
    context: SessionContext,
    event: Exclude<HookEvent, HookEventNamed<'probe'>>,
    previousRun?: LoadedRun,
  ): Promise<ReplyFields> {
    if (event.event === 'status' || event.event === 'tree') return {};
    const session = updateSessionFromEvent(context.session, event);
    if (JSON.stringify(session) !== JSON.stringify(context.session)) await sessions.save(context, session);
    switch (event.event) {
      case 'start':
        return handleStart(context, event, previousRun);
      case 'prompt':
        return handlePrompt(context, event);
      case 'call':
        return handleCall(context, event);
      case 'result':
        return handleResult(context, event);
      case 'stop':
        return { notice: approvalNotice(context, true) };
      case 'release':
        return handleRelease(context, event);
    }
  }

  return {
    'POST /api/hook': async ({ principal: key, body: event }) => {
      if (event.event === 'probe') return judgeProbe(event);
      if (event.event !== 'status') activity.recordUse(key.id, event.host);
      const previous = event.event === 'start' ? event.previous : undefined;
      const previousRun =
        previous === undefined
          ? undefined
          : await sessions.withSession(key, deriveSessionId(key, previous), ({ loaded }) =>
              ifGoverning(loaded),
            );
      return sessions.withSession(key, deriveSessionId(key, event.session), async (context) =>
        buildHookReply(links, context, event, await handleEvent(context, event, previousRun)),
      );
    },
  } satisfies Partial<Handlers>;
}
