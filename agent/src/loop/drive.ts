import { messageOf } from '@statewright/client';
import { modelLabel } from '../lines.ts';
import { ModelError, type Route } from '../model/model.ts';
import { listModels } from '../model/ollama.ts';
import { ladderOf } from '../settings.ts';
import { Models } from './models.ts';
import { consult, hearDecision } from './people.ts';
import { Stay } from './stay.ts';
import { hereIn, viewOf, visitOf, type Work } from './work.ts';

/** Why the driving stopped. `over`: the run is no longer active. `moved`: its one state was left. */
export type Ending =
  | { kind: 'over' | 'moved' | 'waiting' | 'out_of_steps' | 'interrupted' }
  /** `stuck`: no model finds a way on. `unavailable`: something that the run needs is down or missing. */
  | { kind: 'stuck' | 'unavailable'; error: string };

async function newestModel(url: string): Promise<string> {
  const model = (await listModels(url)).find((name) => !name.includes('embed'));
  if (model) return model;
  throw new ModelError(
    'fatal',
    `Ollama at ${url} has no model.`,
    'Get one with "ollama pull", or try --model echo.',
  );
}

/** Which rung of its ladder each state has reached. A state that is entered again stays on its rung. */
class Ladders {
  readonly #work: Work;
  readonly #rungs = new Map<object, number>();
  #announced?: string;

  constructor(work: Work) {
    this.#work = work;
  }

  #here() {
    const { session, settings } = this.#work;
    const { state } = hereIn(session);
    const ladder = ladderOf(settings, viewOf(session), session.run.draft ? {} : state.definition);
    return { state, rung: this.#rungs.get(state) ?? 0, ladder };
  }

  async route(): Promise<Route> {
    const { ladder, rung } = this.#here();
    const route = ladder[rung];
    if (!route) throw new Error('The model ladder has no rung left.');
    const model = route.model ?? (await newestModel(route.url));
    if (model !== this.#announced)
      this.#work.emit({ event: 'notice', kind: 'model', message: `Model: ${modelLabel(model)}` });
    this.#announced = model;
    return { ...route, model };
  }

  /** False at the top. */
  climb(why: string): boolean {
    const { state, ladder, rung } = this.#here();
    if (rung + 1 >= ladder.length) return false;
    this.#rungs.set(state, rung + 1);
    this.#work.emit({ event: 'notice', kind: 'retry', message: `${why} Trying the next model.` });
    return true;
  }
}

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
      if (!(error instanceof ModelError)) return { kind: 'unavailable', error: messageOf(error) };
      if (!ladders.climb(error.message))
        return { kind: 'unavailable', error: `${error.message} ${error.remedy}` };
      stay = undefined;
    }
  }
}
