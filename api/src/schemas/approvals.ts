import { z } from 'zod';
import { jsonObject, id, note, time } from './common.ts';
import { engineObject } from './engine-types.ts';
import { identity } from './people.ts';

export const approvalStatus = z.enum(['pending', 'approved', 'rejected', 'expired', 'withdrawn', 'voided']);
export type ApprovalStatus = z.infer<typeof approvalStatus>;

export const approval = z.object({
  approval_id: z.string(),
  status: approvalStatus,
  kind: z.enum(['transition', 'tool', 'leave']),
  run_id: z.string(),
  workflow: z.string(),
  project: z.string().nullable(),
  owner: identity.describe('Whose agent asks'),
  self_approval: z.boolean().describe('false: the owner cannot approve'),
  task: z.string().nullable().describe('What the agent was asked to do'),
  message: z.string(),
  from_state: z.string(),
  event: z.string().nullable(),
  to_state: z.string().nullable(),
  leave: z.enum(['pause', 'deactivate']).nullable(),
  call: z
    .object({ tool: z.string(), summary: z.string(), input: jsonObject.optional() })
    .nullable()
    .describe("The call that waits. An edit's contents are left out unless the workflow captures output."),
  claimed: jsonObject.describe('What the agent sent with its request. Nothing has checked it.'),
  context: jsonObject.describe("The run's context before the request"),
  witnessed: engineObject('ObservedActivity', 'What the engine saw: files edited, commands run and checks'),
  url: z.string(),
  requested_at: time,
  expires_at: time.nullable(),
  decided_at: time.nullable(),
  decided_by: identity.nullable(),
  review_note: z.string().nullable(),
  edited_context: jsonObject.optional().describe('What the reviewer changed in approving it'),
});
export type ApprovalRequest = z.infer<typeof approval>;

export const approvalDecision = z.object({
  approval_id: id,
  status: z.enum(['approved', 'rejected']),
  review_note: note.nullish(),
  edited_context: jsonObject.nullish(),
});
export type ApprovalDecision = z.infer<typeof approvalDecision>;
