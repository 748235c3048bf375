import { z } from 'zod';
import { byId, jsonObject, id, ok } from '../schemas/common.ts';
import { hookReply, hookRequest } from '../schemas/hook.ts';
import {
  attachedRun,
  runnerRunState,
  runnerJob,
  jobResult,
  runnerInput,
  jobRequest,
  runnerStart,
  runnerStep,
} from '../schemas/runner.ts';
import { report, runFile, runnerEvent, fileUpload } from '../schemas/runs.ts';
import { RUN_DRIVERS, MIB, type RouteTable } from './route.ts';

const drivenRun = { access: RUN_DRIVERS, params: byId };

export const agentRoutes = {
  'POST /mcp': {
    operationId: 'sendMcpMessage',
    summary: 'The workflow tools and the proxied tools, over stateless Streamable HTTP',
    access: RUN_DRIVERS,
    query: z.object({ tools: z.enum(['all', 'state']).default('all') }),
    uncheckedBody: true,
    bodyLimit: 16 * MIB,
    response: jsonObject,
  },
  'POST /api/hook': {
    operationId: 'reportHookEvent',
    summary: "Report an event of a host's session, and get the verdict on a call",
    access: ['agent'],
    body: hookRequest,
    bodyLimit: 16 * MIB,
    response: hookReply,
  },
  'POST /api/runner/runs': {
    operationId: 'startRunnerRun',
    summary: 'Start or resume a run that the caller drives',
    access: ['agent'],
    body: runnerStart,
    response: attachedRun,
  },
  'GET /api/runner/runs/:id': {
    ...drivenRun,
    operationId: 'getRunnerRun',
    summary: 'Read a run that the caller drives. With `wait_seconds`, first wait while it is `waiting`.',
    query: z.object({ wait_seconds: z.coerce.number<number>().int().min(0).max(50).default(0) }),
    response: runnerRunState,
  },
  'GET /api/runner/runs/:id/report': {
    ...drivenRun,
    operationId: 'getRunnerRunReport',
    summary: 'What the run cost, state by state',
    response: report,
  },
  'POST /api/runner/runs/:id/inputs': {
    ...drivenRun,
    operationId: 'sendRunnerInput',
    summary: 'Take one step',
    body: runnerInput,
    bodyLimit: 16 * MIB,
    response: runnerStep,
  },
  'POST /api/runner/runs/:id/events': {
    ...drivenRun,
    operationId: 'logRunnerEvents',
    summary: "Add the runner's own events to the log",
    body: z.object({ events: z.array(runnerEvent).min(1).max(200) }),
    response: ok,
  },
  'POST /api/runner/runs/:id/files': {
    ...drivenRun,
    operationId: 'uploadResultFile',
    summary: 'Upload a result file, in place of any of that name',
    body: fileUpload,
    bodyLimit: 32 * MIB,
    response: runFile,
  },
  'GET /api/runner/runs/:id/files/:file': {
    ...drivenRun,
    operationId: 'downloadInputFile',
    summary: 'Download an input file',
    params: byId.extend({ file: id }),
    response: 'file',
  },
  'POST /api/runner/jobs/take': {
    operationId: 'takeJob',
    summary: "Wait for work: an agent key's own handoffs, or for a runner key the runs from the editor",
    access: RUN_DRIVERS,
    body: jobRequest,
    response: z.object({ job: runnerJob.nullable() }),
  },
  'POST /api/runner/jobs/:id/heartbeat': {
    ...drivenRun,
    operationId: 'keepJob',
    summary: 'Keep a job. 404 means that it is lost or its run has ended: stop working on it.',
    response: ok,
  },
  'POST /api/runner/jobs/:id/finish': {
    ...drivenRun,
    operationId: 'finishJob',
    summary: 'Give a job back. A run from the editor that is still active is paused.',
    body: jobResult,
    response: ok,
  },
} satisfies RouteTable;
