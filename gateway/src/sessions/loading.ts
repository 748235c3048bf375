// The ways in which a session gets a run: by loading a workflow, by default, or from the key's default session.
import {
  isFinished,
  listLastingPasses,
  listWeakenings,
  MAIN_ACTOR,
  type ContextData,
} from '@statewright/engine/internal';
import { conflict, HttpError, quoteText } from '../errors.ts';
import { findLatestRun, requireOwnRun, requirePinnedWorkflow } from '../runs/access.ts';
import type { StepOptions, LoadedRun } from '../runs/change.ts';
import { throwIfRefused, type SteppedRun } from '../runs/runs.ts';
import type { RunRecord } from '../runs/tables.ts';
import type { Services } from '../services.ts';
import {
  withAttachedRun,
  ifGoverning,
  deriveSessionId,
  resolveActor,
  type ExpectedLoad,
  type SessionContext,
} from './sessions.ts';
import { describeRun } from './notices.ts';
import { stopRunForPerson } from './stopping.ts';
import { MAX_WEAKENINGS } from '@statewright/engine/tree-facts';
import { findRepositoryWorkflow } from '../workflows/repository-files.ts';

export interface LoadRequest {
  name: string;
  actor: string;
  resume?: boolean;
  run_id?: string;
  branch?: string;
  inputs?: ContextData;
}

/** `leaving` is the session's locked run, which waits for a person to let it go. */
export type LoadResult = { loaded: LoadedRun; actor: string; resumed: boolean } | { leaving: SteppedRun };

/** The workflow that governs a session without being loaded: the key's pinned one, or else the repository's default. */
export const getDefaultWorkflow = ({ key, session }: SessionContext): string | undefined =>
  key.workflow ?? session.settings?.default ?? undefined;

/** Leaves the session's run, and returns its step when that needs approval. */
async function leaveCurrentRun(
  { runs, links }: Services,
  context: SessionContext,
  actor: string,
): Promise<SteppedRun | undefined> {
  const loaded = ifGoverning(context.loaded);
  if (!loaded || context.session.lent) return undefined;
  const stepped = throwIfRefused(await runs.apply(loaded.record.id, { type: 'deactivate', actor }));
  context.loaded = stepped;
  if (stepped.outcome.verdict === 'pending') return stepped;
  // It is stored when the session gets its next run.
  context.session = { ...context.session, notice: describeRun(links, stepped) };
  return undefined;
}

/** Attaches the session and stores the step in one transaction. */
async function attachRun(
  services: Services,
  context: SessionContext,
  applyStep: (extraWrites: StepOptions['extraWrites']) => Promise<SteppedRun>,
  actor?: string,
) {
  const toAttachedSession = (record: RunRecord) => ({ ...withAttachedRun(context.session, record), actor });
  const loaded = throwIfRefused(
    await applyStep((record) => [services.sessions.write(toAttachedSession(record))]),
  );
  Object.assign(context, { loaded, session: toAttachedSession(loaded.record) });
  return loaded;
}

/** The tests that the agent weakened in a run which did not complete. A fresh start must not make them the norm. */
function listLeftWeakenings(loaded: LoadedRun | undefined) {
  if (!loaded || loaded.record.run.status === 'completed') return undefined;
  const weakened = listWeakenings(loaded.workflow, loaded.record.run).map(({ version, ...one }) => one);
  return weakened.length > 0 ? weakened.slice(0, MAX_WEAKENINGS) : undefined;
}

/** Whether a run that lasts for one turn has completed. Whatever the agent does next belongs to a new one. */
export const hasCompletedTurn = (loaded: LoadedRun | undefined): boolean =>
  !!loaded?.workflow.meta.turn_end_event && loaded.record.run.status === 'completed';

