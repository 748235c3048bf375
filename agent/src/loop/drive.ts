import { errorMessage } from '@statewright/client';
import { ModelError } from '../model/model.ts';
import { inWorkdir } from '../workdir/access.ts';
import { ModelLadders } from './model-ladders.ts';
import { ModelClient } from './model-client.ts';
import { waitForPerson, applyRemoteDecision } from './people.ts';
import { performStateCommand } from './state-command.ts';
import { StateVisit } from './state-visit.ts';
import { currentSnapshot, currentVisitNumber, type RunContext } from './run-context.ts';
import { reportChangedTrees } from './working-tree.ts';

/** Why the loop stopped. `over`: the run is no longer active. `moved`: it left the single state that it was to run. */
export type RunEnding =
  | { kind: 'over' | 'moved' | 'waiting' | 'out_of_steps' | 'interrupted' }
  /** `stuck`: no model finds a way on. `unavailable`: something that the run needs is down or missing. */
  | { kind: 'stuck' | 'unavailable'; error: string };

/** The main loop: asks a model and performs its calls until the run ends or cannot go on.
 * It never throws, and it neither pauses nor fails the run: `finalizeRun` does that. */
export async function driveRun(context: RunContext): Promise<RunEnding> {
  const { session, settings, memory, signal } = context;
  const models = new ModelClient(context);
  const ladders = new ModelLadders(context);
  // Both limits stop a run that goes on with nobody watching, so a person's reply starts them again.
  let limit = memory.steps + settings.maxSteps;
  let commands = 0;
  let model = '';
  let visit: StateVisit | undefined;
  applyRemoteDecision(context);
  for (;;) {
    try {
      const { status } = session.run;
      if (status !== 'active' && status !== 'waiting') return { kind: 'over' };
      if (context.onlyVisit !== undefined && currentVisitNumber(session) !== context.onlyVisit)
        return { kind: 'moved' };
      signal.throwIfAborted();
      if (status === 'waiting') {
        if (!(await waitForPerson(context))) return { kind: 'waiting' };
        [limit, commands] = [memory.steps + settings.maxSteps, 0];
        continue;
      }
      if (!session.run.checkouts && visit?.number !== currentVisitNumber(session))
        await reportChangedTrees(context);
      const { run_command } = currentSnapshot(session);
      if (run_command !== undefined) {
        if (++commands > settings.maxSteps) return { kind: 'out_of_steps' };
        await performStateCommand(context, run_command);
        continue;
      }
      commands = 0;
      if (visit?.number !== currentVisitNumber(session)) {
        const route = await ladders.selectRoute();
        const listing = await inWorkdir(context, 'listFiles');
        [visit, model] = [new StateVisit(context, route, listing), route.model];
      }
      if (memory.news || memory.held) await visit.resumeAfterDecision();
      else if (visit.stuckReason) {
        const error = `${model} is stuck in "${currentSnapshot(session).state}": ${visit.stuckReason}.`;
        if (!ladders.escalate(error)) return { kind: 'stuck', error: `${error} Try a more capable model.` };
        visit = undefined;
      } else if (memory.steps >= limit) return { kind: 'out_of_steps' };
      else await visit.step(models, ++memory.steps);
    } catch (error) {
      if (signal.aborted) return { kind: 'interrupted' };
      if (!(error instanceof ModelError)) return { kind: 'unavailable', error: errorMessage(error) };
      if (!ladders.escalate(error.message))
        return { kind: 'unavailable', error: `${error.message} ${error.remedy}` };
      visit = undefined;
    }
  }
}
