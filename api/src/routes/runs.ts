import { z } from 'zod';
import { approval, approvalStatus, approvalDecision } from '../schemas/approvals.ts';
import { byId, id, listPage, note, paging } from '../schemas/common.ts';
import { runnerSummary } from '../schemas/runner.ts';
import {
  logEntry,
  newRun,
  report,
  runDefinition,
  runDetail,
  runFilter,
  runSummary,
} from '../schemas/runs.ts';
import { changeDiff } from '../schemas/tree.ts';
import { MIB, PEOPLE, PEOPLE_AND_CI, REVIEWERS, type RouteTable } from './route.ts';
import { insights } from '../schemas/insights.ts';
import { identity } from '../schemas/people.ts';

const oneRun = { access: PEOPLE, params: byId, response: runDetail };
const readRun = { ...oneRun, access: PEOPLE_AND_CI };

export const runRoutes = {
  'GET /api/runs': {
    operationId: 'listRuns',
    summary: 'List runs, newest first',
    access: PEOPLE_AND_CI,
    query: paging.extend(runFilter.shape),
    response: listPage(runSummary),
  },
  'GET /api/run-filters': {
    operationId: 'getRunFilters',
    summary: 'The repositories and people that the runs can be filtered by',
    access: PEOPLE_AND_CI,
    response: z.object({ repositories: z.array(z.string()), owners: z.array(identity) }),
  },
  'GET /api/insights': {
    operationId: 'getInsights',
    summary: 'Totals of the runs that match',
    access: PEOPLE_AND_CI,
    query: runFilter,
    response: insights,
  },
  'POST /api/runs': {
    operationId: 'startRun',
    summary: 'Start a run for a runner to take',
    access: PEOPLE,
    body: newRun,
    bodyLimit: 32 * MIB,
    response: runDetail,
  },
  'GET /api/runs/:id': { ...readRun, operationId: 'getRun', summary: 'Read a run' },
  'GET /api/runs/:id/definition': {
    ...readRun,
    operationId: 'getRunDefinition',
    summary: 'The versions that the run keeps',
    response: runDefinition,
  },
  'GET /api/runs/:id/events': {
    ...readRun,
    operationId: 'listRunEvents',
    summary: "The run's log, oldest first. A cursor is the `seq` of the last entry read.",
    query: paging.extend({
      cursor: z
        .string()
        .regex(/^\d{1,15}$/)
        .optional(),
    }),
    response: listPage(logEntry),
  },
  'GET /api/runs/:id/diff': {
    ...readRun,
    operationId: 'getRunDiff',
    summary: "How the files differ from those at the run's start",
    response: changeDiff,
  },
  'GET /api/runs/:id/report': {
    ...readRun,
    operationId: 'getRunReport',
    summary: 'What the run cost, state by state',
    response: report,
  },
  'GET /api/runs/:id/files/:file': {
    ...readRun,
    operationId: 'downloadRunFile',
    summary: 'Download an input or result file',
    params: byId.extend({ file: id }),
    response: 'file',
  },
  'POST /api/runs/:id/stop': {
    ...oneRun,
    operationId: 'stopRun',
    summary: 'End a run',
    body: z.object({ reason: note.optional() }),
  },
  'POST /api/runs/:id/resume': {
    ...oneRun,
    operationId: 'resumeRun',
    summary: 'Offer a paused run from the editor to the runners again',
  },
  'POST /api/runs/:id/allow-once': {
    ...oneRun,
    operationId: 'allowCallOnce',
    summary:
      'Allow the call that was refused in this log entry, once, with the same arguments and in the same visit to its state',
    body: z.object({ seq: z.int().min(1) }),
  },
  'DELETE /api/runs/:id/allow-once/:seq': {
    ...oneRun,
    operationId: 'revokeAllowedCall',
    summary: 'Take that back, if the agent has not made the call yet',
    params: byId.extend({ seq: z.coerce.number<number>().int().min(1) }),
  },
  'POST /api/runs/:id/answer': {
    ...oneRun,
    operationId: 'answerQuestion',
    summary: 'Answer the open question',
    body: z.object({
      answer: z.unknown(),
      question: z
        .int()
        .optional()
        .describe(
          "`snapshot.question.id`. 409 if another is open. Only a run's first question can be answered without it.",
        ),
    }),
  },
  'GET /api/runners': {
    operationId: 'listRunners',
    summary: 'The runners that take runs from the editor',
    access: PEOPLE,
    response: listPage(runnerSummary),
  },
  'GET /api/approvals': {
    operationId: 'listApprovals',
    summary: 'List approvals',
    access: REVIEWERS,
    query: paging.extend({
      status: approvalStatus.optional(),
      run_id: id.optional(),
      order: z.enum(['newest', 'oldest']).default('newest'),
    }),
    response: listPage(approval),
  },
  'GET /api/approvals/:id': {
    operationId: 'getApproval',
    summary: 'Read an approval',
    access: REVIEWERS,
    params: byId,
    response: approval,
  },
  'GET /api/approvals/:id/diff': {
    operationId: 'getApprovalDiff',
    summary: "The run's diff as it was when the approval was asked for",
    access: REVIEWERS,
    params: byId,
    response: changeDiff,
  },
  'POST /api/approval-callback': {
    operationId: 'decideApproval',
    summary: 'Decide an approval. The same decision again does nothing; another one is 409.',
    access: REVIEWERS,
    body: approvalDecision,
    response: approval.extend({
      applied: z.boolean().describe('false: it was decided so already, and this note and edit were not used'),
    }),
  },
} satisfies RouteTable;
