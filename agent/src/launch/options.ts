import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_OLLAMA_URL, parseServerAddress } from '../model/address.ts';
import type { ServerKind } from '../model/model.ts';
import { DEFAULT_SETTINGS, TOOL_MODES, type RunnerSettings } from '../settings.ts';

export type ModelOptions = Partial<Omit<RunnerSettings, 'routing' | 'logins'>> & { config?: string };

export interface RunOptions extends ModelOptions {
  workflow?: string;
  task?: string;
  workdir?: string;
  input?: string[];
  contextFile?: string;
  state?: string;
  control?: boolean;
  resume?: string;
  approve?: boolean;
  reject?: boolean;
  note?: string;
  answer?: string;
  local?: boolean;
  wait?: boolean;
  report?: boolean;
}

export const parseNumberAtLeast =
  (least: number, whole = true) =>
  (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= least && (whole ? Number.isSafeInteger(value) : Number.isFinite(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number of at least ${least}.`);
  };

export const collectRepeatedFlag = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const addServerOptions = (command: Command): Command =>
  command
    .option(
      '--ollama-url <url>',
      `Ollama's address (default: OLLAMA_URL, OLLAMA_HOST or ${DEFAULT_OLLAMA_URL})`,
    )
    .option(
      '--openai-url <url>',
      'an OpenAI-compatible server, such as vLLM, llama.cpp or LM Studio (default: OPENAI_URL); its key goes in OPENAI_API_KEY',
    );

export const addModelOptions = (command: Command): Command =>
  addServerOptions(command)
    .option('--config <file>', 'JSON with model_routing by state, and optionally task, workdir and workflow')
    .addOption(
      new Option(
        '--tool-mode <mode>',
        "the server's tool calls (native), a JSON schema (raw), or what works (auto)",
      ).choices(TOOL_MODES),
    )
    .option(
      '--max-steps <n>',
      `model calls since a person's last reply (default: ${DEFAULT_SETTINGS.maxSteps})`,
      parseNumberAtLeast(1),
    )
    .option(
      '--max-retries <n>',
      `tries after a fault or a useless reply (default: ${DEFAULT_SETTINGS.maxRetries})`,
      parseNumberAtLeast(0),
    )
    .option(
      '--num-ctx <tokens>',
      `context size (default: ${DEFAULT_SETTINGS.numCtx})`,
      parseNumberAtLeast(256),
    )
    .option(
      '--num-predict <tokens>',
      `longest reply (default: ${DEFAULT_SETTINGS.numPredict})`,
      parseNumberAtLeast(1),
    )
    .option('--temperature <t>', `(default: ${DEFAULT_SETTINGS.temperature})`, parseNumberAtLeast(0, false));

export const addRunOptions = (command: Command): Command =>
  addModelOptions(
    command
      .option(
        '--workflow <file|name>',
        "a file, a workflow on the gateway, or a template (default: the repository's default, or bugfix)",
      )
      .option('-t, --task <text>', 'what to do')
      .option('-w, --workdir <dir>', 'the folder to work in (default: this one)')
      .option('--input <name=value>', "one of the workflow's inputs; repeatable", collectRepeatedFlag)
      .option('--model <name>', 'the model for states that name none; "echo" needs no server')
      .option('--only-model', 'use --model in every state, whatever the workflow names'),
  )
    .option('--state <name>', 'run this one state, then exit')
    .option('--context-file <file>', "JSON to lay over the workflow's context")
    .addOption(new Option('--control', 'run with no guardrails, for comparison').conflicts('state'))
    .addOption(
      new Option('--resume <run>', 'go on with a paused run').conflicts([
        'workflow',
        'task',
        'workdir',
        'input',
        'state',
        'contextFile',
        'control',
      ]),
    )
    .addOption(
      new Option('--approve', 'with --resume: approve the open request').conflicts(['reject', 'answer']),
    )
    .addOption(new Option('--reject', 'with --resume: reject it').conflicts('answer'))
    .option('--note <text>', 'with --approve or --reject: a note for the model')
    .option('--answer <text>', 'with --resume: answer the open question')
    .option('--local', 'take a name to mean a template, and leave the gateway out')
    .option('--wait', 'through a gateway: wait for people instead of pausing')
    .option('--report', 'end with what the run cost, state by state');

/** The servers' addresses in their standard form, with any passwords taken out of them. */
function resolveAddresses(
  options: ModelOptions,
  routing: RunnerSettings['routing'],
  earlier?: RunnerSettings,
): Pick<RunnerSettings, 'ollamaUrl' | 'openaiUrl' | 'routing' | 'logins'> {
  const logins: Record<string, string> = {};
  const parse = (kind: ServerKind, typed?: string | null): string | undefined => {
    if (!typed) return undefined;
    const { url, login } = parseServerAddress(kind, typed);
    if (login) logins[url] = login;
    return url;
  };
  const choose = (kind: ServerKind, flag?: string, saved?: string, variable?: string): string | undefined => {
    if (flag !== undefined) return parse(kind, flag);
    // A resumed run keeps its address, but its password can only come from the variable.
    const fromVariable = parse(kind, variable);
    return saved ?? fromVariable;
  };
  const { OLLAMA_URL, OLLAMA_HOST, OPENAI_URL } = process.env;
  return {
    ollamaUrl: choose('ollama', options.ollamaUrl, earlier?.ollamaUrl, OLLAMA_URL || OLLAMA_HOST),
    openaiUrl: choose('openai', options.openaiUrl, earlier?.openaiUrl, OPENAI_URL),
    routing: routing.map(([state, entry]) => [
      state,
      {
        ...entry,
        ollama_url: parse('ollama', entry.ollama_url),
        openai_url: parse('openai', entry.openai_url),
      },
    ]),
    logins,
  };
}

/** Flags win. The rest comes from `earlier`, the settings of a resumed run, or else from the environment and the defaults. */
export function resolveSettings(
  options: ModelOptions,
  routing?: RunnerSettings['routing'],
  earlier?: RunnerSettings,
): RunnerSettings {
  const base = earlier ?? DEFAULT_SETTINGS;
  return {
    model: options.model || base.model,
    onlyModel: options.onlyModel ?? base.onlyModel,
    numCtx: options.numCtx ?? base.numCtx,
    numPredict: options.numPredict ?? base.numPredict,
    temperature: options.temperature ?? base.temperature,
    toolMode: options.toolMode ?? base.toolMode,
    maxSteps: options.maxSteps ?? base.maxSteps,
    maxRetries: options.maxRetries ?? base.maxRetries,
    ...resolveAddresses(options, routing ?? base.routing, earlier),
  };
}
