import type { HookEvent } from '@statewright/api';
import { formatBriefing, takeSnapshot } from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { linkToPending } from '../approvals/records.ts';
import { Problem, quoted } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { audit } from '../people/audit.ts';
import type { Circumstances, Held } from '../runs/change.ts';
import { actionRequest, resultRequest } from '../runs/inputs.ts';
import type { Request } from '../runs/runs.ts';
import type { Services } from '../services.ts';
import { introduction, replyTo, type Said } from './hook-reply.ts';
import { actorIn, startDefault, tie } from './loading.ts';
import { probe } from './probe.ts';
import { attached, governing, sessionId, type Seat, type Session } from './sessions.ts';
import { writeStamp } from './stamps.ts';

type Event<E extends HookEvent['event']> = Extract<HookEvent, { event: E }>;

/** The session as this event shows it. Only some events carry the settings. */
function described(session: Session, event: HookEvent): Session {
  const { host, project = session.project, settings, settings_error: settingsError } = event;
  const hasSettings = settings || settingsError || event.event === 'start' || event.event === 'prompt';
  return { ...session, host, project, ...(hasSettings && { settings, settingsError }) };
}

function workflowAskedFor({ tool, input }: Event<'call'>['call']): unknown {
  if (tool === 'statewright_start') return input.workflow;
  return tool === 'statewright_load_workflow' ? input.name : undefined;
}

