import type { NewRun, RunDetail, StepRequest } from '@statewright/api';
import { takeSnapshot, summarizeAction, getObservedActivity } from '@statewright/engine/internal';
import { requireOtherReviewer } from '../approvals/handlers.ts';
import { allowsSelfApproval, readLatestApproval } from '../approvals/records.ts';
import { badRequest, conflict, quoteText } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { numberedId } from '../ids.ts';
import { auditWrite } from '../people/audit.ts';
import type { Principal } from '../people/credentials.ts';
import type { Services } from '../services.ts';
import { measureJson } from '../workers/weight.ts';
import type { LoadedRun } from './change.ts';
import { readRunDiff } from './diffs.ts';
import { sendRunFile, prepareFile } from './files.ts';
import { listOpenRefusals, summarizeRefusals } from './refusals.ts';
import { requestRunReport } from './heavy-work.ts';
import { throwIfRefused } from './runs.ts';
import { toLogEntry } from './storage.ts';
import { entryTable, selectEntries, type EntryRecord, runTable } from './tables.ts';
import { toRunSummary } from './views.ts';
import { buildInsights } from './insights.ts';
import { listFilterChoices, toRunConditions } from './search.ts';

const ECHO = 'echo';
/** A page of a log ends here even if it has fewer entries than were asked for. */
const MAX_PAGE_CHARACTERS = 1024 * 1024;

