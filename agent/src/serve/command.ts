import { ApiError } from '@statewright/api';
import { findProject } from '@statewright/client';
import { Option, type Command } from 'commander';
import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from '../errors.ts';
import { readRunnerConfig } from '../launch/config.ts';
import { requireFolder } from '../launch/files.ts';
import { connectToGateway } from '../launch/open.ts';
import {
  addModelOptions,
  parseNumberAtLeast,
  resolveSettings,
  type ModelOptions,
} from '../launch/options.ts';
import { formatEvent } from '../format-event.ts';
import { findSandbox } from '../sandbox/sandbox.ts';
import { readSandboxSettings } from '../sandbox/settings.ts';
import { createStopSignal } from '../terminal/stop.ts';
import { stripControlCharacters } from '../text.ts';
import { retryUntilGatewayAnswers, serveJobs, type ServeConfig } from './serve.ts';

interface ServeOptions extends ModelOptions {
  workdir?: string;
  scratch?: string;
  name?: string;
  jobs: number;
  quiet?: boolean;
  jsonEvents?: boolean;
}

const defaultScratchFolder = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'statewright', 'runs');

function createEventPrinter({ quiet, jsonEvents }: ServeOptions): ServeConfig['onEvent'] {
  return ({ run_id }, event) => {
    if (jsonEvents) console.log(JSON.stringify({ ...event, run_id }));
    else if (!quiet) for (const { text } of formatEvent(event)) console.log(`${run_id.slice(0, 6)} ${text}`);
  };
}

/** Says how the commands of runs from the editor will be confined. */
function prepareSandbox(
  scratch: string,
  workspace: string | undefined,
  say: ServeConfig['say'],
): ServeConfig['sandbox'] {
  const settings = readSandboxSettings(process.env);
  const sandbox = settings && findSandbox(settings, scratch, workspace);
  if (!sandbox) say('The sandbox is off: whoever can publish a workflow can run commands with your rights.');
  else say('problem' in sandbox ? sandbox.problem : `Commands are confined with ${sandbox.kind}.`);
  // Before Linux 6.12, a command under Landlock could send this signal, which opens Node's debugger.
  process.on('SIGUSR1', () => {});
  return sandbox;
}

async function startServing(options: ServeOptions): Promise<void> {
  const settings = resolveSettings(options, (await readRunnerConfig(options.config)).routing);
  const given = options.workdir === undefined ? undefined : requireFolder(options.workdir);
  const api = connectToGateway();
  const signal = createStopSignal();
  const say = (message: string): void => console.error(stripControlCharacters(message));
  const me = await retryUntilGatewayAnswers({ say, signal }, () =>
    api.request('GET /api/me', { signal }),
  ).catch((error: unknown) => {
    throw error instanceof ApiError ? new UsageError(error.message) : error;
  });
  if (!me) return;
  if (me.role !== 'agent' && me.role !== 'runner')
    throw new UsageError('sw-agent serve needs an agent key or a runner key.');
  const project = me.role === 'agent' ? findProject(given ?? '.').root : undefined;
  const workspace = project ?? given;
  const scratch = resolve(options.scratch ?? defaultScratchFolder());
  const sandbox = project ? undefined : prepareSandbox(scratch, workspace, say);
  say(
    project
      ? `Waiting for states handed over by run_agent in ${project}.`
      : `Waiting for runs from the editor, to work on in ${workspace ?? scratch}.`,
  );
  const name = options.name ?? hostname();
  await serveJobs({
    api,
    settings,
    project,
    workspace,
    scratch,
    sandbox,
    name,
    jobs: workspace ? 1 : options.jobs,
    signal,
    say,
    onEvent: createEventPrinter(options),
  });
}

export function registerServe(program: Command): void {
  const command = program
    .command('serve')
    .description(
      "Take work from the gateway: with an agent key its run_agent handoffs, with a runner key the editor's runs",
    )
    .option(
      '-w, --workdir <dir>',
      'the checkout (default: this one); with a runner key, one workspace for all runs',
    )
    .option('--scratch <dir>', 'where each run from the editor gets a folder of its own')
    .addOption(
      new Option('--jobs <n>', 'runs at work at once')
        .argParser(parseNumberAtLeast(1))
        .default(1)
        .conflicts('workdir'),
    )
    .option('--name <name>', "shown in the editor (default: this machine's)")
    .option('--model <name>', 'the model for states that name none')
    .option('--quiet', 'print only how each job ended')
    .option('--json-events', 'print one JSON object a line');
  addModelOptions(command).action(startServing);
}