export function hookHandlers(services: Services) {
  const { runs, sessions, links, activity } = services;
  const announced = new LRUCache<string, true>({ max: 1000 });

  /** Takes a step for the agent, and gathers what it has not been told yet. */
  function take(seat: Seat, { record: { id } }: Held, request: Request, circumstances: Circumstances = {}) {
    return runs.with(id, async (held) => {
      const { news, hooked, project } = held.record;
      const { host = null } = seat.session;
      const patch =
        news.length > 0 || !hooked
          ? { news: [], hooked: true, host, project: project ?? seat.session.project ?? null }
          : undefined;
      const actor = actorIn(seat, request.actor);
      const stepped = await runs.step(held, { ...request, actor }, { ...circumstances, patch });
      const { outcome, record, workflow } = (seat.held = stepped);
      const notes = [...news, ...('notes' in outcome ? outcome.notes : [])];
      const needsBriefing = request.type !== 'prompt' && (news.length > 0 || outcome.verdict === 'moved');
      return {
        outcome,
        notes: needsBriefing ? [...notes, formatBriefing(takeSnapshot(workflow, record.run, actor))] : notes,
      };
    });
  }

  /** Tells the person of the pending approval: once, unless `again`. */
  function approvalNotice({ held }: Seat, again = false): string | undefined {
    const link = held && linkToPending(links, held);
    if (!link || (announced.has(link) && !again)) return undefined;
    announced.set(link, true);
    return `Statewright needs a decision: ${held.record.run.pending?.message} ${link}`;
  }

  /** Starts the default workflow where that is due, and says where the session stands. */
  async function standing(
    seat: Seat,
    { actor }: HookEvent,
    again: boolean,
    notes: string[] = [],
  ): Promise<Said> {
    const started = await startDefault(services, seat, again);
    if (started instanceof Problem) return { notes: [...notes, started.message], notice: started.message };
    const held = governing(seat.held);
    if (!held) return { notes, notice: seat.session.settingsError };
    const notice = started
      ? `Statewright started ${quoted(held.record.pin.name)}: ${links.run(held.record.id)}`
      : approvalNotice(seat, true);
    return { notes: [...notes, introduction(held, actorIn(seat, actor))], notice };
  }

  async function start(seat: Seat, event: Event<'start'>, before?: Held): Promise<Said> {
    const stamp = writeStamp('session', seat.session.id, event.actor);
    if (!before || governing(seat.held)) return { ...(await standing(seat, event, false)), stamp };
    await sessions.save(seat, attached(seat.session, before.record));
    seat.held = before;
    const carried = `The Statewright run of ${quoted(before.record.pin.name)} carries over from the previous conversation.`;
    return { ...(await standing(seat, event, false, [carried])), notice: carried, stamp };
  }

  async function prompt(seat: Seat, event: Event<'prompt'>): Promise<Said> {
    if (!event.person) return {};
    const wasHeld = seat.held?.record.run.held;
    const told = seat.held && (await take(seat, seat.held, { type: 'prompt', actor: event.actor }));
    const lifted = wasHeld
      ? ['The failed Statewright run no longer holds this session: its rules are off.']
      : [];
    return standing(seat, event, true, [...(told?.notes ?? []), ...lifted]);
  }

  async function call(seat: Seat, event: Event<'call'>): Promise<Said> {
    if (event.own) {
      const workflow = workflowAskedFor(event.call);
      if (typeof workflow === 'string') sessions.expectLoad(seat.session, workflow);
      return { stamp: writeStamp('session', seat.session.id, event.actor) };
    }
    const started = await startDefault(services, seat);
    if (started instanceof Problem && seat.key.workflow !== undefined)
      return { verdict: 'deny', reason: started.message };
    const { held } = seat;
    if (!held || (!governing(held) && held.record.news.length === 0)) return {};
    const { outcome, notes } = await take(seat, held, actionRequest(event), { call: event.call });
    if (started === true) notes.unshift(introduction(held, actorIn(seat, event.actor)));
    if (outcome.verdict === 'allow') return { notes, env: outcome.env };
    const reason = 'reason' in outcome ? outcome.reason : 'The call could not be judged.';
    if (outcome.verdict !== 'pending') return { verdict: 'deny', reason, notes };
    return {
      verdict: 'pending',
      reason: `${reason} statewright_await_approval waits for the decision.`,
      notes,
      notice: approvalNotice(seat),
    };
  }

  async function result(seat: Seat, event: Event<'result'>): Promise<Said> {
    try {
      if (event.run_id !== undefined) await tie(services, seat, event.run_id);
    } catch (error) {
      if (!(error instanceof Problem) || error.code.startsWith('store_')) throw error;
      return {
        notes: [`The loaded run is not tied to this session. ${error.message}`],
        notice: approvalNotice(seat),
      };
    }
    const held = governing(seat.held);
    if (!held) return {};
    const { notes } = await take(seat, held, resultRequest(event), { output: event.output });
    return { notes, notice: approvalNotice(seat) };
  }

  async function release(seat: Seat, { run_id }: Event<'release'>): Promise<Said> {
    const { key } = seat;
    const held = governing(seat.held);
    if (!held || (run_id !== undefined && run_id !== held.record.id)) return {};
    const { id, pin } = held.record;
    // A pinned key's session is never free: with no run, its next call starts one.
    const unseated = () =>
      key.workflow === undefined ? [] : [sessions.write({ ...seat.session, run: undefined })];
    const also = () => [
      audit(key.owner, 'run.released', id, { workflow: pin.name, key: key.name }),
      ...unseated(),
    ];
    seat.held = await runs.apply(
      id,
      { type: 'stop', by: key.owner.name, reason: 'Released with `statewright release`.' },
      { also },
    );
    return {};
  }

  async function respond(
    seat: Seat,
    event: Exclude<HookEvent, Event<'probe'>>,
    before?: Held,
  ): Promise<Said> {
    if (event.event === 'status' || event.event === 'tree') return {};
    const session = described(seat.session, event);
    if (JSON.stringify(session) !== JSON.stringify(seat.session)) await sessions.save(seat, session);
    switch (event.event) {
      case 'start':
        return start(seat, event, before);
      case 'prompt':
        return prompt(seat, event);
      case 'call':
        return call(seat, event);
      case 'result':
        return result(seat, event);
      case 'stop':
        return { notice: approvalNotice(seat, true) };
      case 'release':
        return release(seat, event);
    }
  }

  return {
    'POST /api/hook': async ({ principal: key, body: event }) => {
      if (event.event === 'probe') return probe(event);
      if (event.event !== 'status') activity.note(key.id, event.host);
      const previous = event.event === 'start' ? event.previous : undefined;
      const before =
        previous === undefined
          ? undefined
          : await sessions.with(key, sessionId(key, previous), ({ held }) => governing(held));
      return sessions.with(key, sessionId(key, event.session), async (seat) =>
        replyTo(links, seat, event, await respond(seat, event, before)),
      );
    },
  } satisfies Partial<Handlers>;
}
