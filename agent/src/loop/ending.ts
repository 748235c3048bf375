import { describeStanding } from '@statewright/engine/internal';
import type { AgentEventBody } from '../events.ts';
import { truncate } from '../text.ts';
import type { RunEnding } from './drive.ts';
import { collectResults, uploadResults } from './results.ts';
import { currentSnapshot, type RunContext } from './run-context.ts';

export const EXIT_CODES = { success: 0, failure: 1, usage: 2, paused: 3, interrupted: 130 } as const;

export function emitRunStarted({ session, emit }: RunContext): void {
  const { id, name, url, workflow } = session;
  emit({
    event: 'machine_loaded',
    workflow: name,
    run_id: id,
    states: [...workflow.states.keys()],
    state: currentSnapshot(session).state,
    url,
  });
}

/** The event that closes the stream, and the exit status. `resume` is the command that goes on with the run. */
export function describeEnding(
  { session, settings, memory }: RunContext,
  ending: RunEnding,
  resume?: string,
): { event: AgentEventBody; exit: number } {
  const { status, pending } = session.run;
  switch (ending.kind) {
    case 'over':
    case 'moved': {
      if (ending.kind === 'over' && status === 'paused')
        return { event: { event: 'paused', reason: 'The run was paused.', resume }, exit: EXIT_CODES.paused };
      const success = status === 'completed' || ending.kind === 'moved';
      const event = {
        event: 'completed',
        steps: memory.steps,
        success,
        state: currentSnapshot(session).state,
        status,
      } as const;
      return { event, exit: success ? EXIT_CODES.success : EXIT_CODES.failure };
    }
    case 'waiting':
      return {
        event: {
          event: 'paused',
          reason: `The run waits for ${pending ? 'approval' : 'an answer'}.`,
          resume,
        },
        exit: EXIT_CODES.paused,
      };
    case 'interrupted':
      return {
        event: { event: 'paused', reason: 'The runner was stopped.', resume },
        exit: EXIT_CODES.interrupted,
      };
    case 'out_of_steps':
      return { event: { event: 'aborted', max_steps: settings.maxSteps, resume }, exit: EXIT_CODES.failure };
    case 'stuck':
      return { event: { event: 'agent_failed', error: ending.error }, exit: EXIT_CODES.failure };
    case 'unavailable':
      return { event: { event: 'agent_failed', error: ending.error, resume }, exit: EXIT_CODES.failure };
  }
}

/** Fails or pauses a run that is still active, so that it is not left with no runner, and reports a finished run's results. */
export async function finalizeRun(context: RunContext, ending: RunEnding): Promise<void> {
  const { session, settings } = context;
  if (session.run.checkouts?.some(({ files }) => files.length > 0)) {
    context.emit({
      event: 'notice',
      kind: 'files',
      message: `The run ${describeStanding(session.workflow, session.run)}`,
    });
  }
  if (session.run.status === 'active') {
    const stopped =
      ending.kind === 'out_of_steps'
        ? `The runner stopped after ${settings.maxSteps} steps.`
        : 'The runner stopped.';
    await session.send({
      type: ending.kind === 'stuck' ? 'fail' : 'suspend',
      reason: truncate('error' in ending ? ending.error : stopped, 2000),
    });
  }
  if (ending.kind !== 'over') return;
  await uploadResults(context);
  const { fields, files } = await collectResults(context);
  if (files.length + Object.keys(fields).length > 0) context.emit({ event: 'result', fields, files });
}
