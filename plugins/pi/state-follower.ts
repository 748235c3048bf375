import { formatStatusLine, TOOL_PREFIX, type Answer } from '@statewright/client';
import {
  chooseModel,
  describeMissingModel,
  readModelSettings,
  type ModelName,
  type ModelSettings,
} from '../shared/in-process.ts';
import type { PiContext, Pi } from './extension-api.ts';
import { parseCall, isWrapper } from './translate.ts';

export const toEngineToolName = (tool: string): string => parseCall(tool, {}).tool;

/** Fits Pi's tools, model and thinking level to the state, and gives the person's own back afterwards. */
export class StateFollower {
  hidden: string[] = [];
  readonly #pi: Pi;
  #tuning: ModelSettings = {};
  #own: { model?: ModelName; thinking?: string } = {};

  constructor(pi: Pi) {
    this.#pi = pi;
  }

  /** The tools that Pi would offer with no workflow. */
  get tools(): string[] {
    return [...new Set([...this.#pi.getActiveTools(), ...this.hidden])];
  }

  async follow(answer: Answer, context: PiContext): Promise<void> {
    if (answer.notice) context.ui.notify(answer.notice, 'info');
    context.ui.setStatus('statewright', formatStatusLine(answer) || undefined);
    if (!answer.governed || answer.tools) this.#offer(answer.governed ? answer.tools : undefined);
    const tuning = readModelSettings(answer);
    if (tuning && JSON.stringify(tuning) !== JSON.stringify(this.#tuning)) await this.#tune(tuning, context);
  }

  #offer(offered: string[] | undefined): void {
    const { tools } = this;
    const stays = (name: string): boolean =>
      !offered || offered.includes(name) || name.startsWith(TOOL_PREFIX);
    const hidden = tools.filter((tool) => !isWrapper(tool) && !stays(toEngineToolName(tool)));
    if (hidden.join() === this.hidden.join()) return;
    this.hidden = hidden;
    this.#pi.setActiveTools(tools.filter((tool) => !hidden.includes(tool)));
  }

  async #tune(tuning: ModelSettings, context: PiContext): Promise<void> {
    const before = this.#tuning;
    this.#tuning = tuning;
    if (!before.model) this.#own.model = context.model;
    if (!before.model && !before.thinking) this.#own.thinking = this.#pi.getThinkingLevel();
    if (tuning.model !== before.model) {
      const available = context.modelRegistry.getAvailable();
      const model = tuning.model
        ? chooseModel(tuning.model, available, context.model?.provider)
        : this.#own.model;
      const switched = model && (await this.#pi.setModel(model));
      if (tuning.model && !switched) context.ui.notify(describeMissingModel(tuning.model), 'info');
    }
    // After the model, which bounds it.
    const level = tuning.thinking ?? this.#own.thinking;
    if (level) this.#pi.setThinkingLevel(level);
  }
}
