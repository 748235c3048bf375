import { isDeepStrictEqual } from 'node:util';
import type { ApprovalRequest, ApprovalDecision } from '@statewright/api';
import { notFound, HttpError } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { auditWrite, SYSTEM } from '../people/audit.ts';
import type { Principal } from '../people/credentials.ts';
import { readApprovalDiff } from '../runs/diffs.ts';
import { throwIfRefused } from '../runs/runs.ts';
import type { Services } from '../services.ts';
import { mapPage } from '../store/index.ts';
import { approvalTable, toApprovalView, type ApprovalRecord } from './records.ts';

/** An approver key stands for an outside reviewer, whoever made it. */
export function requireOtherReviewer(
  { id }: Principal,
  { owner, self_approval }: Pick<ApprovalRequest, 'owner' | 'self_approval'>,
): void {
  if (self_approval || id !== owner.id) return;
  throw new HttpError(
    403,
    'self_approval',
    'This workflow does not let you approve for your own agent. Ask a teammate.',
  );
}

/** Ends an approval whose time is up, if it is still pending. */
export const expireApproval = ({ runs }: Services, runId: string): Promise<void> =>
  runs.withRun(runId, async (loaded) => {
    const { pending } = loaded.record.run;
    if (pending?.expiresAt === undefined || pending.expiresAt > Date.now()) return;
    await runs.step(
      loaded,
      { type: 'decision', approval: pending.number, decision: 'expired' },
      { by: SYSTEM },
    );
  });

export function createApprovalHandlers(services: Services) {
  const { store, runs, links } = services;

  async function requireApproval(id: string): Promise<ApprovalRecord> {
    const approval = await store.get(approvalTable, id);
    if (!approval) throw notFound('approval with this id');
    return approval;
  }

  async function decideApproval(
    by: Principal,
    { approval_id, status, review_note, edited_context }: ApprovalDecision,
  ): Promise<ApprovalRequest & { applied: boolean }> {
    const asked = await requireApproval(approval_id);
    if (status === 'approved') requireOtherReviewer(by, asked);
    const edits = (status === 'approved' && edited_context) || {};
    if (asked.kind !== 'transition' && Object.keys(edits).length > 0)
      throw new HttpError(
        422,
        'refused',
        'Only a transition can be approved with changes. Approve this as it is, or reject it with a note.',
      );
    const applied = await runs.withRun(asked.run_id, async (loaded) => {
      if (loaded.record.run.pending?.number !== asked.number) return false;
      const note = review_note || undefined;
      const request = {
        approval: asked.number,
        decision: status,
        by: by.name,
        note,
        context: edited_context ?? undefined,
      };
      const isLate = Date.now() >= (loaded.record.run.pending.expiresAt ?? Infinity);
      const details = services.redact({
        workflow: asked.workflow,
        run_id: asked.run_id,
        note,
        edited: Object.keys(edited_context ?? {}),
      });
      const extraWrites = () => (isLate ? [] : [auditWrite(by, `approval.${status}`, approval_id, details)]);
      throwIfRefused(await runs.step(loaded, { type: 'decision', ...request }, { by, extraWrites }));
      return true;
    });
    const decided = await requireApproval(approval_id);
    const hasSameEdits =
      applied || isDeepStrictEqual(services.redact(decided.edited_context ?? {}), services.redact(edits));
    if (decided.status === status && hasSameEdits) return { ...toApprovalView(links, decided), applied };
    const who = decided.decided_by ? ` by ${decided.decided_by.name}` : '';
    const how = decided.status === status ? ' with a different context, so yours was not applied' : '';
    throw new HttpError(
      409,
      'already_decided',
      `This approval is closed: it was ${decided.status}${who}${how}.`,
      {
        status: decided.status,
      },
    );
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
      return mapPage(page, (approval) => toApprovalView(links, approval));
    },
    'GET /api/approvals/:id': async ({ params }) => toApprovalView(links, await requireApproval(params.id)),
    'GET /api/approvals/:id/diff': async ({ params }) =>
      readApprovalDiff(store, (await requireApproval(params.id)).id),
    'POST /api/approval-callback': ({ principal, body }) => decideApproval(principal, body),
  } satisfies Partial<Handlers>;
}
