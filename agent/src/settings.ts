import type { RunSnapshot, StateDefinition } from '@statewright/engine/internal';
import { z } from 'zod';
import { ECHO_MODEL } from './model/echo.ts';
import type { ModelRoute, ThinkingLevel } from './model/model.ts';

export const TOOL_MODES = ['auto', 'native', 'raw'] as const;

export const routingSchema = z
  .strictObject({
    model: z.string().min(1).nullish(),
    ollama_url: z.string().min(1).nullish(),
    openai_url: z.string().min(1).nullish(),
    // Commands are denied the variables with these names.
    key_variable: z
      .string()
      .regex(
        /^(OPENAI|OLLAMA)_API_KEY\w*$/,
        'Expected the name of a variable that begins with OPENAI_API_KEY or OLLAMA_API_KEY',
      )
      .nullish(),
    num_ctx: z.int().min(256).nullish(),
    num_predict: z.int().min(1).nullish(),
    temperature: z.number().min(0).nullish(),
    thinking_level: z.string().min(1).nullish(),
  })
  .refine(
    ({ ollama_url, openai_url }) => !(ollama_url && openai_url),
    'Give ollama_url or openai_url, not both',
  )
  .refine(
    ({ ollama_url, openai_url, key_variable }) => !key_variable || ollama_url || openai_url,
    'key_variable goes with ollama_url or openai_url',
  );
export type StateRouting = z.infer<typeof routingSchema>;

/** How models are chosen and how far a run may go. Plain JSON, kept with a paused run. */
export interface RunnerSettings {
  /** For states that name no model. */
  model?: string;
  /** Use `model` in every state, whatever the workflow says. */
  onlyModel?: boolean;
  /** With neither address, the runner uses the Ollama on this machine. */
  ollamaUrl?: string;
  openaiUrl?: string;
  /** The `user:password` that came with an address, by address. It is never saved. */
  logins?: Record<string, string>;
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
  numCtx: 16_384,
  numPredict: 4096,
  temperature: 0.2,
  toolMode: 'auto',
  maxSteps: 100,
  maxRetries: 3,
  routing: [],
};

/** One model to try in a state. */
export interface ModelChoice {
  /** Absent when nothing names one. */
  model?: string;
  /** The address that the workflow gives. It comes before `routing`. */
  url?: string | null;
  routing: StateRouting;
  tuning: Omit<ModelRoute, 'model' | 'server'>;
}

/** Workflows name levels in the words of any host. */
function parseThinkingLevel(typed: string): ThinkingLevel {
  const word = typed.toLowerCase();
  if (word === 'low' || word === 'medium' || word === 'high' || word === 'max') return word;
  if (word === 'minimal') return 'low';
  if (word === 'xhigh') return 'max';
  return ['off', 'none', 'false'].includes(word) ? 'off' : 'on';
}

/** The models to try in a state, in order. */
export function resolveModelLadder(
  settings: RunnerSettings,
  view: RunSnapshot,
  state: StateDefinition,
): ModelChoice[] {
  const routing = settings.routing.find(([name]) => name === view.state)?.[1] ?? {};
  const rungs = (): Pick<ModelChoice, 'model' | 'url'>[] => {
    if (settings.onlyModel || settings.model === ECHO_MODEL) return [{ model: settings.model }];
    if (routing.model) return [{ model: routing.model }];
    if (state.model_ladder?.length) return state.model_ladder;
    return [{ model: state.model ?? settings.model ?? view.default_model ?? undefined }];
  };
  const level = routing.thinking_level ?? view.thinking_level;
  const tuning = {
    numCtx: routing.num_ctx ?? settings.numCtx,
    numPredict: routing.num_predict ?? settings.numPredict,
    temperature: routing.temperature ?? settings.temperature,
    thinking: level ? parseThinkingLevel(level) : undefined,
  };
  return rungs().map(({ model, url }) => ({ model, url, routing, tuning }));
}
