import { listAvailableModels, resolveSettings, type RunOptions } from '@statewright/agent';
import type { PromptChoice, Screen } from './screen.ts';

/** Offers the servers' models and one choice that needs none. If a server is down, it says so. */
export async function chooseModel(
  screen: Screen,
  options: RunOptions,
  other: PromptChoice,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { models, errors } = await listAvailableModels(resolveSettings(options));
  screen.print(errors.map(({ message, remedy }) => ({ tone: 'waiting', text: `${message} ${remedy}` })));
  const model = await screen.askChoice(
    'Which model?',
    [...models.map((value) => ({ value })), other],
    signal,
  );
  screen.update({ lines: [] });
  return model;
}
