import {
  listDemos,
  openRun,
  createRecordedModel,
  RECORDING_MODEL,
  executeRun,
  copyTaskProject,
  UsageError,
  type RunOptions,
} from '@statewright/agent';
import { chooseModel } from './models.ts';
import { watchRun } from './watch.ts';

/** Slow enough to read along. */
const PAUSE_MS = 1200;

export async function runDemoCommand(
  project: string | undefined,
  given: Pick<RunOptions, 'model' | 'ollamaUrl' | 'openaiUrl'> & { replay?: boolean },
): Promise<number> {
  let workdir: string | undefined;
  const exit = await watchRun(async (watcher, screen) => {
    const all = await listDemos();
    const choices = all.map(({ name, task }) => ({ value: name, detail: task }));
    const name =
      project ??
      (screen ? await screen.askChoice('Which buggy project?', choices, watcher.signal) : all[0]?.name);
    if (name === undefined) return undefined;
    const demo = all.find((one) => one.name === name);
    if (!demo)
      throw new UsageError(
        `There is no demo "${name}". There are: ${all.map((one) => one.name).join(', ')}.`,
      );

    const recorded = { value: RECORDING_MODEL, detail: 'scripted replies; needs no model' };
    const model =
      given.model ??
      (given.replay || !screen
        ? RECORDING_MODEL
        : await chooseModel(screen, given, recorded, watcher.signal));
    if (model === undefined) return undefined;
    workdir = copyTaskProject(demo);
    const options = {
      workflow: 'bugfix',
      local: true,
      task: demo.task,
      workdir,
      model,
      ollamaUrl: given.ollamaUrl,
      openaiUrl: given.openaiUrl,
    };
    const replays = model === RECORDING_MODEL;
    const intro = [
      `Task: ${demo.task}`,
      ...(replays ? ['This is a recording: no model is running. The rules, edits and tests are real.'] : []),
    ];
    if (screen) screen.print(intro.map((text) => ({ tone: 'plain', text })));
    else console.log(intro.join('\n'));
    return executeRun(await openRun(options), options, {
      ...watcher,
      standIn: replays ? createRecordedModel(demo.replies, screen ? PAUSE_MS : 0) : undefined,
    });
  });
  if (workdir) console.log(`The project is in ${workdir}.`);
  return exit;
}
