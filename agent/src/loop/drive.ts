import { errorMessage } from '@statewright/client';
import { ModelError } from '../model/model.ts';
import { Ladders } from './ladders.ts';
import { Models } from './models.ts';
import { consult, hearDecision } from './people.ts';
import { Stay } from './stay.ts';
import { viewOf, visitOf, type Work } from './work.ts';

/** Why the driving stopped. `over`: the run is no longer active. `moved`: its one state was left. */
export type Ending =
  | { kind: 'over' | 'moved' | 'waiting' | 'out_of_steps' | 'interrupted' }
  /** `stuck`: no model finds a way on. `unavailable`: something that the run needs is down or missing. */
  | { kind: 'stuck' | 'unavailable'; error: string };

/** Has models work through the run until it ends or cannot go on. It never throws, and leaves the run as it stands. */
export async function drive(work: Work): Promise<Ending> {
  const { session, settings, memory, signal } = work;
  const models = new Models(work);
  const ladders = new Ladders(work);
  const limit = memory.steps + settings.maxSteps;
  let model = '';
  let stay: Stay | undefined;
  hearDecision(work);
  for (;;) {
    try {
      const { status } = session.run;
      if (status !== 'active' && status !== 'waiting') return { kind: 'over' };
      if (work.onlyVisit !== undefined && visitOf(session) !== work.onlyVisit) return { kind: 'moved' };
      signal.throwIfAborted();
      if (status === 'waiting') {
        if (await consult(work)) continue;
        return { kind: 'waiting' };
      }
      if (stay?.visit !== visitOf(session)) {
        const route = await ladders.route();
        [stay, model] = [new Stay(work, route), route.model];
      }
      if (memory.news || memory.held) await stay.catchUp();
      else if (stay.stuck) {
        const error = `${model} is stuck in "${viewOf(session).state}": ${stay.stuck}.`;
        if (!ladders.climb(error)) return { kind: 'stuck', error: `${error} Try a more capable model.` };
        stay = undefined;
      } else if (memory.steps >= limit) return { kind: 'out_of_steps' };
      else await stay.step(models, ++memory.steps);
    } catch (error) {
      if (signal.aborted) return { kind: 'interrupted' };
      if (!(error instanceof ModelError)) return { kind: 'unavailable', error: errorMessage(error) };
      if (!ladders.climb(error.message))
        return { kind: 'unavailable', error: `${error.message} ${error.remedy}` };
      stay = undefined;
    }
  }
}
