import type { Call, Facts } from '@statewright/engine/internal';
import { z } from 'zod';
import { count, jsonObject, id, label, note, workflowName } from './common.ts';
import { engineObject } from './engine-types.ts';
import { projectCheck, projectCommands } from './project.ts';
import { snapshot } from './runs.ts';
import { knownTree, testReport, treeObservations } from './tree.ts';

export const path = z.string().min(1).max(4096);

const paths = z.array(path).optional();

export const call: z.ZodType<Call, Call> = z.object({ tool: z.string().min(1).max(500), input: jsonObject });

export const facts: z.ZodType<Facts, Facts> = z.looseObject({
  root: path,
  cwd: path,
  home: path.optional(),
  temp: z.array(path),
  worktrees: paths,
  secrets: paths,
  hookFiles: paths,
  notes: paths,
  project: projectCommands.optional(),
  files: z
    .record(z.string(), z.object({ real: z.string(), exists: z.boolean(), lines: count.optional() }))
    .optional(),
  occurrences: z.array(count).optional(),
  looseSubagents: z.boolean().optional(),
});

/** What the gateway reads of `.statewright/config.json`. */
export const repositorySettings = z.object({
  default: workflowName.nullish(),
  checks: z.record(z.string(), z.array(z.string().min(1).max(4096)).min(1).max(50)).nullish(),
  workflow_files: z
    .array(z.object({ name: z.string().max(255), text: z.string().max(256 * 1024) }))
    .max(50)
    .optional()
    .describe('The files in .statewright/workflows'),
  project_checks: z
    .array(projectCheck)
    .max(100)
    .optional()
    .describe("The project's own checks, whenever a run may start"),
});
export type RepositorySettings = z.infer<typeof repositorySettings>;

export const callResult = z.object({
  id,
  status: z.enum(['done', 'failed', 'background']),
  exit_code: z.int().optional().describe('Only where the host shows it beyond doubt'),
  printed_status: z.int().optional().describe('What a final `echo $?` printed'),
  cwd: path.optional().describe('Where the command really ran, for hosts that tell only afterwards'),
  output_bytes: count.optional(),
  output: z.string().optional().describe('Only when a reply said `capture`'),
  tests: testReport.optional().describe("What a test runner's summary in the output says"),
});
export type CallResult = z.infer<typeof callResult>;

const task = z.string().max(2000);

export const hookOrigin = z.object({
  host: label,
  client: label.optional().describe("The client's version and build"),
  session: id.describe("The host's session id; a subagent sends its parent's"),
  actor: id.optional().describe("The host's subagent id"),
  project: path.optional().describe('The project root'),
  settings: repositorySettings.optional().describe('Send with start, prompt and calls of the workflow tools'),
  settings_error: note.optional().describe('Why the settings cannot be read. No run starts without them.'),
  snapshot: z.boolean().optional().describe('Ask for the snapshot in the reply'),
  tools: z.array(z.string()).max(2000).optional().describe('Ask which of these tools may pass here'),
  undo: z.boolean().optional().describe('Ask for what `statewright undo` needs in the reply'),
  watches: z.boolean().optional().describe('This client observes the working tree when a reply asks for it'),
  trees: treeObservations.optional().describe('The checkouts as they are on disk now'),
});

export const hookRequest = z.discriminatedUnion('event', [
  hookOrigin.extend({
    event: z.literal('start'),
    source: z.enum(['startup', 'resume', 'clear', 'fork', 'compact', 'subagent']).default('startup'),
    previous: id.optional().describe('The session whose run carries over, after clear or fork'),
  }),
  hookOrigin.extend({
    event: z.literal('prompt'),
    person: z.boolean().default(true).describe("false for the host's own notifications"),
    task: task.optional().describe('The prompt, which becomes the task of a run that has none'),
  }),
  hookOrigin.extend({
    event: z.literal('call'),
    id,
    call,
    facts,
    own: z
      .boolean()
      .optional()
      .describe("A tool of the gateway's MCP server: it is stamped here and judged there"),
    person: z.boolean().optional().describe("With `own`: it carries out the person's /statewright command"),
    task: task.optional().describe('With `person`: the task of the run to start'),
  }),
  hookOrigin.extend({
    event: z.literal('result'),
    ...callResult.shape,
    run_id: id
      .optional()
      .describe('From a load result, where the hook could not stamp: ties the session to it'),
  }),
  hookOrigin
    .extend({
      event: z.literal('stop'),
      message: z.string().max(2000).optional().describe("The end of the agent's last message"),
      repeated: z.boolean().optional().describe('The agent was sent back in this turn already'),
    })
    .describe('The agent ends its turn. The verdict `deny` sends it back.'),
  hookOrigin.extend({ event: z.literal('tree') }).describe('Only `trees`, between other events'),
  hookOrigin.extend({
    event: z.literal('release'),
    run_id: id.optional().describe('The run that was released, so that a late report cannot end a newer one'),
    reason: note.optional().describe('Shown with the run'),
  }),
  hookOrigin.extend({ event: z.literal('status') }),
  hookOrigin
    .extend({ event: z.literal('probe'), call, facts })
    .describe('A trial verdict that belongs to no run'),
]);
export type HookRequest = z.input<typeof hookRequest>;
export type HookEvent = z.output<typeof hookRequest>;

export const hookReply = z.object({
  verdict: z.enum(['allow', 'deny', 'pending']).describe('Only `allow` lets a call run'),
  reason: z.string().optional(),
  notes: z.array(z.string()).describe('For the model'),
  notice: z.string().optional().describe('For the person, such as the link to an approval'),
  env: engineObject('CommandEnvironment', "To be applied to the command's environment").optional(),
  stamp: z.string().optional().describe('The `_session` argument, in replies to `start` and to own calls'),
  governed: z.boolean(),
  pinned: z.boolean(),
  capture: z.boolean().describe("Send the tool's output with its result"),
  known_trees: z
    .array(knownTree)
    .optional()
    .describe('What to compare the checkouts with. When it is empty, send a `tree` event at once.'),
  needs_trees: z.boolean().optional().describe('Nothing was judged: send the same call again with `trees`'),
  watch_call: z.enum(['change', 'check', 'undo']).optional().describe("Send `trees` with this call's result"),
  undo: engineObject('UndoPlan', 'What `statewright undo` can put back').optional(),
  run: z
    .object({
      id: z.string(),
      workflow: z.string(),
      state: z.string(),
      status: z.string(),
      iteration: count,
      max_iterations: count.nullable(),
      url: z.string(),
    })
    .optional(),
  snapshot: snapshot.optional(),
  tools: z.array(z.string()).optional().describe('Those of the tools asked about that may pass here'),
});
export type HookReply = z.infer<typeof hookReply>;
