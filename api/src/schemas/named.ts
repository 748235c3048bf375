import { approval } from './approvals.ts';
import { errorBody } from './common.ts';
import { hookReply } from './hook.ts';
import { insights } from './insights.ts';
import { backup, upstream, webhook, webhookDelivery } from './operations.ts';
import { apiKey, auditEntry, identity, invitation, user } from './people.ts';
import { receiptEnvelope, receiptKey } from './receipts.ts';
import { logEntry, runDetail, runFile, runSummary } from './runs.ts';
import { changeDiff } from './tree.ts';
import { finding, versionSummary, workflowDetail, workflowSummary } from './workflows.ts';

/** The parts of responses that have a name in the OpenAPI document, and so a type in a generated client. */
export const listNamedSchemas = () => ({
  ApiKey: apiKey,
  Approval: approval,
  AuditEntry: auditEntry,
  Backup: backup,
  ChangeDiff: changeDiff,
  Error: errorBody,
  Finding: finding,
  HookReply: hookReply,
  Identity: identity,
  Insights: insights,
  Invitation: invitation,
  LogEntry: logEntry,
  Receipt: receiptEnvelope,
  ReceiptKey: receiptKey,
  RunDetail: runDetail,
  RunFile: runFile,
  RunSummary: runSummary,
  Upstream: upstream,
  User: user,
  VersionSummary: versionSummary,
  Webhook: webhook,
  WebhookDelivery: webhookDelivery,
  WorkflowDetail: workflowDetail,
  WorkflowSummary: workflowSummary,
});
