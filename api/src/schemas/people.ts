import { z } from 'zod';
import { KEY_ROLES, ROLES, USER_ROLES } from '../roles.ts';
import { jsonObject, label, time, workflowName } from './common.ts';

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(200)
  .pipe(z.email('Expected an email address, such as name@example.com'));
export const password = z
  .string()
  .min(10)
  .refine((text) => new TextEncoder().encode(text).length <= 71, 'A password can be at most 71 bytes long');

/** Who did something. The name is the one they had then. */
export const identity = z.object({ id: z.string(), name: z.string() });
export type Identity = z.infer<typeof identity>;

export const user = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  role: z.enum(USER_ROLES),
  disabled: z.boolean(),
  created_at: time,
});
export type User = z.infer<typeof user>;

export const signInResult = z.object({
  token: z.string().describe('A bearer token'),
  expires_at: time,
  user,
});
export type SignInResult = z.infer<typeof signInResult>;

export const currentCredential = identity.extend({
  kind: z.enum(['user', 'key', 'admin_token']),
  role: z.enum(ROLES),
  email: z.string().optional(),
  workflow: z.string().optional().describe('The workflow that the key is pinned to'),
  last_hook_at: time.optional(),
  gateway: z.object({
    url: z.string(),
    version: z.string(),
    client: z.string().describe('The package that installs the client of this build'),
  }),
});
export type CurrentCredential = z.infer<typeof currentCredential>;

export const invitation = z.object({
  id: z.string(),
  kind: z.enum(['setup', 'invite', 'reset']),
  email: z.string().nullable().describe('null when whoever opens the link chooses it'),
  role: z.enum(USER_ROLES),
  expires_at: time,
});
export type Invitation = z.infer<typeof invitation>;

export const issuedInvitation = invitation.extend({
  token: z.string(),
  url: z.string().describe('Shown once'),
});
export type IssuedInvitation = z.infer<typeof issuedInvitation>;

export const newApiKey = z.strictObject({
  name: label,
  role: z.enum(KEY_ROLES).default('agent'),
  workflow: workflowName
    .nullish()
    .describe('Pins an agent key: each of its sessions starts in this workflow, locked'),
});

export const apiKey = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(KEY_ROLES),
  workflow: z.string().nullable(),
  prefix: z.string().describe("The key's first characters"),
  owner: identity,
  created_at: time,
  revoked_at: time.nullable(),
  last_used_at: time.nullable(),
  last_hook_at: time.nullable(),
  last_host: z.string().nullable(),
  last_client: z
    .string()
    .nullable()
    .describe('The version and build of the client whose hook was last heard'),
});
export type ApiKey = z.infer<typeof apiKey>;

export const issuedApiKey = apiKey.extend({ key: z.string().describe('Shown once') });
export type IssuedApiKey = z.infer<typeof issuedApiKey>;

export const setupCode = apiKey.extend({
  code: z.string().describe('For `statewright setup --code`. Shown once.'),
  expires_at: time,
});
export type SetupCode = z.infer<typeof setupCode>;

export const auditEntry = z.object({
  id: z.string(),
  at: time,
  by: identity,
  action: z.string().describe('Such as workflow.published or approval.rejected'),
  subject: z.string(),
  details: jsonObject,
});
export type AuditEntry = z.infer<typeof auditEntry>;
