import {
  ECHO,
  locate,
  open,
  readRunnerConfig,
  run,
  workflowChoices,
  type RunOptions,
} from '@statewright/agent';
import { chooseModel } from './models.ts';
import type { Screen } from './screen.ts';
import { watch } from './watch.ts';

/** Asks for whatever the flags leave open. Nothing if the person backs out. */
async function complete(
  screen: Screen,
  given: RunOptions,
  signal: AbortSignal,
): Promise<RunOptions | undefined> {
  const config = await readRunnerConfig(given.config);
  const options = { ...given, input: [...(given.input ?? [])] };
  if (!options.workflow && !config.workflow && !options.control) {
    const choices = (await workflowChoices(options.local)).map(({ name, description }) => ({
      value: name,
      detail: description,
    }));
    options.workflow = await screen.choose('Which workflow?', choices, signal);
    if (options.workflow === undefined) return undefined;
  }
  const { name, definition } = await locate(options, config);
  screen.update({ title: name });
  if (!options.model && !config.routing?.length && !definition.meta?.default_model) {
    options.model = await chooseModel(
      screen,
      options,
      { value: ECHO, detail: 'a stand-in that only walks the flow' },
      signal,
    );
    if (options.model === undefined) return undefined;
  }

  const fill = async (title: string, required: boolean): Promise<string | undefined> => {
    const text = await screen.type(required ? title : `${title} (optional)`, signal);
    return text === '' && required ? fill(title, required) : text;
  };
  if (!definition.inputs && options.state === undefined) {
    options.task ??= config.task ?? (await fill('What should be done?', true));
    return options.task === undefined ? undefined : options;
  }
  for (const [input, { type, description, required }] of Object.entries(definition.inputs ?? {})) {
    if (options.input.some((pair) => pair.startsWith(`${input}=`)) || (input === 'task' && options.task))
      continue;
    const value = await fill(
      `${input}: ${description ?? type}${type === 'file' ? ', as a path' : ''}`,
      Boolean(required),
    );
    if (value === undefined) return undefined;
    if (value !== '') options.input.push(`${input}=${value}`);
  }
  return options;
}

export const runCommand = (given: RunOptions): Promise<number> =>
  watch(async (watcher, screen) => {
    const options =
      screen && given.resume === undefined ? await complete(screen, given, watcher.signal) : given;
    return options && run(await open(options), options, watcher);
  });
