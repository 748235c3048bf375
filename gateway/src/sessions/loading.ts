// How a session comes by its run.
import { isFinished, MAIN_ACTOR, type ContextData } from '@statewright/engine/internal';
import { conflict, Problem, quoted } from '../errors.ts';
import { latestRun, requireOwn, requirePin } from '../runs/access.ts';
import type { Circumstances, Held } from '../runs/change.ts';
import { requireTaken, type Stepped } from '../runs/runs.ts';
import type { RunRecord } from '../runs/tables.ts';
import type { Services } from '../services.ts';
import { attached, governing, sessionId, type Seat } from './sessions.ts';

export interface LoadRequest {
  name: string;
  actor: string;
  resume?: boolean;
  run_id?: string;
  branch?: string;
  inputs?: ContextData;
}

/** `leaving` is the session's locked run, which waits for a person to let it go. */
export type Loaded = { held: Held; actor: string; resumed: boolean } | { leaving: Stepped };

export const actorIn = ({ session }: Seat, actor = MAIN_ACTOR): string =>
  actor === MAIN_ACTOR ? (session.actor ?? MAIN_ACTOR) : actor;

/** Leaves the session's run, and returns its step when that needs approval. */
async function leave({ runs }: Services, seat: Seat, actor: string): Promise<Stepped | undefined> {
  const held = governing(seat.held);
  if (!held || seat.session.lent) return undefined;
  const stepped = requireTaken(await runs.apply(held.record.id, { type: 'deactivate', actor }));
  seat.held = stepped;
  return stepped.outcome.verdict === 'pending' ? stepped : undefined;
}

/** Seats the session at a run in the same batch as that run's step. */
async function sit(
  services: Services,
  seat: Seat,
  take: (also: Circumstances['also']) => Promise<Stepped>,
  actor?: string,
) {
  const seated = (record: RunRecord) => ({ ...attached(seat.session, record), actor });
  const held = requireTaken(await take((record) => [services.sessions.write(seated(record))]));
  Object.assign(seat, { held, session: seated(held.record) });
  return held;
}

/** `loader` is the session whose repository the run is for. */
async function prepare(
  { catalog, runs }: Services,
  { key, session }: Seat,
  name: string,
  inputs?: ContextData,
  loader = session,
) {
  const { settings, settingsError, project = null } = loader;
  if (settingsError)
    throw conflict(`No run can start until the repository's settings can be read. ${settingsError}`);
  const locked = key.workflow !== undefined;
  const { host = null } = session;
  return runs.prepare(
    await catalog.startable(name, locked ? 'published' : 'any'),
    {
      origin: 'agent',
      key: key.id,
      owner: key.owner,
      hooked: host !== null,
      host,
      project,
      task: typeof inputs?.task === 'string' ? inputs.task.slice(0, 2000) : null,
    },
    { inputs, bindings: settings?.checks ?? undefined, locked: locked || undefined },
  );
}

/** The unfinished run that a request means, if it means one. */
async function existing(
  services: Services,
  seat: Seat,
  { name, resume, run_id, branch }: LoadRequest,
): Promise<Held | undefined> {
  const { key, session, held } = seat;
  if (run_id !== undefined) {
    const named = requireOwn(key, await services.runs.find(run_id));
    const { pin, run } = named.record;
    if (pin.name !== name) throw conflict(`That run belongs to the workflow ${quoted(pin.name)}.`);
    if (isFinished(run)) throw conflict(`That run is ${run.status}. Leave out run_id to start another.`);
    return named;
  }
  const isSame =
    held?.record.pin.name === name && !isFinished(held.record.run) && (!session.lent || branch !== undefined);
  if (isSame && (resume || governing(held))) return held;
  const paused = resume ? await latestRun(services, key, name, 'paused', session.project) : undefined;
  return paused && services.runs.read(paused.id);
}