export function createRunHandlers(services: Services) {
  const { store, runs, catalog } = services;

  const toRunDetail = async ({ record, workflow }: LoadedRun): Promise<RunDetail> => ({
    ...toRunSummary(record),
    snapshot: takeSnapshot(workflow, record.run),
    context: record.run.frame.context,
    witnessed: getObservedActivity(workflow, record.run),
    pending_approval: record.run.pending ? await readLatestApproval(services, record) : null,
    ...summarizeRefusals({ record, workflow }),
    reason: record.reason ?? null,
    files: record.files,
  });

  async function startRun(
    by: Principal,
    { workflow, inputs = {}, files = [], task, model, draft }: NewRun,
  ): Promise<LoadedRun> {
    if (draft && model !== ECHO)
      throw badRequest(`A draft can be tried only with the model "${ECHO}". Publish it to use another.`);
    const startable = await catalog.requireStartable(
      workflow,
      draft ? 'latest' : model === ECHO ? 'any' : 'published',
    );
    const names = new Set(files.map(({ name }) => name));
    if (names.size < files.length) throw badRequest('Two of the files have the same name.');
    for (const [name, { type }] of Object.entries(startable.workflow.definition.inputs ?? {})) {
      const value = Object.hasOwn(inputs, name) ? inputs[name] : undefined;
      if (type === 'file' && typeof value === 'string' && !names.has(value)) {
        throw badRequest(
          `The input ${quoteText(name)} names the file ${quoteText(value)}, which is not among "files".`,
        );
      }
    }
    const uploads = files.map((upload) => prepareFile(upload, 'input'));
    const origin = { key: '', owner: by.owner, hooked: true, task: task ?? null, model: model ?? null };
    const begin = runs.prepareStart(
      startable,
      { ...origin, origin: 'editor', files: uploads.map(({ file }) => file) },
      { inputs: task ? { task, ...inputs } : inputs },
    );
    return begin((record) => uploads.map(({ write }) => write(record)));
  }

  async function applyPersonInput(
    loaded: LoadedRun,
    by: Principal,
    request: StepRequest,
    action: string,
    details = {},
  ): Promise<RunDetail> {
    const extraWrites = () => [
      auditWrite(
        by,
        action,
        loaded.record.id,
        services.redact({ workflow: loaded.record.pin.name, ...details }),
      ),
    ];
    return toRunDetail(throwIfRefused(await runs.step(loaded, request, { by, extraWrites })));
  }

  /** The refused call in a log entry, and its place among the open refusals if it is still one. */
  async function readRefusal(loaded: LoadedRun, seq: number) {
    const entry = await store.get(entryTable, numberedId(loaded.record.id, seq));
    if (entry?.kind !== 'step' || entry.input.type !== 'action' || entry.outcome.verdict !== 'deny')
      throw badRequest(`Entry ${seq} of the run's log is not a refused call.`);
    return {
      actor: entry.input.actor,
      details: { call: summarizeAction(entry.input.action), rule: entry.outcome.rule },
      open: listOpenRefusals(loaded).find((call) => call.seq === seq),
    };
  }

  return {
    'GET /api/runs': async ({ query }) => {
      const page = await store.page(runTable, toRunConditions(query), query);
      const records = await Promise.all(page.items.map((record) => runs.refreshRecord(record)));
      return { ...page, items: records.map(toRunSummary) };
    },

    'GET /api/run-filters': () => listFilterChoices(store),

    'GET /api/insights': ({ query }) => buildInsights(store, query),

    'POST /api/runs': async ({ principal, body }) => toRunDetail(await startRun(principal, body)),

    'GET /api/runs/:id': async ({ params }) => toRunDetail(await runs.read(params.id)),

    'GET /api/runs/:id/definition': async ({ params }) =>
      catalog.readDefinitions((await runs.read(params.id)).record.pin),

    'GET /api/runs/:id/events': async ({ params, query: { cursor = '0', limit } }) => {
      const { id, seq } = (await runs.read(params.id)).record;
      const entries: EntryRecord[] = [];
      for await (const page of store.readLog(entryTable, selectEntries(id, Number(cursor)), limit)) {
        entries.push(...page);
        if (measureJson(entries) >= MAX_PAGE_CHARACTERS) break;
      }
      const last = entries.at(-1)?.seq ?? seq;
      return { items: entries.map(toLogEntry), next: last < seq ? String(last) : null };
    },

    'GET /api/runs/:id/diff': async ({ params }) => readRunDiff(store, (await runs.read(params.id)).record),

    'GET /api/runs/:id/report': async ({ params }) => requestRunReport(services, await runs.read(params.id)),

    'GET /api/runs/:id/files/:file': async ({ params, reply }) =>
      sendRunFile(store, (await runs.read(params.id)).record, params.file, reply),

    'POST /api/runs/:id/stop': ({ principal, params, body: { reason } }) =>
      runs.withRun(params.id, (loaded) => {
        if (loaded.record.finished_at && !loaded.record.run.held) return toRunDetail(loaded);
        return applyPersonInput(
          loaded,
          principal,
          { type: 'stop', by: principal.name, reason },
          'run.stopped',
          { reason },
        );
      }),

    'POST /api/runs/:id/resume': ({ principal, params }) =>
      runs.withRun(params.id, (loaded) => {
        const { origin, run } = loaded.record;
        if (origin !== 'editor')
          throw conflict(
            'An agent started this run. It goes on when that agent loads its workflow with resume.',
          );
        if (run.status !== 'paused') throw conflict(`The run is ${run.status}, not paused.`);
        return applyPersonInput(loaded, principal, { type: 'resume' }, 'run.resumed');
      }),

    'POST /api/runs/:id/allow-once': ({ principal, params, body: { seq } }) =>
      runs.withRun(params.id, async (loaded) => {
        const { actor, details, open } = await readRefusal(loaded, seq);
        requireOtherReviewer(principal, {
          owner: loaded.record.owner,
          self_approval: allowsSelfApproval(loaded, actor),
        });
        if (!open)
          throw conflict(
            'This refusal can no longer be allowed: the call has been made since, or the agent has moved on. If it is refused again, allow that refusal.',
          );
        if (open.isAllowed)
          throw conflict('This call is allowed once already, and the agent has not made it yet.');
        return applyPersonInput(
          loaded,
          principal,
          { type: 'grant', hash: open.hash, actor, by: principal.name },
          'call.allowed_once',
          details,
        );
      }),

    'DELETE /api/runs/:id/allow-once/:seq': ({ principal, params }) =>
      runs.withRun(params.id, async (loaded) => {
        const { details, open } = await readRefusal(loaded, params.seq);
        if (!open?.isAllowed)
          throw conflict('There is nothing to take back: the call was made already, or is not allowed now.');
        const request = { type: 'revoke', hash: open.hash, by: principal.name } as const;
        return applyPersonInput(loaded, principal, request, 'call.allowance_withdrawn', details);
      }),

    'POST /api/runs/:id/answer': ({ principal, params, body: { answer, question } }) =>
      runs.withRun(params.id, (loaded) => {
        const open = takeSnapshot(loaded.workflow, loaded.record.run).question;
        if (open && question === undefined && (loaded.record.questions ?? 0) > 1)
          throw conflict(
            `This run has asked more than one question, so say which one you are answering. Question ${open.id} is open now: ${open.text}`,
          );
        return applyPersonInput(
          loaded,
          principal,
          { type: 'answer', answer, question, by: principal.name },
          'question.answered',
        );
      }),
  } satisfies Partial<Handlers>;
}
