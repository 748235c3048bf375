import { z } from 'zod';
import { approval } from './approvals.ts';
import { count, jsonObject, httpUrl, label, time } from './common.ts';
import { logEntry, runSummary } from './runs.ts';

export const upstreamName = z
  .string()
  .max(32)
  .regex(/^[a-z0-9]+([-_][a-z0-9]+)*$/i, 'Use letters and digits, with single - or _ between them');

const secrets = z
  .record(z.string(), z.string())
  .optional()
  .describe('Never shown again. Leave it out to keep it.');
const upstreamBase = z.object({
  enabled: z.boolean().default(true),
  timeout_seconds: z.number().positive().max(3600).default(60),
});
export const upstreamSettings = z.discriminatedUnion('transport', [
  upstreamBase.extend({ transport: z.literal('http'), url: httpUrl, headers: secrets }),
  upstreamBase.extend({
    transport: z.literal('stdio'),
    command: z.string().min(1),
    args: z.array(z.string()).default([]),
    env: secrets,
  }),
]);
export type UpstreamSettings = z.infer<typeof upstreamSettings>;

export const upstream = z.object({
  name: z.string(),
  transport: z.enum(['http', 'stdio']),
  url: z.string().optional(),
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  secret_names: z.array(z.string()).describe('Of its headers or variables'),
  enabled: z.boolean(),
  timeout_seconds: z.number(),
  status: z.enum(['connected', 'down', 'disabled']),
  error: z.string().nullable(),
  tools: count,
});
export type Upstream = z.infer<typeof upstream>;

export const proxiedTool = z.object({
  name: z.string().describe('As workflows name it: mcp__<server>__<tool>'),
  server: z.string(),
  description: z.string(),
  input_schema: jsonObject,
});
export type ProxiedTool = z.infer<typeof proxiedTool>;

export const webhookEvent = z.enum(['approval.requested', 'approval.decided', 'run.finished']);
export type WebhookEvent = z.infer<typeof webhookEvent>;

export const webhookSettings = z.object({
  name: label,
  url: httpUrl,
  format: z.enum(['standard', 'slack', 'discord']).default('standard'),
  events: z.array(webhookEvent).min(1).default(webhookEvent.options),
  enabled: z.boolean().default(true),
});
export const webhook = webhookSettings.extend({
  id: z.string(),
  created_at: time,
  disabled_reason: z.string().optional().describe('Why the gateway itself disabled it'),
});
export const webhookSecret = z.string().describe('For verifying signatures; shown once');
export type Webhook = z.infer<typeof webhook>;

export const webhookDelivery = z.object({
  id: z.string(),
  event: z.string(),
  status: z.enum(['pending', 'delivered', 'failed']),
  attempts: count,
  error: z.string().nullable(),
  created_at: time,
  next_attempt_at: time.nullable(),
});
export type WebhookDelivery = z.infer<typeof webhookDelivery>;

export const backup = z.object({ name: z.string(), size: count, created_at: time });
export type Backup = z.infer<typeof backup>;

export const streamEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('run'), run: runSummary, entry: logEntry.optional() }),
  z.object({ type: z.literal('approval'), approval }),
  z.object({ type: z.literal('workflow'), name: z.string() }),
  z.object({ type: z.literal('key'), id: z.string() }).describe("The key's hook reported in"),
  z.object({ type: z.literal('user'), id: z.string() }).describe("The user's role or status changed"),
  z.object({ type: z.literal('reset') }).describe('The stream began, or events were missed: read afresh'),
]);
export type StreamEvent = z.infer<typeof streamEvent>;
