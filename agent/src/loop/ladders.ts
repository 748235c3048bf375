import { modelLabel } from '../lines.ts';
import { ModelError, type Route } from '../model/model.ts';
import { listModels } from '../model/ollama.ts';
import { ladderOf } from '../settings.ts';
import { hereIn, viewOf, type Work } from './work.ts';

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
export class Ladders {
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
