import {
  toResultRequest,
  type AttachedRun,
  type RunnerRunState,
  type RunnerJob,
  type RunnerInput,
  type RunnerStart,
} from '@statewright/api';
import { isFinished, MAIN_ACTOR } from '@statewright/engine/internal';
import { readLatestApproval } from '../approvals/records.ts';
import { badRequest, conflict, forbidden, notFound, quoteText } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Principal } from '../people/credentials.ts';
import { findLatestRun, requireOwnRun, requirePinnedWorkflow } from '../runs/access.ts';
import type { LoadedRun } from '../runs/change.ts';
import { sendRunFile, prepareFile } from '../runs/files.ts';
import { describeCall, requestRunReport } from '../runs/heavy-work.ts';
import { throwIfRefused, type SteppedRun } from '../runs/runs.ts';
import { fileTable } from '../runs/tables.ts';
import type { Services } from '../services.ts';
import { encodeStamp } from '../sessions/stamps.ts';
import { singlePage } from '../store/index.ts';
import { LEASE_SECONDS, type RunnerInfo } from './registry.ts';

const HOST = 'sw-agent';
const MAX_FILES = 100;

export function createRunnerHandlers(services: Services) {
  const { store, runs, catalog, links, runners, jobs, handoffs } = services;

  const toRunState = async ({ record }: LoadedRun): Promise<RunnerRunState> => ({
    run_id: record.id,
    seq: record.seq,
    run: record.run,
    approval: await readLatestApproval(services, record),
  });

  const toAttachedRun = async (loaded: LoadedRun, actor = MAIN_ACTOR): Promise<AttachedRun> => ({
    ...(await toRunState(loaded)),
    ...(await catalog.readDefinitions(loaded.record.pin)),
    workflow: loaded.record.pin.name,
    stamp: encodeStamp('run', loaded.record.id, actor),
    url: links.run(loaded.record.id),
  });

  const withOwnRun = <T>(
    key: Principal,
    id: string,
    work: (loaded: LoadedRun) => T | Promise<T>,
  ): Promise<T> => runs.withRun(id, (loaded) => work(requireOwnRun(key, loaded)));

  async function findUnfinishedRunId(
    key: Principal,
    { workflow, project }: RunnerStart,
  ): Promise<string | undefined> {
    const statuses = ['paused', 'waiting', 'active'] as const;
    const found = await Promise.all(
      statuses.map((status) => findLatestRun(services, key, workflow, status, project)),
    );
    const ids = found.flatMap((record) =>
      record && (record.host === HOST || record.run.status === 'paused') ? record.id : [],
    );
    return ids.sort().at(-1);
  }

  async function startRun(key: Principal, request: RunnerStart): Promise<LoadedRun> {
    const { workflow, project, task = null, inputs, state, settings } = request;
    const locked = key.workflow !== undefined;
    requirePinnedWorkflow(key, workflow);
    const earlier = request.run_id ?? (request.resume ? await findUnfinishedRunId(key, request) : undefined);
    if (earlier) {
      return withOwnRun(key, earlier, async (loaded) => {
        const { pin, run } = loaded.record;
        if (pin.name !== workflow) throw conflict(`That run belongs to the workflow ${quoteText(pin.name)}.`);
        if (run.draft)
          throw conflict('A draft cannot use the runner. A person must publish the workflow first.');
        // An approval may have ended it while no runner was there to hear.
        if (isFinished(run)) return loaded;
        return throwIfRefused(
          await runs.step(loaded, { type: 'resume' }, { patch: { host: HOST, hooked: true } }),
        );
      });
    }
    if (locked && state !== undefined)
      throw forbidden('A pinned key must start its workflow at the beginning.');
    return runs.prepareStart(
      await catalog.requireStartable(workflow, 'published'),
      { origin: 'agent', key: key.id, owner: key.owner, hooked: true, host: HOST, project, task },
      {
        inputs: task ? { task, ...inputs } : inputs,
        state,
        bindings: settings?.checks ?? undefined,
        projectChecks: settings?.project_checks,
        locked: locked || undefined,
      },
    )();
  }

  async function applyRunnerInput(loaded: LoadedRun, input: RunnerInput): Promise<SteppedRun> {
    if (input.type === 'call')
      return runs.step(loaded, await describeCall(services, loaded, input), { call: input.call });
    if (input.type === 'result') return runs.step(loaded, toResultRequest(input), { output: input.output });
    const isHandoff = loaded.record.origin === 'agent' && loaded.record.host !== HOST;
    if (isHandoff && ['fail', 'suspend', 'answer'].includes(input.type)) {
      throw forbidden(
        "This run belongs to an agent's session. Finish the job instead, and that agent goes on.",
      );
    }
    return runs.step(loaded, input);
  }

  async function waitForJob(
    key: Principal,
    offer: RunnerInfo,
    seconds: number,
    signal: AbortSignal,
  ): Promise<RunnerJob | null> {
    const lease_seconds = LEASE_SECONDS;
    if (key.role === 'runner') {
      const loaded = await jobs.take(key, offer, seconds, signal);
      if (!loaded?.record.job) return null;
      const { job, task, model, files } = loaded.record;
      return {
        ...(await toAttachedRun(loaded)),
        job_id: job.id,
        kind: 'run',
        actor: MAIN_ACTOR,
        task,
        model,
        workdir: null,
        files,
        lease_seconds,
      };
    }
    const handoff = await handoffs.take(key, offer, seconds, signal);
    if (!handoff) return null;
    const { id, runAtStart, actor, task, model, workdir } = handoff;
    return {
      ...(await toAttachedRun(await runs.read(runAtStart.id), actor)),
      job_id: id,
      kind: 'handoff',
      actor,
      task,
      model,
      workdir,
      files: [],
      lease_seconds,
    };
  }

  return {
    'GET /api/runners': () => singlePage(runners.list()),

    'POST /api/runner/runs': async ({ principal, body }) => toAttachedRun(await startRun(principal, body)),

    'GET /api/runner/runs/:id': async ({ principal, params, query, signal }) => {
      requireOwnRun(principal, await runs.find(params.id));
      return toRunState(
        await runs.waitUntil(params.id, query.wait_seconds, signal(), ({ run }) => run.status !== 'waiting'),
      );
    },

    'GET /api/runner/runs/:id/report': async ({ principal, params }) =>
      requestRunReport(services, requireOwnRun(principal, await runs.find(params.id))),

    'POST /api/runner/runs/:id/inputs': async ({ principal, params, body }) => {
      const stepped = await withOwnRun(principal, params.id, (loaded) => applyRunnerInput(loaded, body));
      return { ...(await toRunState(stepped)), outcome: stepped.outcome, events: stepped.events };
    },

    'POST /api/runner/runs/:id/events': async ({ principal, params, body }) => {
      await withOwnRun(principal, params.id, (loaded) => runs.logRunnerEvents(loaded, body.events));
      return { ok: true };
    },

    'POST /api/runner/runs/:id/files': ({ principal, params, body }) =>
      withOwnRun(principal, params.id, async (loaded) => {
        const { file, write } = prepareFile(body, 'result');
        const replaced = loaded.record.files.filter(
          ({ kind, name }) => kind === 'result' && name === file.name,
        );
        const files = [...loaded.record.files.filter((one) => !replaced.includes(one)), file];
        if (files.length > MAX_FILES) throw badRequest(`A run can hold at most ${MAX_FILES} files.`);
        const extraWrites = () => [...replaced.map(({ id }) => fileTable.remove(id)), write(loaded.record)];
        await runs.logRunnerEvents(loaded, [{ event: 'file_uploaded', name: file.name, size: file.size }], {
          patch: { files },
          extraWrites,
        });
        return file;
      }),

    'GET /api/runner/runs/:id/files/:file': async ({ principal, params, reply }) =>
      sendRunFile(store, requireOwnRun(principal, await runs.find(params.id)).record, params.file, reply),

    'POST /api/runner/jobs/take': async ({ principal, body: { wait_seconds, ...offer }, signal }) => {
      runners.markPresent(principal, offer, wait_seconds);
      const job = await waitForJob(principal, offer, wait_seconds, signal());
      runners.markPresent(principal, offer, job ? LEASE_SECONDS : 0);
      return { job };
    },

    'POST /api/runner/jobs/:id/heartbeat': async ({ principal, params }) => {
      const handoff = handoffs.findActive(principal, params.id);
      if (!handoff) await jobs.heartbeat(principal, params.id);
      else if ((await runs.read(handoff.runAtStart.id)).record.run.status === 'abandoned')
        throw notFound('such job: its run was stopped');
      else handoffs.heartbeat(principal, handoff);
      return { ok: true };
    },

    'POST /api/runner/jobs/:id/finish': async ({ principal, params, body }) => {
      const handoff = handoffs.findActive(principal, params.id);
      if (handoff) handoffs.finish(handoff, body);
      else await jobs.finish(principal, params.id, body);
      return { ok: true };
    },
  } satisfies Partial<Handlers>;
}
