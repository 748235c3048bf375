import { formatReport } from '@statewright/agent/report';
import type { RunDetail } from '@statewright/api';
import type { RunStatus } from '@statewright/engine/internal';
import { withGateway, type TeamOptions } from './connect.ts';
import { evidence } from './evidence.ts';
import { facts, fields, print, printList, section, when } from '../terminal/output.ts';

const position = ({ id, status, state }: RunDetail): string => `Run ${id} is ${status}, in ${state}.`;

export const list = (options: TeamOptions & { workflow?: string; status?: RunStatus; limit: number }) =>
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
        UPDATED: (run) => when(run.updated_at),
      },
      'No runs were found.',
    );
  });

export const show = (id: string, options: TeamOptions) =>
  withGateway(options, 'person', async (api) => {
    const run = await api.request('GET /api/runs/:id', { params: { id } });
    const approval = run.pending_approval;
    print(options, run, [
      ...facts({
        Run: run.id,
        Workflow: `${run.workflow}, version ${run.version}${run.draft ? ' (draft)' : ''}`,
        State: run.state,
        Status: run.status,
        Reason: run.reason,
        Approval: approval && `${approval.approval_id}: ${approval.message}`,
        Question: run.snapshot.question?.text,
        Task: run.task,
        Owner: run.owner.name,
        Project: run.project,
        Host: run.host,
        Enforcement: run.enforcement,
        Calls: `${run.calls}, refused ${run.refusals}`,
        Started: when(run.started_at),
        Finished: when(run.finished_at),
      }),
      ...evidence(run.witnessed),
      ...section('Context', fields(run.context)),
    ]);
  });

export const report = (id: string, options: TeamOptions) =>
  withGateway(options, 'person', async (api) => {
    const cost = await api.request('GET /api/runs/:id/report', { params: { id } });
    const { finished_at } = await api.request('GET /api/runs/:id', { params: { id } });
    print(options, cost, formatReport(cost, finished_at !== null).split('\n'));
  });

export const stop = (id: string, options: TeamOptions & { reason?: string }) =>
  withGateway(options, 'person', async (api) => {
    const run = await api.request('POST /api/runs/:id/stop', {
      params: { id },
      body: { reason: options.reason },
    });
    print(options, run, [position(run)]);
  });

export const answer = (id: string, text: string, options: TeamOptions) =>
  withGateway(options, 'person', async (api) => {
    const run = await api.request('POST /api/runs/:id/answer', { params: { id }, body: { answer: text } });
    print(options, run, [position(run)]);
  });

export const allow = (id: string, seq: number, options: TeamOptions) =>
  withGateway(options, 'person', async (api) => {
    const run = await api.request('POST /api/runs/:id/allow-once', { params: { id }, body: { seq } });
    print(options, run, [`The call in entry ${seq} is allowed once. Ask the agent to try it again.`]);
  });
