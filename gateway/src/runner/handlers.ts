import type { AttachedRun, RunnerRunState, RunnerJob, RunnerInput, RunnerStart } from '@statewright/api';
import { isFinished, MAIN_ACTOR } from '@statewright/engine/internal';
import { latestApproval } from '../approvals/records.ts';
import { badRequest, conflict, forbidden, notFound, quoted } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Principal } from '../people/credentials.ts';
import { latestRun, requireOwn, requirePin } from '../runs/access.ts';
import type { Held } from '../runs/change.ts';
import { download, newFile } from '../runs/files.ts';
import { actionRequest, resultRequest } from '../runs/inputs.ts';
import { reportOf } from '../runs/report.ts';
import { requireTaken, type Stepped } from '../runs/runs.ts';
import { fileTable } from '../runs/tables.ts';
import type { Services } from '../services.ts';
import { writeStamp } from '../sessions/stamps.ts';
import { wholeList } from '../store/index.ts';
import { LEASE_SECONDS, type Offer } from './roster.ts';

const HOST = 'sw-agent';
const MOST_FILES = 100;

export function runnerHandlers(services: Services) {
  const { store, runs, catalog, links, roster, jobs, handoffs } = services;

  const heldView = async ({ record }: Held): Promise<RunnerRunState> => ({
    run_id: record.id,
    seq: record.seq,
    run: record.run,
    approval: await latestApproval(services, record),
  });

  const attachedView = async (held: Held, actor = MAIN_ACTOR): Promise<AttachedRun> => ({
    ...(await heldView(held)),
    ...(await catalog.definitionsOf(held.record.pin)),
    workflow: held.record.pin.name,
    stamp: writeStamp('run', held.record.id, actor),
    url: links.run(held.record.id),
  });

  const driving = <T>(key: Principal, id: string, work: (held: Held) => T | Promise<T>): Promise<T> =>
    runs.with(id, (held) => work(requireOwn(key, held)));

  async function unfinished(key: Principal, { workflow, project }: RunnerStart): Promise<string | undefined> {
    const statuses = ['paused', 'waiting', 'active'] as const;
    const found = await Promise.all(
      statuses.map((status) => latestRun(services, key, workflow, status, project)),
    );
    const ids = found.flatMap((record) =>
      record && (record.host === HOST || record.run.status === 'paused') ? record.id : [],
    );
    return ids.sort().at(-1);
  }

  async function startRun(key: Principal, request: RunnerStart): Promise<Held> {
    const { workflow, project, task = null, inputs, state, settings } = request;
    const locked = key.workflow !== undefined;
    requirePin(key, workflow);
    const earlier = request.run_id ?? (request.resume ? await unfinished(key, request) : undefined);
    if (earlier) {
      return driving(key, earlier, async (held) => {
        const { pin, run } = held.record;
        if (pin.name !== workflow) throw conflict(`That run belongs to the workflow ${quoted(pin.name)}.`);
        if (run.draft)
          throw conflict('A draft cannot use the runner. A person must publish the workflow first.');
        // An approval may have ended it while no runner was there to hear.
        if (isFinished(run)) return held;
        return requireTaken(
          await runs.step(held, { type: 'resume' }, { patch: { host: HOST, hooked: true } }),
        );
      });
    }
    if (locked && state !== undefined)
      throw forbidden('A pinned key must start its workflow at the beginning.');
    return runs.prepare(
      await catalog.startable(workflow, 'published'),
      { origin: 'agent', key: key.id, owner: key.owner, hooked: true, host: HOST, project, task },
      {
        inputs: task ? { task, ...inputs } : inputs,
        state,
        bindings: settings?.checks ?? undefined,
        locked: locked || undefined,
      },
    )();
  }

  function take(held: Held, input: RunnerInput): Promise<Stepped> {
    if (input.type === 'call') return runs.step(held, actionRequest(input), { call: input.call });
    if (input.type === 'result') return runs.step(held, resultRequest(input), { output: input.output });
    const isHandoff = held.record.origin === 'agent' && held.record.host !== HOST;
    if (isHandoff && ['fail', 'suspend', 'answer'].includes(input.type)) {
      throw forbidden(
        "This run belongs to an agent's session. Finish the job instead, and that agent goes on.",
      );
    }
    return runs.step(held, input);
  }

  async function nextJob(
    key: Principal,
    offer: Offer,
    seconds: number,
    signal: AbortSignal,
  ): Promise<RunnerJob | null> {
    const lease_seconds = LEASE_SECONDS;
    if (key.role === 'runner') {
      const held = await jobs.take(key, offer, seconds, signal);
      if (!held?.record.job) return null;
      const { job, task, model, files } = held.record;
      return {
        ...(await attachedView(held)),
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
    const { id, before, actor, task, model, workdir } = handoff;
    return {
      ...(await attachedView(await runs.read(before.id), actor)),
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
    'GET /api/runners': () => wholeList(roster.list()),

    'POST /api/runner/runs': async ({ principal, body }) => attachedView(await startRun(principal, body)),

    'GET /api/runner/runs/:id': async ({ principal, params, query, signal }) => {
      requireOwn(principal, await runs.find(params.id));
      return heldView(
        await runs.until(params.id, query.wait_seconds, signal(), ({ run }) => run.status !== 'waiting'),
      );
    },

    'GET /api/runner/runs/:id/report': async ({ principal, params }) =>
      reportOf(store, requireOwn(principal, await runs.find(params.id))),

    'POST /api/runner/runs/:id/inputs': async ({ principal, params, body }) => {
      const stepped = await driving(principal, params.id, (held) => take(held, body));
      return { ...(await heldView(stepped)), outcome: stepped.outcome, events: stepped.events };
    },

    'POST /api/runner/runs/:id/events': async ({ principal, params, body }) => {
      await driving(principal, params.id, (held) => runs.note(held, body.events));
      return { ok: true };
    },

    'POST /api/runner/runs/:id/files': ({ principal, params, body }) =>
      driving(principal, params.id, async (held) => {
        const { file, write } = newFile(body, 'result');
        const replaced = held.record.files.filter(
          ({ kind, name }) => kind === 'result' && name === file.name,
        );
        const files = [...held.record.files.filter((one) => !replaced.includes(one)), file];
        if (files.length > MOST_FILES) throw badRequest(`A run can hold at most ${MOST_FILES} files.`);
        const also = () => [...replaced.map(({ id }) => fileTable.remove(id)), write(held.record)];
        await runs.note(held, [{ event: 'file_uploaded', name: file.name, size: file.size }], {
          patch: { files },
          also,
        });
        return file;
      }),

    'GET /api/runner/runs/:id/files/:file': async ({ principal, params, reply }) =>
      download(store, requireOwn(principal, await runs.find(params.id)).record, params.file, reply),

    'POST /api/runner/jobs/take': async ({ principal, body: { wait_seconds, ...offer }, signal }) => {
      roster.mark(principal, offer, wait_seconds);
      const job = await nextJob(principal, offer, wait_seconds, signal());
      roster.mark(principal, offer, job ? LEASE_SECONDS : 0);
      return { job };
    },

    'POST /api/runner/jobs/:id/heartbeat': async ({ principal, params }) => {
      const handoff = handoffs.held(principal, params.id);
      if (!handoff) await jobs.heartbeat(principal, params.id);
      else if ((await runs.read(handoff.before.id)).record.run.status === 'abandoned')
        throw notFound('such job: its run was stopped');
      else handoffs.heartbeat(principal, handoff);
      return { ok: true };
    },

    'POST /api/runner/jobs/:id/finish': async ({ principal, params, body }) => {
      const handoff = handoffs.held(principal, params.id);
      if (handoff) handoffs.finish(handoff, body);
      else await jobs.finish(principal, params.id, body);
      return { ok: true };
    },
  } satisfies Partial<Handlers>;
}
