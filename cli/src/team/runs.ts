import { formatReport } from '@statewright/agent/report';
import type { RunDetail, RunFilter } from '@statewright/api';
import type { ApiClient } from '@statewright/api/client';
import { withGateway, type GatewayFlags } from './connect.ts';
import { formatEvidence } from './evidence.ts';
import {
  formatLabelledValues,
  formatFields,
  printJson,
  printResult,
  printList,
  formatSection,
  formatTime,
} from '../terminal/output.ts';

const describePosition = ({ id, status, state }: RunDetail): string => `Run ${id} is ${status}, in ${state}.`;

type FilterFlags = GatewayFlags & RunFilter & { search?: string };

/** A person may be named by id or by name. */
async function toFilter(api: ApiClient, flags: FilterFlags): Promise<RunFilter> {
  const { workflow, status, repository, branch, commit, since, until, search: q, owner: person } = flags;
  const filter = { workflow, status, repository, branch, commit, since, until, q };
  if (person === undefined) return filter;
  const { owners } = await api.request('GET /api/run-filters');
  const [owner, another] = owners.filter(
    ({ id, name }) => id === person || name.toLowerCase() === person.toLowerCase(),
  );
  if (owner && !another) return { ...filter, owner: owner.id };
  const known = owners.map(({ id, name }) => `${name} (${id})`).join(', ') || 'nobody';
  throw new Error(`${JSON.stringify(person)} does not name one owner of runs. They are: ${known}.`);
}

export const showInsights = (options: FilterFlags) =>
  withGateway(options, 'ci', async (api) => {
    const insights = await api.request('GET /api/insights', { query: await toFilter(api, options) });
    if (options.json) return printJson(insights);
    const { total, workflows, complete } = insights;
    printList(
      options,
      total.runs > 0 ? [...workflows, { ...total, workflow: complete ? '(all)' : '(the newest)' }] : [],
      {
        WORKFLOW: (row) => row.workflow,
        RUNS: (row) => row.runs,
        COMPLETED: (row) => row.completed,
        FAILED: (row) => row.failed,
        ABANDONED: (row) => row.abandoned,
        'SENT BACK': (row) => row.sent_back,
        'TESTS WEAKENED': (row) => row.tests_weakened,
        'MINUTES WAITED': (row) => Math.round(row.waited_seconds / 60),
      },
      'No runs were found.',
    );
  });

export const listRuns = (options: FilterFlags & { limit: number }) =>
  withGateway(options, 'ci', async (api) => {
    const query = { ...(await toFilter(api, options)), limit: options.limit };
    const { items } = await api.request('GET /api/runs', { query });
    printList(
      options,
      items,
      {
        ID: (run) => run.id,
        WORKFLOW: (run) => run.workflow,
        STATE: (run) => run.state,
        STATUS: (run) => run.status,
        OWNER: (run) => run.owner.name,
        CALLS: (run) => run.calls,
        REFUSED: (run) => run.refusals,
        UPDATED: (run) => formatTime(run.updated_at),
      },
      'No runs were found.',
    );
  });

export const showRun = (id: string, options: GatewayFlags) =>
  withGateway(options, 'ci', async (api) => {
    const run = await api.request('GET /api/runs/:id', { params: { id } });
    const approval = run.pending_approval;
    printResult(options, run, [
      ...formatLabelledValues({
        Run: run.id,
        Workflow: `${run.workflow}, version ${run.version}${run.draft ? ' (draft)' : ''}`,
        State: run.state,
        Status: run.status,
        Reason: run.reason,
        Approval: approval && `${approval.approval_id}: ${approval.message}`,
        Question:
          run.snapshot.question && `${run.snapshot.question.text} (--question ${run.snapshot.question.id})`,
        Task: run.task,
        Owner: run.owner.name,
        Project: run.project,
        Repository: run.repository?.remote,
        Branch: run.repository?.branch,
        'First commit': run.repository?.commit,
        Host: run.host,
        Enforcement: run.enforcement,
        Calls: `${run.calls}, refused ${run.refusals}`,
        Started: formatTime(run.started_at),
        Finished: formatTime(run.finished_at),
      }),
      ...formatEvidence(run.witnessed),
      ...formatSection('Context', formatFields(run.context)),
    ]);
  });

export const showCostReport = (id: string, options: GatewayFlags) =>
  withGateway(options, 'ci', async (api) => {
    const cost = await api.request('GET /api/runs/:id/report', { params: { id } });
    const { finished_at } = await api.request('GET /api/runs/:id', { params: { id } });
    printResult(options, cost, formatReport(cost, finished_at !== null).split('\n'));
  });

export const stopRun = (id: string, options: GatewayFlags & { reason?: string }) =>
  withGateway(options, 'person', async (api) => {
    const run = await api.request('POST /api/runs/:id/stop', {
      params: { id },
      body: { reason: options.reason },
    });
    printResult(options, run, [describePosition(run)]);
  });

export const answerQuestion = (id: string, text: string, options: GatewayFlags & { question?: number }) =>
  withGateway(options, 'person', async (api) => {
    const run = await api.request('POST /api/runs/:id/answer', {
      params: { id },
      body: { answer: text, question: options.question },
    });
    printResult(options, run, [describePosition(run)]);
  });

export const allowCallOnce = (id: string, seq: number, options: GatewayFlags & { withdraw?: boolean }) =>
  withGateway(options, 'person', async (api) => {
    if (options.withdraw) {
      const run = await api.request('DELETE /api/runs/:id/allow-once/:seq', { params: { id, seq } });
      return printResult(options, run, [`The call in entry ${seq} is no longer allowed.`]);
    }
    const run = await api.request('POST /api/runs/:id/allow-once', { params: { id }, body: { seq } });
    printResult(options, run, [`The call in entry ${seq} is allowed once. Ask the agent to try it again.`]);
  });
