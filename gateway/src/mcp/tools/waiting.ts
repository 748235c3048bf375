import { z } from 'zod';
import { latestApproval } from '../../approvals/records.ts';
import { conflict } from '../../errors.ts';
import { runTable } from '../../runs/tables.ts';
import type { Services } from '../../services.ts';
import { currentRun, type Caller, type Current } from '../caller.ts';
import { defineTool, LONGEST_WAIT_SECONDS, noRun, PREFIX, requireRun, runId } from './tool.ts';
import { arrivalView, pendingView } from './views.ts';

const waitSeconds = z.number().min(0).optional().describe(`At most ${LONGEST_WAIT_SECONDS}`);
const capped = (seconds = LONGEST_WAIT_SECONDS): number => Math.min(seconds, LONGEST_WAIT_SECONDS);

/** `statewright wait` runs in a shell, where no hook stamps it. */
async function onlyWaitingRun(services: Services, caller: Caller): Promise<Current> {
  const found = await services.store.find(runTable, {
    where: [
      ['status', '=', 'waiting'],
      ['key', '=', caller.key.id],
    ],
    limit: 2,
  });
  if (found.length > 1) throw conflict('Several runs of this key wait. Say which one with its run_id.');
  const current = found[0] && (await currentRun(services, { ...caller, runId: found[0].id }));
  if (!current) throw noRun();
  return current;
}

export const waitingTools = [
  defineTool('await_approval', {
    description:
      'Wait for the decision on the pending approval. Call again while the status is pending_approval.',
    input: { wait_seconds: waitSeconds, run_id: runId },
    readOnly: true,
    async run(services, caller, { wait_seconds }) {
      const current = await currentRun(services, caller);
      const { record, actor } = current ?? (await onlyWaitingRun(services, caller));
      const number = record.run.pending?.number;
      const held = await services.runs.until(
        record.id,
        capped(wait_seconds),
        caller.signal(),
        ({ run }) => !number || run.pending?.number !== number,
      );
      const approval = await latestApproval(services, record);
      if (approval?.status === 'pending') return pendingView(services.links, held);
      // What `statewright wait` prints may never be read, so there the hook tells it as well.
      if (!record.hooked || (current && !caller.runId)) await services.runs.markHeard(held.record);
      const { status, ...arrival } = arrivalView(held, actor, held.record.news);
      return {
        status: approval?.status ?? 'none',
        approval_id: approval?.approval_id,
        review_note: approval?.review_note ?? undefined,
        run_id: record.id,
        run_status: status,
        ...arrival,
      };
    },
  }),

  defineTool('run_agent', {
    description: 'Hand the current state to sw-agent, which works on it with a local model.',
    input: { task: z.string(), model: z.string().optional(), workdir: z.string().optional(), run_id: runId },
    async run(services, caller, { task, model, workdir }) {
      const current = await requireRun(services, caller);
      const { actor, record } = current;
      const handoff = services.handoffs.offer(caller.key, current, {
        task,
        model: model || null,
        workdir: workdir || null,
        actor,
      });
      const end = await services.handoffs.outcome(handoff, LONGEST_WAIT_SECONDS, caller.signal());
      if (!end)
        return {
          status: 'running',
          next: `sw-agent is still at work. Call ${PREFIX}run_agent again, with the same task, to go on waiting.`,
        };
      const held = await services.runs.read(record.id);
      const { status, ...arrival } = arrivalView(held, actor);
      const tried = {
        calls: held.record.calls - handoff.before.calls,
        refusals: held.record.refusals - handoff.before.refusals,
      };
      return {
        status: end.success ? 'completed' : 'failed',
        ...end,
        ...tried,
        run_status: status,
        ...arrival,
      };
    },
  }),
];
