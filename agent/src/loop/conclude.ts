import type { EventBody } from '../events.ts';
import { preview } from '../text.ts';
import type { Ending } from './drive.ts';
import { resultsOf, uploadResults } from './results.ts';
import { viewOf, type Work } from './work.ts';

export const EXIT = { success: 0, failure: 1, usage: 2, paused: 3, interrupted: 130 } as const;

export function begin({ session, emit }: Work): void {
  const { id, name, url, workflow } = session;
  emit({
    event: 'machine_loaded',
    workflow: name,
    run_id: id,
    states: [...workflow.states.keys()],
    state: viewOf(session).state,
    url,
  });
}

/** The event that closes the stream, and the exit status. `resume` is the command that goes on with the run. */
export function closing(
  { session, settings, memory }: Work,
  ending: Ending,
  resume?: string,
): { event: EventBody; exit: number } {
  const { status, pending } = session.run;
  switch (ending.kind) {
    case 'over':
    case 'moved': {
      if (ending.kind === 'over' && status === 'paused')
        return { event: { event: 'paused', reason: 'The run was paused.', resume }, exit: EXIT.paused };
      const success = status === 'completed' || ending.kind === 'moved';
      const event = {
        event: 'completed',
        steps: memory.steps,
        success,
        state: viewOf(session).state,
        status,
      } as const;
      return { event, exit: success ? EXIT.success : EXIT.failure };
    }
    case 'waiting':
      return {
        event: {
          event: 'paused',
          reason: `The run waits for ${pending ? 'approval' : 'an answer'}.`,
          resume,
        },
        exit: EXIT.paused,
      };
    case 'interrupted':
      return {
        event: { event: 'paused', reason: 'The runner was stopped.', resume },
        exit: EXIT.interrupted,
      };
    case 'out_of_steps':
      return { event: { event: 'aborted', max_steps: settings.maxSteps, resume }, exit: EXIT.failure };
    case 'stuck':
      return { event: { event: 'agent_failed', error: ending.error }, exit: EXIT.failure };
    case 'unavailable':
      return { event: { event: 'agent_failed', error: ending.error, resume }, exit: EXIT.failure };
  }
}

/** Leaves a run that this runner owns ended or resumable, never active with nobody at work, and hands over its results. */
export async function settle(work: Work, ending: Ending): Promise<void> {
  const { session, settings } = work;
  if (session.run.status === 'active') {
    const stopped =
      ending.kind === 'out_of_steps'
        ? `The runner stopped after ${settings.maxSteps} steps.`
        : 'The runner stopped.';
    await session.send({
      type: ending.kind === 'stuck' ? 'fail' : 'suspend',
      reason: preview('error' in ending ? ending.error : stopped, 2000),
    });
  }
  if (ending.kind !== 'over') return;
  await uploadResults(work);
  const { fields, files } = resultsOf(work);
  if (files.length + Object.keys(fields).length > 0) work.emit({ event: 'result', fields, files });
}
