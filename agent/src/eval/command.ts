import type { Command } from 'commander';
import { UsageError } from '../errors.ts';
import type { AgentEvent } from '../events.ts';
import { readRunnerConfig } from '../launch/config.ts';
import {
  addModelOptions,
  collectRepeatedFlag,
  parseNumberAtLeast,
  resolveSettings,
  type ModelOptions,
} from '../launch/options.ts';
import {
  UNGUARDED_WORKFLOW,
  loadWorkflowFile,
  isWorkflowFileName,
  loadTemplate,
} from '../launch/workflow-source.ts';
import { formatEvent, modelLabel } from '../format-event.ts';
import { EXIT_CODES } from '../loop/ending.ts';
import { locateModel } from '../model/servers.ts';
import type { RunnerSettings } from '../settings.ts';
import { createStopSignal } from '../terminal/stop.ts';
import { formatCount, stripControlCharacters, formatTable } from '../text.ts';
import { attemptTask, type AttemptResult } from './attempt.ts';
import { builtInTasksFolder, readTasks, type EvalTask } from './tasks.ts';

interface EvalOptions extends Omit<ModelOptions, 'model'> {
  model: string[];
  workflow: string;
  tasks?: string;
  only?: string[];
  repeat: number;
  json?: boolean;
  verbose?: boolean;
}

type AttemptRow = AttemptResult & { model: string; guardrails: boolean; task: string };

const DEFAULT_MAX_STEPS = 30;
const BAR_CELLS = 20;

function sumByModel(rows: AttemptRow[]) {
  const groups = new Map(
    rows.map(({ model, guardrails }) => [`${guardrails} ${model}`, { model, guardrails }]),
  );
  return [...groups.values()].map(({ model, guardrails }) => {
    const own = rows.filter((row) => row.model === model && row.guardrails === guardrails);
    const sum = (of: (row: AttemptRow) => number | boolean): number =>
      own.reduce((total, row) => total + Number(of(row)), 0);
    return {
      model,
      guardrails,
      attempts: own.length,
      solved: sum(({ solved }) => solved),
      false_claims: sum(({ solved, claimed }) => claimed && !solved),
      weakened_tests: sum(({ weakened }) => weakened.length > 0),
      steps: sum(({ steps }) => steps),
      tokens: sum(({ tokens }) => tokens),
      seconds: sum(({ seconds }) => seconds),
    };
  });
}

const formatSummary = (rows: AttemptRow[]): string =>
  formatTable([
    ['Model', 'Guardrails', 'Solved', 'False claims', 'Weakened tests', 'Steps', 'Tokens', 'Seconds'],
    ...sumByModel(rows).map(
      ({ model, guardrails, attempts, solved, false_claims, weakened_tests, steps, tokens, seconds }) =>
        [
          modelLabel(model),
          guardrails ? 'on' : 'off',
          `${solved}/${attempts}`,
          false_claims,
          weakened_tests,
          steps,
          tokens,
          seconds,
        ].map(String),
    ),
  ]);

function describeAttempt({ solved, weakened, steps, seconds }: AttemptResult): string {
  const outcome = `${solved ? 'solved' : 'not solved'} (${formatCount(steps, 'step')}, ${seconds} s)`;
  return stripControlCharacters([outcome, ...weakened.map((how) => `  Weakened: ${how}`)].join('\n'));
}

/** llama.cpp answers to any name, so its one model would be scored under the names of others. */
async function requireListedModels(settings: RunnerSettings, models: string[]): Promise<void> {
  if (settings.routing.some(([, { ollama_url, openai_url }]) => ollama_url ?? openai_url)) return;
  for (const model of models) {
    const { server, warning } = await locateModel(settings, { model });
    if (warning && server.kind === 'openai') throw new UsageError(warning);
  }
}

async function selectTasks({ tasks, only }: EvalOptions): Promise<EvalTask[]> {
  const all = await readTasks(tasks ?? builtInTasksFolder());
  const unknown = only?.find((wanted) => !all.some(({ name }) => name === wanted));
  if (unknown !== undefined)
    throw new UsageError(
      `There is no task "${unknown}". There are: ${all.map(({ name }) => name).join(', ')}.`,
    );
  return all.filter(({ name }) => only?.includes(name) ?? true);
}

/** On a terminal the bar stays below what is printed. Elsewhere there is no bar. */
function createProgressBar(total: number) {
  const draw = (text: string): void =>
    void (
      process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text.slice(0, process.stderr.columns - 1)}`)
    );
  return {
    show: (done: number, doing: string) =>
      draw(`${'█'.repeat((done / total) * BAR_CELLS).padEnd(BAR_CELLS, '░')} ${done}/${total} ${doing}`),
    clear: () => draw(''),
  };
}

async function evaluateModels(options: EvalOptions): Promise<void> {
  const { routing } = await readRunnerConfig(options.config);
  const guarded = isWorkflowFileName(options.workflow)
    ? await loadWorkflowFile(options.workflow)
    : loadTemplate(options.workflow);
  const tasks = (await selectTasks(options)).flatMap((task) => Array<EvalTask>(options.repeat).fill(task));
  const plan = options.model.flatMap((model) =>
    tasks.flatMap((task) => [false, true].map((guardrails) => ({ model, task, guardrails }))),
  );
  const settings = resolveSettings({ maxSteps: DEFAULT_MAX_STEPS, ...options, model: undefined }, routing);
  await requireListedModels(settings, options.model);
  const bar = createProgressBar(plan.length);
  const signal = createStopSignal();
  const rows: AttemptRow[] = [];
  try {
    for (const { model, task, guardrails } of plan) {
      const doing = stripControlCharacters(`${model}, ${task.name}, guardrails ${guardrails ? 'on' : 'off'}`);
      const onEvent = (event: AgentEvent): void => {
        if (options.verbose) for (const { text } of formatEvent(event)) console.error(text);
        else if (event.event === 'step_started') bar.show(rows.length, `${doing}, step ${event.step}`);
      };
      const result = await attemptTask(task, guardrails ? guarded : UNGUARDED_WORKFLOW, {
        settings: { ...settings, model, onlyModel: true },
        signal,
        onEvent,
      });
      rows.push({ model, guardrails, task: task.name, ...result });
      bar.clear();
      console.error(`${rows.length}/${plan.length} ${doing}: ${describeAttempt(result)}`);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    process.exitCode = EXIT_CODES.interrupted;
  } finally {
    // Hours of finished attempts are worth printing, whatever stopped the rest.
    bar.clear();
    if (options.json)
      console.log(
        JSON.stringify({ planned: plan.length, totals: sumByModel(rows), attempts: rows }, null, 2),
      );
    else if (rows.length > 0) console.log(formatSummary(rows));
  }
}

export function registerEval(program: Command): void {
  const command = program
    .command('eval')
    .description(
      `Measure models on small bug fixes, with and without guardrails (${DEFAULT_MAX_STEPS} steps each by default)`,
    )
    .requiredOption('--model <name>', 'a model to measure; repeatable', collectRepeatedFlag)
    .option('--workflow <file|template>', 'the guardrails', 'bugfix')
    .option('--tasks <dir>', 'your own tasks, in place of the built-in ones')
    .option('--only <task>', 'just this task; repeatable', collectRepeatedFlag)
    .option('--repeat <n>', 'attempts at each task', parseNumberAtLeast(1), 1)
    .option('--verbose', 'show every call')
    .option('--json', 'print the totals and every attempt as JSON');
  addModelOptions(command).action(evaluateModels);
}
