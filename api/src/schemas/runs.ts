import { RUN_STATUSES } from '@statewright/engine/internal';
import { z } from 'zod';
import { approval } from './approvals.ts';
import { count, jsonObject, id, label, time, workflowName } from './common.ts';
import { engineObject } from './engine-types.ts';
import { identity } from './people.ts';
import { validDefinition } from './workflows.ts';
import { repository } from './receipts.ts';

export const snapshot = engineObject('RunSnapshot', 'Where the agent works and what holds there');
export const outcome = engineObject('Outcome', "The engine's verdict");
export const runEvents = z.array(engineObject('RunEvent', 'Something that a step caused'));

export const runSummary = z.object({
  id: z.string(),
  workflow: z.string(),
  version: z.int(),
  hash: z.string(),
  draft: z.boolean(),
  state: z.string(),
  status: z.enum(RUN_STATUSES),
  waiting_for: z.enum(['approval', 'answer', 'runner']).nullable(),
  enforcement: z.enum(['hard', 'advisory']),
  origin: z.enum(['agent', 'editor']),
  host: z.string().nullable(),
  project: z.string().nullable(),
  repository: repository.nullable().describe('null until its working tree is observed'),
  task: z.string().nullable(),
  model: z.string().nullable().describe('The model chosen when the run was started from the editor'),
  owner: identity,
  seq: count.describe('The number of the last log entry'),
  transitions: count,
  calls: count,
  refusals: count,
  started_at: time,
  updated_at: time,
  finished_at: time.nullable(),
  ending: z.string().nullable().describe('How it ended, in words'),
  fell_back: z.boolean().describe('A rejection, a failure or a limit led it to its last state'),
});
export type RunSummary = z.infer<typeof runSummary>;

const filePath = z
  .string()
  .min(1)
  .max(500)
  .refine(
    (path) => !/[\\:\p{Cc}]/u.test(path) && path.split('/').every((part) => !/^\.{0,2}$/.test(part)),
    'Expected a path inside the working folder, such as notes/a.pdf',
  );
export const fileUpload = z.object({ name: filePath, content: z.base64().describe('The bytes, in base64') });
export type FileUpload = z.infer<typeof fileUpload>;

export const runFile = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(['input', 'result']),
  size: count,
});
export type RunFile = z.infer<typeof runFile>;

export const runDetail = runSummary.extend({
  snapshot,
  context: jsonObject.describe("The outermost workflow's context, which holds the result fields"),
  witnessed: engineObject('ObservedActivity', 'What the engine saw'),
  pending_approval: approval.nullable(),
  allowable: z.array(count).describe('The `seq` of each refusal that can be allowed once now'),
  allowed_once: z.array(count).describe('The `seq` of each refusal that was allowed, until the call is made'),
  reason: z.string().nullable().describe('Why it was stopped, failed or suspended'),
  files: z.array(runFile),
});
export type RunDetail = z.infer<typeof runDetail>;

export const runDefinition = z.object({
  definition: validDefinition,
  children: z.record(z.string(), validDefinition).describe('Every workflow invoked at any depth, by name'),
});
export type RunDefinition = z.infer<typeof runDefinition>;

export const report = engineObject('CostReport', 'Calls and tokens per state, and who picked the way');

const dayOrTime = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  'Expected a day such as 2026-12-24, or an ISO time',
);

export const runFilter = z.object({
  workflow: workflowName.optional(),
  status: z.enum(RUN_STATUSES).optional(),
  waiting_for: runSummary.shape.waiting_for.unwrap().optional(),
  origin: runSummary.shape.origin.optional(),
  owner: id.optional(),
  repository: z.string().min(1).max(4096).optional().describe("Any address of the repository's remote"),
  branch: z.string().min(1).max(4096).optional(),
  commit: z
    .string()
    .regex(/^[0-9a-f]{4,64}$/, 'Expected the first digits of a commit id')
    .optional()
    .describe('The commit that the run started from'),
  since: dayOrTime.optional().describe('Started on this day, in UTC, or later'),
  until: dayOrTime.optional().describe('Started on this day or earlier, or before this time'),
  q: label
    .optional()
    .describe(
      'Words that must each be in its id, owner, workflow, state, project, repository, branch or task',
    ),
});
export type RunFilter = z.infer<typeof runFilter>;

/** One of `sw-agent`'s JSON Lines. Model calls carry their token counts. */
export const runnerEvent = z.looseObject({
  event: label,
  state: z.string().optional(),
  workflow: z.string().optional().describe('The invoked workflow that the state lies in'),
  model: z.string().optional(),
  prompt_tokens: count.optional(),
  completion_tokens: count.optional(),
});
export type RunnerEvent = z.infer<typeof runnerEvent>;

const entry = z.object({ seq: count.describe('From 1, with no gaps'), at: time, state: z.string() });

export const stepEntry = entry.extend({
  kind: z.literal('step'),
  input: engineObject('StepInput', 'Exactly what the engine was given'),
  outcome,
  events: runEvents,
  captured: z
    .object({ input: jsonObject.optional(), output: z.string().optional() })
    .optional()
    .describe('Only under meta.capture_output'),
});
export type StepEntry = z.infer<typeof stepEntry>;

export const runnerEntry = entry.extend({ kind: z.literal('runner'), runner: z.array(runnerEvent) });
export type RunnerEntry = z.infer<typeof runnerEntry>;

/** `state` is where the actor worked when the entry arrived. `logOf` turns entries into what `replay` takes. */
export const logEntry = z.discriminatedUnion('kind', [stepEntry, runnerEntry]);
export type LogEntry = z.infer<typeof logEntry>;

export const newRun = z.object({
  workflow: workflowName,
  inputs: jsonObject.optional().describe('An input of type file holds the name of one of `files`'),
  files: z.array(fileUpload).max(20).optional(),
  task: z.string().max(20_000).optional(),
  model: label
    .optional()
    .describe('Used in every state. `echo` needs no model server, and may also try the latest draft.'),
  draft: z
    .boolean()
    .optional()
    .describe('Run the latest version although it is not published; only with `echo`'),
});
export type NewRun = z.infer<typeof newRun>;
