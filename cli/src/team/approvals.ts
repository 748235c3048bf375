import type { ApprovalRequest, ApprovalStatus, ApprovalDecision, ChangeDiff } from '@statewright/api';
import type { ApiClient } from '@statewright/api/client';
import { getQuestion } from '@statewright/api/evidence-text';
import { withGateway, type GatewayFlags } from './connect.ts';
import { formatDiff, formatEvidence } from './evidence.ts';
import {
  formatLabelledValues,
  formatFields,
  printResult,
  printLines,
  printList,
  formatSection,
  formatTime,
} from '../terminal/output.ts';
import { isInteractive, confirmOrThrow } from '../terminal/prompt.ts';

function summarizeRequest({ kind, from_state, event, to_state, call, leave }: ApprovalRequest): string {
  if (kind === 'transition') return `${event}: ${from_state} → ${to_state}`;
  return kind === 'tool' ? `call ${call?.summary}` : `${leave} in ${from_state}`;
}

async function readApprovalWithDiff(
  api: ApiClient,
  id: string,
): Promise<ApprovalRequest & { diff: ChangeDiff }> {
  const approval = await api.request('GET /api/approvals/:id', { params: { id } });
  return { ...approval, diff: await api.request('GET /api/approvals/:id/diff', { params: { id } }) };
}

const formatApproval = (approval: ApprovalRequest & { diff: ChangeDiff }): string[] => [
  ...formatLabelledValues({
    Approval: approval.approval_id,
    Status: approval.status,
    Request: summarizeRequest(approval),
    Task: approval.task,
    Message: getQuestion(approval),
    Workflow: approval.workflow,
    Run: approval.run_id,
    Project: approval.project,
    'Agent of': approval.owner.name,
    Asked: formatTime(approval.requested_at),
    Expires: formatTime(approval.expires_at),
    'Decided by': approval.decided_by?.name,
    Note: approval.review_note,
    Link: approval.url,
  }),
  ...formatSection('Arguments', formatFields(approval.call?.input ?? {})),
  ...formatEvidence(approval.witnessed),
  ...formatSection('Context', formatFields(approval.context)),
  ...formatSection('The agent says (not checked)', formatFields(approval.claimed)),
  ...formatDiff(approval.witnessed.changes, approval.diff),
];

export const listApprovals = (options: GatewayFlags & { status: ApprovalStatus | 'all'; limit: number }) =>
  withGateway(options, 'approver', async (api) => {
    const status = options.status === 'all' ? undefined : options.status;
    const { items } = await api.request('GET /api/approvals', { query: { status, limit: options.limit } });
    printList(
      options,
      items,
      {
        ID: (approval) => approval.approval_id,
        STATUS: (approval) => approval.status,
        WORKFLOW: (approval) => approval.workflow,
        'AGENT OF': (approval) => approval.owner.name,
        ASKED: (approval) => formatTime(approval.requested_at),
        REQUEST: summarizeRequest,
      },
      status ? `No approval is ${status}.` : 'There are no approvals.',
    );
  });

export const showApproval = (id: string, options: GatewayFlags) =>
  withGateway(options, 'approver', async (api) => {
    const approval = await readApprovalWithDiff(api, id);
    printResult(options, approval, formatApproval(approval));
  });

interface DecideOptions extends GatewayFlags {
  note?: string;
  context?: Record<string, unknown>;
  yes?: boolean;
}

export const decideApproval = (id: string, status: ApprovalDecision['status'], options: DecideOptions) =>
  withGateway(options, 'approver', async (api) => {
    if (status === 'approved' && isInteractive() && !options.yes && !options.json) {
      printLines([...formatApproval(await readApprovalWithDiff(api, id)), '']);
      await confirmOrThrow('Approve?');
    }
    const approval = await api.request('POST /api/approval-callback', {
      body: { approval_id: id, status, review_note: options.note, edited_context: options.context },
    });
    printResult(options, approval, [
      approval.applied
        ? `${summarizeRequest(approval)} is ${approval.status}.`
        : `${summarizeRequest(approval)} was already ${approval.status} by ${approval.decided_by?.name}. No note or edit of this call was applied.`,
    ]);
  });
