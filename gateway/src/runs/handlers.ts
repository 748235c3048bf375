import type { NewRun, RunDetail } from '@statewright/api';
import { takeSnapshot, summarizeAction, getObservedActivity } from '@statewright/engine/internal';
import { requireOtherReviewer } from '../approvals/decide.ts';
import { allowsSelfApproval, latestApproval } from '../approvals/records.ts';
import { badRequest, conflict, quoted } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { nthId } from '../ids.ts';
import { audit } from '../people/audit.ts';
import type { Principal } from '../people/credentials.ts';
import type { Services } from '../services.ts';
import type { Condition } from '../store/index.ts';
import type { Held } from './change.ts';
import { download, newFile } from './files.ts';
import { reportOf } from './report.ts';
import { requireTaken, type Request } from './runs.ts';
import { entryView } from './storage.ts';
import { entryTable, runTable, searchable } from './tables.ts';
import { summaryOf } from './views.ts';

const ECHO = 'echo';

export function runHandlers(services: Services) {
  const { store, runs, catalog } = services;

  const detailOf = async ({ record, workflow }: Held): Promise<RunDetail> => ({
    ...summaryOf(record),
    snapshot: takeSnapshot(workflow, record.run),
    context: record.run.frame.context,
    witnessed: getObservedActivity(record.run),
    pending_approval: record.run.pending ? await latestApproval(services, record) : null,
    reason: record.reason ?? null,
    files: record.files,
  });

  async function startRun(
    by: Principal,
    { workflow, inputs = {}, files = [], task, model, draft }: NewRun,
  ): Promise<Held> {
    if (draft && model !== ECHO)
      throw badRequest(`A draft can be tried only with the model "${ECHO}". Publish it to use another.`);
    const startable = await catalog.startable(
      workflow,
      draft ? 'latest' : model === ECHO ? 'any' : 'published',
    );
    const names = new Set(files.map(({ name }) => name));
    if (names.size < files.length) throw badRequest('Two of the files have the same name.');
    for (const [name, { type }] of Object.entries(startable.workflow.definition.inputs ?? {})) {
      const value = Object.hasOwn(inputs, name) ? inputs[name] : undefined;
      if (type === 'file' && typeof value === 'string' && !names.has(value)) {
        throw badRequest(
          `The input ${quoted(name)} names the file ${quoted(value)}, which is not among "files".`,
        );
      }
    }
    const uploads = files.map((upload) => newFile(upload, 'input'));
    const origin = { key: '', owner: by.owner, hooked: true, task: task ?? null, model: model ?? null };
    const begin = runs.prepare(
      startable,
      { ...origin, origin: 'editor', files: uploads.map(({ file }) => file) },
      { inputs: task ? { task, ...inputs } : inputs },
    );
    return begin((record) => uploads.map(({ write }) => write(record)));
  }

  async function act(
    held: Held,
    by: Principal,
    request: Request,
    action: string,
    details = {},
  ): Promise<RunDetail> {
    const also = () => [audit(by, action, held.record.id, { workflow: held.record.pin.name, ...details })];
    return detailOf(requireTaken(await runs.step(held, request, { by, also })));
  }

  return {
    'GET /api/runs': async ({ query }) => {
      const equal = (['workflow', 'status', 'waiting_for', 'origin', 'owner'] as const).map(
        (column): Condition => [column, '=', query[column]],
      );
      const page = await store.page(
        runTable,
        [...equal, ['search', '~', query.q && searchable(query.q)]],
        query,
      );
      const records = await Promise.all(page.items.map((record) => runs.fresher(record)));
      return { ...page, items: records.map(summaryOf) };
    },

    'POST /api/runs': async ({ principal, body }) => detailOf(await startRun(principal, body)),

    'GET /api/runs/:id': async ({ params }) => detailOf(await runs.read(params.id)),

    'GET /api/runs/:id/definition': async ({ params }) =>
      catalog.definitionsOf((await runs.read(params.id)).record.pin),

    'GET /api/runs/:id/events': async ({ params, query: { cursor = '0', limit } }) => {
      const { id, seq } = (await runs.read(params.id)).record;
      const entries = await store.find(entryTable, {
        where: [
          ['run', '=', id],
          ['seq', '>', Number(cursor)],
        ],
        sort: 'seq',
        limit,
      });
      const last = entries.at(-1)?.seq ?? seq;
      return { items: entries.map(entryView), next: last < seq ? String(last) : null };
    },

    'GET /api/runs/:id/report': async ({ params }) => reportOf(store, await runs.read(params.id)),

    'GET /api/runs/:id/files/:file': async ({ params, reply }) =>
      download(store, (await runs.read(params.id)).record, params.file, reply),

    'POST /api/runs/:id/stop': ({ principal, params, body: { reason } }) =>
      runs.with(params.id, (held) => {
        if (held.record.finished_at && !held.record.run.held) return detailOf(held);
        return act(held, principal, { type: 'stop', by: principal.name, reason }, 'run.stopped', { reason });
      }),

    'POST /api/runs/:id/resume': ({ principal, params }) =>
      runs.with(params.id, (held) => {
        const { origin, run } = held.record;
        if (origin !== 'editor')
          throw conflict(
            'An agent started this run. It goes on when that agent loads its workflow with resume.',
          );
        if (run.status !== 'paused') throw conflict(`The run is ${run.status}, not paused.`);
        return act(held, principal, { type: 'resume' }, 'run.resumed');
      }),

    'POST /api/runs/:id/allow-once': ({ principal, params, body: { seq } }) =>
      runs.with(params.id, async (held) => {
        const entry = await store.get(entryTable, nthId(held.record.id, seq));
        if (entry?.kind !== 'step' || entry.input.type !== 'action' || entry.outcome.verdict !== 'deny') {
          throw badRequest(`Entry ${seq} of the run's log is not a refused call.`);
        }
        const { action, actor } = entry.input;
        requireOtherReviewer(principal, {
          owner: held.record.owner,
          self_approval: allowsSelfApproval(held, actor),
        });
        const details = { call: summarizeAction(action), rule: entry.outcome.rule };
        return act(
          held,
          principal,
          { type: 'grant', hash: action.hash, by: principal.name },
          'call.allowed_once',
          details,
        );
      }),

    'POST /api/runs/:id/answer': ({ principal, params, body: { answer } }) =>
      runs.with(params.id, (held) =>
        act(held, principal, { type: 'answer', answer, by: principal.name }, 'question.answered'),
      ),
  } satisfies Partial<Handlers>;
}
