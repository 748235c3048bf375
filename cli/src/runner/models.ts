import { listModels, resolveSettings, type RunOptions } from '@statewright/agent';
import type { PromptChoice, Screen } from './screen.ts';

/** Offers Ollama's models and one choice that needs none. If Ollama is down, it says so. */
export async function chooseModel(
  screen: Screen,
  options: RunOptions,
  other: PromptChoice,
  signal: AbortSignal,
): Promise<string | undefined> {
  const models = await listModels(resolveSettings(options).ollamaUrl).catch(
    (error: Error & { remedy?: string }) => {
      screen.print([{ tone: 'waiting', text: `${error.message} ${error.remedy ?? ''}` }]);
      return [];
    },
  );
  const model = await screen.askChoice(
    'Which model?',
    [...models.map((value) => ({ value })), other],
    signal,
  );
  screen.update({ lines: [] });
  return model;
}
