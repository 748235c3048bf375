import { z } from 'zod';
import { readLatestApproval } from '../../approvals/records.ts';
import { conflict } from '../../errors.ts';
import { runTable } from '../../runs/tables.ts';
import type { Services } from '../../services.ts';
import { findCurrentRun, type ToolCaller, type CurrentRun } from '../caller.ts';
import { defineTool, MAX_WAIT_SECONDS, noRunError, TOOL_PREFIX, requireRun, runIdArgument } from './tool.ts';
import { toNewStateView, toPendingView } from './views.ts';

const waitSeconds = z.number().min(0).optional().describe(`At most ${MAX_WAIT_SECONDS}`);
const capWaitSeconds = (seconds = MAX_WAIT_SECONDS): number => Math.min(seconds, MAX_WAIT_SECONDS);

/** `statewright wait` runs in a shell, where no hook stamps it. */
async function findOnlyWaitingRun(services: Services, caller: ToolCaller): Promise<CurrentRun> {
  const found = await services.store.find(runTable, {
    where: [
      ['status', '=', 'waiting'],
      ['key', '=', caller.key.id],
    ],
    limit: 2,
  });
  if (found.length > 1) throw conflict('Several runs of this key wait. Say which one with its run_id.');
  const current = found[0] && (await findCurrentRun(services, { ...caller, runId: found[0].id }));
  if (!current) throw noRunError();
  return current;
}

export const waitingTools = [
  defineTool('await_approval', {
    description:
      'Wait for the decision on the pending approval. Call again while the status is pending_approval.',
    input: { wait_seconds: waitSeconds, run_id: runIdArgument },
    readOnly: true,
    async run(services, caller, { wait_seconds }) {
      const current = await findCurrentRun(services, caller);
      const { record, actor } = current ?? (await findOnlyWaitingRun(services, caller));
      const number = record.run.pending?.number;
      const loaded = await services.runs.waitUntil(
        record.id,
        capWaitSeconds(wait_seconds),
        caller.signal(),
        ({ run }) => !number || run.pending?.number !== number,
      );
      const approval = await readLatestApproval(services, record);
      if (approval?.status === 'pending') return toPendingView(services.links, loaded);
      // What `statewright wait` prints may never be read, so there the hook tells it as well.
      if (!record.hooked || (current && !caller.runId)) await services.runs.clearNews(loaded.record);
      const { status, ...arrival } = toNewStateView(loaded, actor, loaded.record.news);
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
    input: {
      task: z.string(),
      model: z.string().optional(),
      workdir: z.string().optional(),
      run_id: runIdArgument,
    },
    async run(services, caller, { task, model, workdir }) {
      const current = await requireRun(services, caller);
      const { actor, record } = current;
      const handoff = services.handoffs.offer(caller.key, current, {
        task,
        model: model || null,
        workdir: workdir || null,
        actor,
      });
      const end = await services.handoffs.waitForResult(handoff, MAX_WAIT_SECONDS, caller.signal());
      if (!end)
        return {
          status: 'running',
          next: `sw-agent is still at work. Call ${TOOL_PREFIX}run_agent again, with the same task, to go on waiting.`,
        };
      const loaded = await services.runs.read(record.id);
      const { status, ...arrival } = toNewStateView(loaded, actor);
      const tried = {
        calls: loaded.record.calls - handoff.runAtStart.calls,
        refusals: loaded.record.refusals - handoff.runAtStart.refusals,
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