async function prepareRun(
  services: Services,
  { key, session, loaded }: SessionContext,
  name: string,
  { session: requester, byPerson, task }: ExpectedLoad,
  inputs?: ContextData,
) {
  const { settings, settingsError, project = null } = requester;
  if (settingsError)
    throw conflict(`No run can start until the repository's settings can be read. ${settingsError}`);
  const isPinned = key.workflow !== undefined;
  // An agent may leave only a run that it loaded itself, in a session that nothing else would govern.
  const locked = isPinned || byPerson || !!settings?.default;
  const { host = null } = session;
  const ownFile =
    !isPinned && (await findRepositoryWorkflow(services, key.owner, settings?.workflow_files, name));
  return services.runs.prepareStart(
    ownFile || (await services.catalog.requireStartable(name, isPinned ? 'published' : 'any')),
    {
      origin: 'agent',
      key: key.id,
      owner: key.owner,
      hooked: host !== null,
      host,
      project,
      task: typeof inputs?.task === 'string' ? inputs.task.slice(0, 2000) : task || null,
    },
    {
      inputs,
      bindings: settings?.checks ?? undefined,
      projectChecks: settings?.project_checks,
      locked: locked || undefined,
      weakened: byPerson ? undefined : listLeftWeakenings(loaded),
      // A push in the next turn should not need the same tests on the same files again.
      evidence:
        loaded?.record.pin.name === name && hasCompletedTurn(loaded)
          ? listLastingPasses(loaded.record.run)
          : undefined,
    },
  );
}

/** The unfinished run that the request asks to continue, if any. */
async function findRequestedRun(
  services: Services,
  context: SessionContext,
  { name, resume, run_id, branch }: LoadRequest,
): Promise<LoadedRun | undefined> {
  const { key, session, loaded } = context;
  if (run_id !== undefined) {
    const named = requireOwnRun(key, await services.runs.find(run_id));
    const { pin, run } = named.record;
    if (pin.name !== name) throw conflict(`That run belongs to the workflow ${quoteText(pin.name)}.`);
    if (isFinished(run)) throw conflict(`That run is ${run.status}. Leave out run_id to start another.`);
    return named;
  }
  const isSame =
    loaded?.record.pin.name === name &&
    !isFinished(loaded.record.run) &&
    (!session.lent || branch !== undefined);
  if (isSame && (resume || ifGoverning(loaded))) return loaded;
  const paused = resume ? await findLatestRun(services, key, name, 'paused', session.project) : undefined;
  return paused && services.runs.read(paused.id);
}

async function rejoinRun(
  services: Services,
  context: SessionContext,
  found: LoadedRun,
  request: LoadRequest,
): Promise<LoadResult> {
  const { runs } = services;
  const { branch } = request;
  const { id } = found.record;
  const isAttached = context.loaded?.record.id === id;
  const leaving = isAttached ? undefined : await leaveCurrentRun(services, context, request.actor);
  if (leaving) return { leaving };

  const resumed = !ifGoverning(found) || (!isAttached && branch === undefined);
  const { host, project } = context.session;
  // Sessions that still have an unpaused run keep it, and their hooks go on checking it.
  const hooked = host !== undefined || (found.record.hooked && ifGoverning(found) !== undefined);
  const patch = { hooked, host: host ?? found.record.host, project: project ?? found.record.project };
  const loaded = resumed
    ? await attachRun(services, context, (extraWrites) =>
        runs.apply(id, { type: 'resume' }, { extraWrites, patch }),
      )
    : found;
  if (branch === undefined) return { loaded, actor: resolveActor(context, request.actor), resumed };

  // Another session's main agent must not be taken for the main agent of the run.
  const guest = isAttached || resumed ? context.session.actor : context.session.id;
  const actor = request.actor === MAIN_ACTOR ? (guest ?? MAIN_ACTOR) : request.actor;
  const claimed = await attachRun(
    services,
    context,
    (extraWrites) => runs.apply(id, { type: 'claim', branch, actor }, { extraWrites }),
    guest,
  );
  return { loaded: claimed, actor, resumed };
}

