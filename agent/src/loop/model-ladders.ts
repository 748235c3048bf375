import { modelLabel } from '../format-event.ts';
import type { ModelRoute } from '../model/model.ts';
import { locateModel } from '../model/servers.ts';
import { resolveModelLadder } from '../settings.ts';
import { currentPosition, currentSnapshot, type RunContext } from './run-context.ts';

/** Tracks which entry of its `model_ladder` each state has reached. A state that is entered again keeps that model. */
export class ModelLadders {
  readonly #context: RunContext;
  readonly #rungs = new Map<object, number>();
  #announcedModel?: string;

  constructor(context: RunContext) {
    this.#context = context;
  }

  #currentLadder() {
    const { session, settings } = this.#context;
    const { state } = currentPosition(session);
    const ladder = resolveModelLadder(
      settings,
      currentSnapshot(session),
      session.run.draft ? {} : state.definition,
    );
    return { state, rung: this.#rungs.get(state) ?? 0, ladder };
  }

  async selectRoute(): Promise<ModelRoute> {
    const { ladder, rung } = this.#currentLadder();
    const { settings, emit } = this.#context;
    const chosen = ladder[rung];
    if (!chosen) throw new Error('The model ladder has no rung left.');
    const { model, server, warning } = await locateModel(settings, chosen);
    if (model !== this.#announcedModel) {
      emit({ event: 'notice', kind: 'model', message: `Model: ${modelLabel(model)}` });
      if (warning) emit({ event: 'notice', kind: 'model', message: warning });
    }
    this.#announcedModel = model;
    return { ...chosen.tuning, model, server };
  }

  /** Moves on to the state's next model. Returns false if there is none. */
  escalate(why: string): boolean {
    const { state, ladder, rung } = this.#currentLadder();
    if (rung + 1 >= ladder.length) return false;
    this.#rungs.set(state, rung + 1);
    this.#context.emit({ event: 'notice', kind: 'retry', message: `${why} Trying the next model.` });
    return true;
  }
}
