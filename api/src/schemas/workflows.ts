import type { ChildDefinitions, Definition, RefusalRule } from '@statewright/engine/internal';
import { z } from 'zod';
import { count, opaqueObject, time } from './common.ts';
import { engineObject } from './engine-types.ts';
import { identity } from './people.ts';

export const definition = opaqueObject<Definition>('A workflow. A draft with errors may have any shape.');
export const validDefinition = engineObject('WorkflowDefinition', 'A workflow with no errors');
const children = opaqueObject<ChildDefinitions>('Every workflow invoked at any depth, by name');

export const finding = z.object({
  severity: z.enum(['error', 'warning', 'notice']),
  code: z.string(),
  path: z.string(),
  segments: z.array(z.union([z.string(), z.number()])),
  line: z.int().optional(),
  message: z.string(),
  hint: z.string(),
  trace: z.array(engineObject('PathStep', 'A state on the way to breaking an assertion')).optional(),
});

export const workflowSummary = z.object({
  name: z.string(),
  description: z.string().nullable(),
  version: z.int().describe('The latest version'),
  hash: z.string().describe('What publishing the latest version would sign now'),
  states: count,
  errors: count,
  published: z
    .object({
      version: z.int(),
      hash: z.string(),
      at: time,
      by: identity,
      description: z.string().nullable(),
      states: count,
      internal: z.boolean(),
    })
    .nullable()
    .describe('The version that runs start in'),
  unpublished_changes: z.boolean(),
  needs_review: z
    .array(z.string())
    .describe('Extended and invoked workflows that were published again since this one was'),
  internal: z.boolean(),
  archived: z.boolean(),
  updated_at: time,
  updated_by: identity,
});
export type WorkflowSummary = z.infer<typeof workflowSummary>;

/** `version`, `hash`, `definition`, `base`, `children` and `findings` are those of the version asked for. */
export const workflowDetail = workflowSummary.extend({
  definition,
  base: definition.optional().describe('The whole workflow that the definition extends'),
  children,
  findings: z.array(finding),
  template_update: z
    .object({ before: definition, after: definition })
    .optional()
    .describe('The template that this workflow was edited from, and the newer one that is now built in'),
});
export type WorkflowDetail = z.infer<typeof workflowDetail>;

export const savedWorkflow = z.object({ version: z.int(), hash: z.string(), findings: z.array(finding) });
export type SavedWorkflow = z.infer<typeof savedWorkflow>;

export const versionSummary = z.object({
  version: z.int(),
  hash: z.string(),
  created_at: time,
  created_by: identity,
  by_agent: z.boolean(),
  published: z.boolean().describe('It is the version that runs start in now'),
});
export type VersionSummary = z.infer<typeof versionSummary>;

export const workflowTemplate = z.object({
  name: z.string(),
  description: z.string().nullable(),
  definition: validDefinition,
});
export type WorkflowTemplate = z.infer<typeof workflowTemplate>;

export const workflowStats = z.object({
  runs: count.describe('How many of the latest runs the figures cover'),
  statuses: z.array(z.object({ status: z.string(), count })),
  refusals: z.array(
    z.object({ state: z.string(), rule: z.string() as z.ZodType<RefusalRule>, count, example: z.string() }),
  ),
  states: z.array(
    z.object({
      state: z.string(),
      visits: count,
      left: count.describe('Visits that have ended'),
      median_ms: count.describe('Of the visits that have ended, or 0 if none has'),
      stalled: count.describe(
        'Runs that were paused or abandoned here, or have been silent here for an hour',
      ),
    }),
  ),
});
export type WorkflowStats = z.infer<typeof workflowStats>;
