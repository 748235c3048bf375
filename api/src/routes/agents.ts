import { z } from 'zod';
import { byId, data, id, ok } from '../schemas/common.ts';
import { hookReply, hookRequest } from '../schemas/hook.ts';
import {
  attachedRun,
  heldRun,
  job,
  jobEnd,
  runnerInput,
  runnerOffer,
  runnerStart,
  runnerStep,
} from '../schemas/runner.ts';
import { report, runFile, runnerEvent, upload } from '../schemas/runs.ts';
import { DRIVERS, MIB, type RouteTable } from './route.ts';

const driven = { access: DRIVERS, params: byId };

export const agentRoutes = {
  'POST /mcp': {
    summary: 'The workflow tools and the proxied tools, over stateless Streamable HTTP',
    access: DRIVERS,
    query: z.object({ tools: z.enum(['all', 'state']).default('all') }),
    bodyLimit: 16 * MIB,
    response: data,
  },
  'POST /api/hook': {
    summary: "Report an event of a host's session, and get the verdict on a call",
    access: ['agent'],
    body: hookRequest,
    bodyLimit: 16 * MIB,
    response: hookReply,
  },
  'POST /api/runner/runs': {
    summary: 'Start or resume a run that the caller drives',
    access: ['agent'],
    body: runnerStart,
    response: attachedRun,
  },
  'GET /api/runner/runs/:id': {
    ...driven,
    summary: 'Read a run that the caller drives. With `wait_seconds`, first wait while it is `waiting`.',
    query: z.object({ wait_seconds: z.coerce.number<number>().int().min(0).max(50).default(0) }),
    response: heldRun,
  },
  'GET /api/runner/runs/:id/report': {
    ...driven,
    summary: 'What the run cost, state by state',
    response: report,
  },
  'POST /api/runner/runs/:id/inputs': {
    ...driven,
    summary: 'Take one step',
    body: runnerInput,
    bodyLimit: 16 * MIB,
    response: runnerStep,
  },
  'POST /api/runner/runs/:id/events': {
    ...driven,
    summary: "Add the runner's own events to the log",
    body: z.object({ events: z.array(runnerEvent).min(1).max(200) }),
    response: ok,
  },
  'POST /api/runner/runs/:id/files': {
    ...driven,
    summary: 'Upload a result file, in place of any of that name',
    body: upload,
    bodyLimit: 32 * MIB,
    response: runFile,
  },
  'GET /api/runner/runs/:id/files/:file': {
    ...driven,
    summary: 'Download an input file',
    params: byId.extend({ file: id }),
    response: 'file',
  },
  'POST /api/runner/jobs/take': {
    summary: "Wait for work: an agent key's own handoffs, or for a runner key the runs from the editor",
    access: DRIVERS,
    body: runnerOffer,
    response: z.object({ job: job.nullable() }),
  },
  'POST /api/runner/jobs/:id/heartbeat': {
    ...driven,
    summary: 'Keep a job. 404 means that it is lost or its run has ended: stop working on it.',
    response: ok,
  },
  'POST /api/runner/jobs/:id/finish': {
    ...driven,
    summary: 'Give a job back. A run from the editor that is still active is paused.',
    body: jobEnd,
    response: ok,
  },
} satisfies RouteTable;
