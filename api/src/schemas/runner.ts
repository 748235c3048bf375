import { z } from 'zod';
import { approval } from './approvals.ts';
import { count, jsonObject, id, label, note, time, workflowName } from './common.ts';
import { engineObject } from './engine-types.ts';
import { call, callResult, facts, path, repositorySettings } from './hook.ts';
import { outcome, runDefinition, runEvents, runFile } from './runs.ts';
import { treeObservations } from './tree.ts';

/** A run as the gateway holds it. With the definitions, the engine's `snapshot` gives the rest. */
export const runnerRunState = z.object({
  run_id: z.string(),
  seq: count,
  run: engineObject('EngineRun', "The engine's own record of the run"),
  approval: approval.nullable().describe('The latest approval, open or closed'),
});
export type RunnerRunState = z.infer<typeof runnerRunState>;

export const attachedRun = runnerRunState.extend({
  ...runDefinition.shape,
  workflow: z.string(),
  stamp: z.string().describe('The `_session` argument for proxied tools at /mcp'),
  url: z.string(),
});
export type AttachedRun = z.infer<typeof attachedRun>;

export const runnerStart = z.object({
  workflow: workflowName,
  project: path,
  settings: repositorySettings.optional(),
  task: z.string().max(20_000).optional(),
  inputs: jsonObject.optional(),
  state: z.string().min(1).optional().describe('Begin here. Such a run counts as forced.'),
  resume: z.boolean().optional().describe("Go on with the key's latest unfinished run of this workflow here"),
  run_id: id.optional().describe('Go on with this run'),
});
export type RunnerStart = z.infer<typeof runnerStart>;

const withActor = z.object({ actor: id.optional() });
const withTrees = withActor.extend({ trees: treeObservations.optional() });
export const runnerInput = z.discriminatedUnion('type', [
  withTrees.extend({ type: z.literal('call'), id, call, facts }),
  withTrees.extend({ type: z.literal('tree') }),
  withTrees.extend({ type: z.literal('result'), ...callResult.shape }),
  withTrees.extend({
    type: z.literal('transition'),
    event: z.string(),
    data: jsonObject.optional(),
    from: z.string().optional(),
  }),
  withActor.extend({ type: z.literal('answer'), answer: z.unknown(), question: count.optional() }),
  withActor.extend({ type: z.literal('claim'), branch: z.string() }),
  withActor.extend({ type: z.enum(['pause', 'deactivate']) }),
  withActor.extend({ type: z.enum(['fail', 'suspend']), reason: note }),
]);
export type RunnerInput = z.infer<typeof runnerInput>;

export const runnerStep = runnerRunState.extend({ outcome, events: runEvents });
export type RunnerStep = z.infer<typeof runnerStep>;

export const jobRequest = z.object({
  name: label.describe('Tells this runner from others with the same key'),
  project: path.optional().describe('With an agent key: the checkout whose handoffs it takes'),
  models: z.array(label).max(200).default([]),
  wait_seconds: z.int().min(0).max(50).default(25),
});

export const runnerJob = attachedRun.extend({
  job_id: z.string(),
  kind: z.enum(['run', 'handoff']).describe('A whole run from the editor, or one state from `run_agent`'),
  actor: z.string(),
  task: z.string().nullable(),
  model: z.string().nullable(),
  workdir: z.string().nullable().describe('As the agent gave it. The runner keeps it inside its project.'),
  files: z.array(runFile),
  lease_seconds: count.describe('Send a heartbeat well within this, or lose the job'),
});
export type RunnerJob = z.infer<typeof runnerJob>;

export const jobResult = z.object({ success: z.boolean(), summary: note });
export type JobResult = z.infer<typeof jobResult>;

export const runnerSummary = z.object({ name: z.string(), models: z.array(z.string()), last_seen_at: time });
export type RunnerSummary = z.infer<typeof runnerSummary>;
