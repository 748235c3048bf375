import type { ApprovalRequest } from '@statewright/api';
import {
  getPosition,
  summarizeAction,
  getObservedActivity,
  type Approval,
  type Input,
  type RunEvent,
  type StartInput,
} from '@statewright/engine/internal';
import { isoTime, newId } from '../ids.ts';
import type { Links } from '../links.ts';
import { toIdentity } from '../people/audit.ts';
import type { LoadedRun, StepOptions } from '../runs/change.ts';
import type { RunRecord } from '../runs/tables.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { Table, type Store, type Write } from '../store/index.ts';

const LATEST_TIME = Date.UTC(9999, 0);

export type ApprovalRecord = Omit<ApprovalRequest, 'approval_id' | 'url' | 'task'> & {
  id: string;
  number: number;
  /** Absent in the records of 0.1.0. */
  task?: string | null;
};

export const approvalTable = new Table<ApprovalRecord>('approvals', ({ run_id, status }) => ({
  run: run_id,
  status,
}));

export const toApprovalView = (
  links: Links,
  { id, number, task = null, ...approval }: ApprovalRecord,
): ApprovalRequest => ({
  approval_id: id,
  ...approval,
  task,
  url: links.approval(id),
});

export async function readLatestApproval(
  { store, links }: Infrastructure,
  record: RunRecord,
): Promise<ApprovalRequest | null> {
  const approval = record.approval ? await store.get(approvalTable, record.approval) : undefined;
  return approval ? toApprovalView(links, approval) : null;
}

/** Either the run's workflow or the invoked one that asks can forbid it. */
export const allowsSelfApproval = ({ record, workflow }: LoadedRun, actor: string): boolean =>
  [workflow, getPosition(workflow, record.run, actor).workflow].every(
    ({ meta }) => meta.self_approval !== false,
  );

/** The link to the pending approval, unless it is decided somewhere else. */
export function linkToPendingApproval(links: Links, { record, workflow }: LoadedRun): string | undefined {
  const isShown = record.run.pending && workflow.meta.approval_mode !== 'external';
  return isShown && record.approval ? links.approval(record.approval) : undefined;
}

function describeWaitingCall(
  { workflow }: LoadedRun,
  input: StartInput | Input,
  { call }: StepOptions,
): ApprovalRecord['call'] {
  if (input.type !== 'action') return null;
  const { action } = input;
  const isShown = !action.edits || workflow.meta.capture_output;
  return {
    tool: action.tool,
    summary: summarizeAction(action),
    input: isShown ? call?.input : undefined,
  };
}

function createApprovalRecord(
  loaded: LoadedRun,
  approval: Approval,
  call: ApprovalRecord['call'],
): ApprovalRecord {
  const { record, workflow } = loaded;
  const move = approval.kind === 'transition' ? approval : undefined;
  return {
    id: newId(),
    number: approval.number,
    status: 'pending',
    kind: approval.kind,
    run_id: record.id,
    workflow: record.pin.name,
    project: record.project,
    owner: record.owner,
    self_approval: allowsSelfApproval(loaded, approval.actor),
    task: record.task,
    message: approval.message,
    from_state: approval.state,
    event: move?.event ?? null,
    to_state: move?.to ?? null,
    leave: approval.kind === 'leave' ? approval.how : null,
    call,
    claimed: move?.data ?? {},
    context: getPosition(workflow, record.run, approval.actor).frame.context,
    witnessed: getObservedActivity(workflow, record.run),
    requested_at: isoTime(approval.requestedAt),
    expires_at: approval.expiresAt === undefined ? null : isoTime(Math.min(approval.expiresAt, LATEST_TIME)),
    decided_at: null,
    decided_by: null,
    review_note: null,
  };
}

/** The approvals that a step closed and opened. `loaded` is the run after it, still naming the approval before it. */
export async function collectApprovalChanges(
  store: Store,
  loaded: LoadedRun,
  input: StartInput | Input,
  events: RunEvent[],
  options: StepOptions,
): Promise<{ approval: ApprovalRecord; write: Write }[]> {
  const changed = [];
  for (const event of events) {
    if (event.type === 'approval_requested') {
      const approval = createApprovalRecord(
        loaded,
        event.approval,
        describeWaitingCall(loaded, input, options),
      );
      changed.push({ approval, write: approvalTable.create(approval) });
    } else if (event.type === 'approval_closed') {
      const open = await store.get(approvalTable, loaded.record.approval ?? '');
      if (!open) throw new Error(`The pending approval of run ${loaded.record.id} is not in the store.`);
      const by = ['approved', 'rejected'].includes(event.end) ? options.by : undefined;
      const approval = {
        ...open,
        status: event.end,
        decided_at: isoTime(input.at),
        decided_by: by ? toIdentity(by) : null,
        review_note: event.note ?? null,
        edited_context: input.type === 'decision' && event.end === 'approved' ? input.context : undefined,
      };
      changed.push({ approval, write: approvalTable.update(approval) });
    }
  }
  return changed;
}