async function rejoin(services: Services, seat: Seat, found: Held, request: LoadRequest): Promise<Loaded> {
  const { runs } = services;
  const { branch } = request;
  const { id } = found.record;
  const isSeated = seat.held?.record.id === id;
  const leaving = isSeated ? undefined : await leave(services, seat, request.actor);
  if (leaving) return { leaving };

  const resumed = !governing(found) || (!isSeated && branch === undefined);
  const { host, project } = seat.session;
  // Sessions that still have an unpaused run keep it, and their hooks go on checking it.
  const hooked = host !== undefined || (found.record.hooked && governing(found) !== undefined);
  const patch = { hooked, host: host ?? found.record.host, project: project ?? found.record.project };
  const held = resumed
    ? await sit(services, seat, (also) => runs.apply(id, { type: 'resume' }, { also, patch }))
    : found;
  if (branch === undefined) return { held, actor: actorIn(seat, request.actor), resumed };

  // Another session's main agent must not be taken for the main agent of the run.
  const guest = isSeated || resumed ? seat.session.actor : seat.session.id;
  const actor = request.actor === MAIN_ACTOR ? (guest ?? MAIN_ACTOR) : request.actor;
  const claimed = await sit(
    services,
    seat,
    (also) => runs.apply(id, { type: 'claim', branch, actor }, { also }),
    guest,
  );
  return { held: claimed, actor, resumed };
}

export async function load(services: Services, seat: Seat, request: LoadRequest): Promise<Loaded> {
  const { name, inputs, actor, branch } = request;
  requirePin(seat.key, name);
  const loader = services.sessions.takeLoader(seat, name);
  const found = await existing(services, seat, request);
  if (found) return rejoin(services, seat, found, request);
  if (branch !== undefined)
    throw conflict(
      `This session has no run of ${quoted(name)} to take a branch of. Give that run's run_id too.`,
    );
  const begin = await prepare(services, seat, name, inputs, loader);
  const leaving = await leave(services, seat, actor);
  return leaving ? { leaving } : { held: await sit(services, seat, begin), actor, resumed: false };
}

/**
 * Starts the key's pinned workflow, or else the repository's default, in a session that has had no run.
 * With `again`, also after one that has ended. Returns whether it did, or why it could not.
 */
export async function startDefault(
  services: Services,
  seat: Seat,
  again = false,
): Promise<boolean | Problem> {
  const { key, session, held } = seat;
  const name = key.workflow ?? session.settings?.default;
  const hasEnded = held && isFinished(held.record.run) && !governing(held);
  if (!name || (held && !(again && hasEnded))) return false;
  try {
    await sit(services, seat, await prepare(services, seat, name));
    return true;
  } catch (error) {
    if (!(error instanceof Problem) || error.code.startsWith('store_')) throw error;
    return new Problem(409, 'cannot_start', `The workflow ${quoted(name)} could not start. ${error.message}`);
  }
}

/** The key's default session gives this run up, so that its next load starts another. */
const lend = ({ sessions }: Services, { key }: Seat, runId: string): Promise<void> =>
  sessions.with(key, sessionId(key), async (lender) => {
    if (lender.session.run?.id === runId) await sessions.save(lender, { ...lender.session, lent: true });
  });

/** For a hook that cannot stamp: the run that its host loaded in the key's default session becomes this one's. */
export async function tie(services: Services, seat: Seat, runId: string): Promise<void> {
  const { runs, sessions } = services;
  if (seat.held?.record.id === runId) return;
  const found = requireOwn(seat.key, await runs.find(runId));
  const { project, seq } = found.record;
  // Two repositories that load one workflow at the same moment cannot be told apart without a stamp.
  if (seq === 1 && project !== null && project !== seat.session.project) {
    await lend(services, seat, runId);
    throw conflict(`It was started for ${project}, with that repository's checks. Load the workflow again.`);
  }
  if (await leave(services, seat, MAIN_ACTOR))
    throw conflict('This session stays in its locked run until a person lets it leave.');
  await lend(services, seat, runId);
  await sessions.save(seat, attached(seat.session, found.record));
  seat.held = found;
}