export async function loadRun(
  services: Services,
  context: SessionContext,
  request: LoadRequest,
): Promise<LoadResult> {
  const { name, inputs, actor, branch } = request;
  requirePinnedWorkflow(context.key, name);
  const expected = services.sessions.takeExpectedLoad(context, name);
  // Ending the default's run is no way round asking a person for another workflow: there is a new one to leave.
  const status = context.loaded?.record.run.status;
  if (
    !expected.byPerson &&
    name !== getDefaultWorkflow(context) &&
    (status === 'completed' || status === 'failed')
  )
    await startDefaultWorkflow(services, context, 'agent');
  const found = await findRequestedRun(services, context, request);
  if (found && expected.byPerson && expected.task) {
    const patch = { task: services.redact(expected.task) };
    context.loaded = await services.runs.apply(found.record.id, { type: 'prompt' }, { patch });
    return { loaded: context.loaded, actor, resumed: false };
  }
  if (found) return rejoinRun(services, context, found, request);
  if (branch !== undefined)
    throw conflict(
      `This session has no run of ${quoteText(name)} to take a branch of. Give that run's run_id too.`,
    );
  const begin = await prepareRun(services, context, name, expected, inputs);
  if (expected.byPerson) await stopRunForPerson(services, context, `Replaced with ${quoteText(name)}.`);
  const leaving = await leaveCurrentRun(services, context, actor);
  return leaving ? { leaving } : { loaded: await attachRun(services, context, begin), actor, resumed: false };
}

/**
 * Starts the default workflow in a session that has had no run. With `again`, also after one that has ended: for a
 * person's prompt, or for the agent's own request. Returns whether it did, or why it could not.
 */
export async function startDefaultWorkflow(
  services: Services,
  context: SessionContext,
  again?: 'person' | 'agent',
  task?: string,
): Promise<boolean | HttpError> {
  const { session, loaded } = context;
  const name = getDefaultWorkflow(context);
  const hasEnded = loaded && isFinished(loaded.record.run) && !ifGoverning(loaded);
  if (!name || (loaded && !(again && hasEnded))) return false;
  try {
    const begin = await prepareRun(services, context, name, { session, byPerson: again === 'person', task });
    await attachRun(services, context, begin);
    return true;
  } catch (error) {
    if (!(error instanceof HttpError) || error.code.startsWith('store_')) throw error;
    return new HttpError(
      409,
      'cannot_start',
      `The workflow ${quoteText(name)} could not start. ${error.message}`,
    );
  }
}

/** Marks the run as no longer belonging to the key's default session, so that its next load starts a new run. */
const handOverRun = ({ sessions }: Services, { key }: SessionContext, runId: string): Promise<void> =>
  sessions.withSession(key, deriveSessionId(key), async (defaultContext) => {
    if (defaultContext.session.run?.id === runId)
      await sessions.save(defaultContext, { ...defaultContext.session, lent: true });
  });

/**
 * Some hooks cannot add the `_session` stamp to a call, so their host's load lands in the key's default session.
 * The hook then reports the run's id, and this moves the run to the hook's own session.
 */
export async function adoptRun(services: Services, context: SessionContext, runId: string): Promise<void> {
  const { runs, sessions } = services;
  if (context.loaded?.record.id === runId) return;
  const found = requireOwnRun(context.key, await runs.find(runId));
  const { project, seq } = found.record;
  // Two repositories that load one workflow at the same moment cannot be told apart without a stamp.
  if (seq === 1 && project !== null && project !== context.session.project) {
    await handOverRun(services, context, runId);
    throw conflict(`It was started for ${project}, with that repository's checks. Load the workflow again.`);
  }
  if (await leaveCurrentRun(services, context, MAIN_ACTOR))
    throw conflict('This session stays in its locked run until a person lets it leave.');
  await handOverRun(services, context, runId);
  await sessions.save(context, withAttachedRun(context.session, found.record));
  context.loaded = found;
}
