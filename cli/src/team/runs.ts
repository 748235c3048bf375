import { formatReport } from '@statewright/agent/report';
import type { RunDetail } from '@statewright/api';
import type { RunStatus } from '@statewright/engine/internal';
import { withGateway, type GatewayFlags } from './connect.ts';
import { formatEvidence } from './evidence.ts';
import {
  formatLabelledValues,
  formatFields,
  printResult,
  printList,
  formatSection,
  formatTime,
} from '../terminal/output.ts';

const describePosition = ({ id, status, state }: RunDetail): string => `Run ${id} is ${status}, in ${state}.`;

export const listRuns = (options: GatewayFlags & { workflow?: string; status?: RunStatus; limit: number }) =>
  withGateway(options, 'person', async (api) => {
    const { workflow, status, limit } = options;
    const { items } = await api.request('GET /api/runs', { query: { workflow, status, limit } });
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
  withGateway(options, 'person', async (api) => {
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
  withGateway(options, 'person', async (api) => {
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
