import type { RunSnapshot, StateDefinition } from '@statewright/engine/internal';
import { z } from 'zod';
import { ECHO_MODEL } from './model/echo.ts';
import { DEFAULT_OLLAMA_URL, parseOllamaUrl } from './model/http.ts';
import type { ModelRoute } from './model/model.ts';

export const TOOL_MODES = ['auto', 'native', 'raw'] as const;

export const routingSchema = z.strictObject({
  model: z.string().min(1).nullish(),
  ollama_url: z.string().min(1).nullish(),
  num_ctx: z.int().min(256).nullish(),
  num_predict: z.int().min(1).nullish(),
  temperature: z.number().min(0).nullish(),
  thinking_level: z.string().min(1).nullish(),
});
export type StateRouting = z.infer<typeof routingSchema>;

/** How models are chosen and how far a run may go. Plain JSON, kept with a paused run. */
export interface RunnerSettings {
  /** For states that name no model. */
  model?: string;
  /** Use `model` in every state, whatever the workflow says. */
  onlyModel?: boolean;
  ollamaUrl: string;
  numCtx: number;
  numPredict: number;
  temperature: number;
  toolMode: (typeof TOOL_MODES)[number];
  maxSteps: number;
  maxRetries: number;
  /** By state. */
  routing: [string, StateRouting][];
}

export const DEFAULT_SETTINGS: RunnerSettings = {
  ollamaUrl: DEFAULT_OLLAMA_URL,
  numCtx: 16_384,
  numPredict: 4096,
  temperature: 0.2,
  toolMode: 'auto',
  maxSteps: 100,
  maxRetries: 3,
  routing: [],
};

/** The models to try in a state, in order. A rung has no model when nothing names one. */
export function resolveModelLadder(
  settings: RunnerSettings,
  view: RunSnapshot,
  state: StateDefinition,
): (Omit<ModelRoute, 'model'> & { model?: string })[] {
  const routed = settings.routing.find(([name]) => name === view.state)?.[1] ?? {};
  const rungs = (): { model?: string; url?: string | null }[] => {
    if (settings.onlyModel || settings.model === ECHO_MODEL) return [{ model: settings.model }];
    if (routed.model) return [{ model: routed.model }];
    if (state.model_ladder?.length) return state.model_ladder;
    return [{ model: state.model ?? settings.model ?? view.default_model ?? undefined }];
  };
  return rungs().map(({ model, url }) => ({
    model,
    url: parseOllamaUrl(url ?? routed.ollama_url ?? settings.ollamaUrl),
    numCtx: routed.num_ctx ?? settings.numCtx,
    numPredict: routed.num_predict ?? settings.numPredict,
    temperature: routed.temperature ?? settings.temperature,
    thinking: routed.thinking_level ?? view.thinking_level ?? undefined,
  }));
}
