import {
  ECHO_MODEL,
  parseInputFlags,
  requireFolder,
  findWorkflow,
  openRun,
  readRunnerConfig,
  executeRun,
  listWorkflowChoices,
  type RunOptions,
} from '@statewright/agent';
import { errorMessage } from '@statewright/client';
import { chooseModel } from './models.ts';
import type { Screen } from './screen.ts';
import { watchRun } from './watch.ts';

/** Asks again when `check` throws, and shows its message, so that one mistake does not lose the earlier answers. */
async function askUntilValid(
  screen: Screen,
  title: string,
  required: boolean,
  signal: AbortSignal,
  check?: (text: string) => unknown,
): Promise<string | undefined> {
  for (;;) {
    const text = await screen.askText(required ? title : `${title} (optional)`, signal);
    if (text === '' && required) continue;
    try {
      if (text) check?.(text);
      screen.update({ lines: [] });
      return text;
    } catch (error) {
      screen.update({ lines: [{ tone: 'bad', text: errorMessage(error) }] });
    }
  }
}

/** Asks for whatever the flags leave open. Nothing if the person backs out. */
async function askForMissingOptions(
  screen: Screen,
  given: RunOptions,
  signal: AbortSignal,
): Promise<RunOptions | undefined> {
  const config = await readRunnerConfig(given.config);
  const options = { ...given, input: [...(given.input ?? [])] };
  if (!options.workflow && !config.workflow && !options.control) {
    const choices = (await listWorkflowChoices(options.local)).map(({ name, description }) => ({
      value: name,
      detail: description,
    }));
    options.workflow = await screen.askChoice('Which workflow?', choices, signal);
    if (options.workflow === undefined) return undefined;
  }
  const { name, definition } = await findWorkflow(options, config);
  screen.update({ title: name });
  if (!options.model && !config.routing?.length && !definition.meta?.default_model) {
    options.model = await chooseModel(
      screen,
      options,
      { value: ECHO_MODEL, detail: 'a stand-in that only walks the flow' },
      signal,
    );
    if (options.model === undefined) return undefined;
  }

  if (!definition.inputs && options.state === undefined) {
    options.task ??= config.task ?? (await askUntilValid(screen, 'What should be done?', true, signal));
    return options.task === undefined ? undefined : options;
  }
  const root = requireFolder(options.workdir ?? config.workdir ?? '.');
  for (const [input, { type, description, required }] of Object.entries(definition.inputs ?? {})) {
    if (options.input.some((pair) => pair.startsWith(`${input}=`)) || (input === 'task' && options.task))
      continue;
    const title = `${input}: ${description ?? type}${type === 'file' ? ', as a path' : ''}`;
    const check = (text: string) => parseInputFlags([`${input}=${text}`], definition, undefined, root);
    const value = await askUntilValid(screen, title, Boolean(required), signal, check);
    if (value === undefined) return undefined;
    if (value !== '') options.input.push(`${input}=${value}`);
  }
  return options;
}

export const runWorkflowCommand = (given: RunOptions): Promise<number> =>
  watchRun(async (watcher, screen) => {
    const options =
      screen && given.resume === undefined
        ? await askForMissingOptions(screen, given, watcher.signal)
        : given;
    return options && executeRun(await openRun(options), options, watcher);
  });
