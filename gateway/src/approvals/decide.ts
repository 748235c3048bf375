import type { ApprovalRequest, ApprovalDecision } from '@statewright/api';
import { notFound, Problem } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { audit, SYSTEM } from '../people/audit.ts';
import type { Principal } from '../people/credentials.ts';
import { requireTaken } from '../runs/runs.ts';
import type { Services } from '../services.ts';
import { mapList } from '../store/index.ts';
import { approvalTable, approvalView, type ApprovalRecord } from './records.ts';

/** An approver key stands for an outside reviewer, whoever made it. */
export function requireOtherReviewer(
  { id }: Principal,
  { owner, self_approval }: Pick<ApprovalRequest, 'owner' | 'self_approval'>,
): void {
  if (self_approval || id !== owner.id) return;
  throw new Problem(
    403,
    'self_approval',
    'This workflow does not let you approve for your own agent. Ask a teammate.',
  );
}

/** Ends an approval whose time is up, if it is still pending. */
export const expire = ({ runs }: Services, runId: string): Promise<void> =>
  runs.with(runId, async (held) => {
    const { pending } = held.record.run;
    if (pending?.expiresAt === undefined || pending.expiresAt > Date.now()) return;
    await runs.step(
      held,
      { type: 'decision', approval: pending.number, decision: 'expired' },
      { by: SYSTEM },
    );
  });

export function approvalHandlers(services: Services) {
  const { store, runs, links } = services;

  async function approvalOf(id: string): Promise<ApprovalRecord> {
    const approval = await store.get(approvalTable, id);
    if (!approval) throw notFound('approval with this id');
    return approval;
  }

  async function decide(
    by: Principal,
    { approval_id, status, review_note, edited_context }: ApprovalDecision,
  ): Promise<ApprovalRecord> {
    const asked = await approvalOf(approval_id);
    if (status === 'approved') requireOtherReviewer(by, asked);
    await runs.with(asked.run_id, async (held) => {
      if (held.record.run.pending?.number !== asked.number) return;
      const note = review_note || undefined;
      const request = {
        approval: asked.number,
        decision: status,
        by: by.name,
        note,
        context: edited_context ?? undefined,
      };
      const isLate = Date.now() >= (held.record.run.pending.expiresAt ?? Infinity);
      const details = services.redact({
        workflow: asked.workflow,
        run_id: asked.run_id,
        note,
        edited: Object.keys(edited_context ?? {}),
      });
      const also = () => (isLate ? [] : [audit(by, `approval.${status}`, approval_id, details)]);
      requireTaken(await runs.step(held, { type: 'decision', ...request }, { by, also }));
    });
    const decided = await approvalOf(approval_id);
    if (decided.status === status) return decided;
    const who = decided.decided_by ? ` by ${decided.decided_by.name}` : '';
    throw new Problem(409, 'already_decided', `This approval is closed: it was ${decided.status}${who}.`, {
      status: decided.status,
    });
  }

  return {
    'GET /api/approvals': async ({ query }) => {
      const page = await store.page(
        approvalTable,
        [
          ['status', '=', query.status],
          ['run', '=', query.run_id],
        ],
        query,
      );
      return mapList(page, (approval) => approvalView(links, approval));
    },
    'GET /api/approvals/:id': async ({ params }) => approvalView(links, await approvalOf(params.id)),
    'POST /api/approval-callback': async ({ principal, body }) =>
      approvalView(links, await decide(principal, body)),
  } satisfies Partial<Handlers>;
}
