import type { ApprovalRequest, ApprovalStatus, ApprovalDecision } from '@statewright/api';
import { withGateway, type TeamOptions } from './connect.ts';
import { evidence } from './evidence.ts';
import { facts, fields, print, printLines, printList, section, when } from '../terminal/output.ts';
import { atTerminal, confirm } from '../terminal/prompt.ts';

function request({ kind, from_state, event, to_state, call, leave }: ApprovalRequest): string {
  if (kind === 'transition') return `${event}: ${from_state} → ${to_state}`;
  return kind === 'tool' ? `call ${call?.summary}` : `${leave} in ${from_state}`;
}

const describe = (approval: ApprovalRequest): string[] => [
  ...facts({
    Approval: approval.approval_id,
    Status: approval.status,
    Request: request(approval),
    Message: approval.message,
    Workflow: approval.workflow,
    Run: approval.run_id,
    Project: approval.project,
    'Agent of': approval.owner.name,
    Asked: when(approval.requested_at),
    Expires: when(approval.expires_at),
    'Decided by': approval.decided_by?.name,
    Note: approval.review_note,
    Link: approval.url,
  }),
  ...section('Arguments', fields(approval.call?.input ?? {})),
  ...evidence(approval.witnessed),
  ...section('Context', fields(approval.context)),
  ...section('The agent says (not checked)', fields(approval.claimed)),
];

export const list = (options: TeamOptions & { status: ApprovalStatus | 'all'; limit: number }) =>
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
        ASKED: (approval) => when(approval.requested_at),
        REQUEST: request,
      },
      status ? `No approval is ${status}.` : 'There are no approvals.',
    );
  });

export const show = (id: string, options: TeamOptions) =>
  withGateway(options, 'approver', async (api) => {
    const approval = await api.request('GET /api/approvals/:id', { params: { id } });
    print(options, approval, describe(approval));
  });

interface DecideOptions extends TeamOptions {
  note?: string;
  context?: Record<string, unknown>;
  yes?: boolean;
}

export const decide = (id: string, status: ApprovalDecision['status'], options: DecideOptions) =>
  withGateway(options, 'approver', async (api) => {
    if (status === 'approved' && atTerminal() && !options.yes && !options.json) {
      printLines([...describe(await api.request('GET /api/approvals/:id', { params: { id } })), '']);
      await confirm('Approve?');
    }
    const approval = await api.request('POST /api/approval-callback', {
      body: { approval_id: id, status, review_note: options.note, edited_context: options.context },
    });
    print(options, approval, [`${request(approval)} is ${approval.status}.`]);
  });
