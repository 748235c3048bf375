import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_OLLAMA_URL, parseOllamaUrl } from '../model/http.ts';
import { DEFAULT_SETTINGS, TOOL_MODES, type RunnerSettings } from '../settings.ts';

export type ModelOptions = Partial<Omit<RunnerSettings, 'routing'>> & { config?: string };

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

export const addModelOptions = (command: Command): Command =>
  command
    .option('--ollama-url <url>', `Ollama's address (default: OLLAMA_URL, or ${DEFAULT_OLLAMA_URL})`)
    .option('--config <file>', 'JSON with model_routing by state, and optionally task, workdir and workflow')
    .addOption(
      new Option(
        '--tool-mode <mode>',
        "Ollama's tool calls (native), a JSON schema (raw), or what works (auto)",
      ).choices(TOOL_MODES),
    )
    .option(
      '--max-steps <n>',
      `model calls in all (default: ${DEFAULT_SETTINGS.maxSteps})`,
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
      .option('--workflow <file|name>', 'a file, a workflow on the gateway, or a template (default: bugfix)')
      .option('-t, --task <text>', 'what to do')
      .option('-w, --workdir <dir>', 'the folder to work in (default: this one)')
      .option('--input <name=value>', "one of the workflow's inputs; repeatable", collectRepeatedFlag)
      .option('--model <name>', 'the model for states that name none; "echo" needs no Ollama')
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

/** Flags win. The rest comes from `earlier`, the settings of a resumed run, or else from the environment and the defaults. */
export function resolveSettings(
  options: ModelOptions,
  routing?: RunnerSettings['routing'],
  earlier?: RunnerSettings,
): RunnerSettings {
  const base = earlier ?? {
    ...DEFAULT_SETTINGS,
    ollamaUrl: process.env.OLLAMA_URL || DEFAULT_SETTINGS.ollamaUrl,
  };
  return {
    model: options.model || base.model,
    onlyModel: options.onlyModel ?? base.onlyModel,
    ollamaUrl: parseOllamaUrl(options.ollamaUrl ?? base.ollamaUrl),
    numCtx: options.numCtx ?? base.numCtx,
    numPredict: options.numPredict ?? base.numPredict,
    temperature: options.temperature ?? base.temperature,
    toolMode: options.toolMode ?? base.toolMode,
    maxSteps: options.maxSteps ?? base.maxSteps,
    maxRetries: options.maxRetries ?? base.maxRetries,
    routing: routing ?? base.routing,
  };
}
