import type { Command } from 'commander';
import { UsageError } from '../errors.ts';
import type { AgentEvent } from '../events.ts';
import { readRunnerConfig } from '../launch/config.ts';
import { addModelOptions, collect, numberFrom, settingsOf, type ModelOptions } from '../launch/options.ts';
import { CONTROL, fileSource, isFileName, templateSource } from '../launch/source.ts';
import { linesOf, modelLabel } from '../lines.ts';
import { EXIT } from '../loop/conclude.ts';
import { stopSignal } from '../terminal/stop.ts';
import { counted, printable, table } from '../text.ts';
import { attempt, type Attempt } from './attempt.ts';
import { ownTasks, readTasks, type Task } from './tasks.ts';

interface EvalOptions extends Omit<ModelOptions, 'model'> {
  model: string[];
  workflow: string;
  tasks?: string;
  only?: string[];
  repeat: number;
  json?: boolean;
  verbose?: boolean;
}

type Row = Attempt & { model: string; guardrails: boolean; task: string };

const STEPS = 30;
const BAR_CELLS = 20;

function totalsOf(rows: Row[]) {
  const groups = new Map(
    rows.map(({ model, guardrails }) => [`${guardrails} ${model}`, { model, guardrails }]),
  );
  return [...groups.values()].map(({ model, guardrails }) => {
    const own = rows.filter((row) => row.model === model && row.guardrails === guardrails);
    const sum = (of: (row: Row) => number | boolean): number =>
      own.reduce((total, row) => total + Number(of(row)), 0);
    return {
      model,
      guardrails,
      attempts: own.length,
      solved: sum(({ solved }) => solved),
      false_claims: sum(({ solved, claimed }) => claimed && !solved),
      steps: sum(({ steps }) => steps),
      tokens: sum(({ tokens }) => tokens),
      seconds: sum(({ seconds }) => seconds),
    };
  });
}

const summary = (rows: Row[]): string =>
  table([
    ['Model', 'Guardrails', 'Solved', 'False claims', 'Steps', 'Tokens', 'Seconds'],
    ...totalsOf(rows).map(({ model, guardrails, attempts, solved, false_claims, steps, tokens, seconds }) =>
      [
        modelLabel(model),
        guardrails ? 'on' : 'off',
        `${solved}/${attempts}`,
        false_claims,
        steps,
        tokens,
        seconds,
      ].map(String),
    ),
  ]);

async function chosenTasks({ tasks, only }: EvalOptions): Promise<Task[]> {
  const all = await readTasks(tasks ?? ownTasks());
  const unknown = only?.find((wanted) => !all.some(({ name }) => name === wanted));
  if (unknown !== undefined)
    throw new UsageError(
      `There is no task "${unknown}". There are: ${all.map(({ name }) => name).join(', ')}.`,
    );
  return all.filter(({ name }) => only?.includes(name) ?? true);
}

/** On a terminal the bar stays below what is printed. Elsewhere there is no bar. */
function progress(total: number) {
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

async function evaluate(options: EvalOptions): Promise<void> {
  const { routing } = await readRunnerConfig(options.config);
  const guarded = isFileName(options.workflow)
    ? await fileSource(options.workflow)
    : templateSource(options.workflow);
  const tasks = (await chosenTasks(options)).flatMap((task) => Array<Task>(options.repeat).fill(task));
  const plan = options.model.flatMap((model) =>
    tasks.flatMap((task) => [false, true].map((guardrails) => ({ model, task, guardrails }))),
  );
  const bar = progress(plan.length);
  const signal = stopSignal();
  const rows: Row[] = [];
  try {
    for (const { model, task, guardrails } of plan) {
      const doing = printable(`${model}, ${task.name}, guardrails ${guardrails ? 'on' : 'off'}`);
      const onEvent = (event: AgentEvent): void => {
        if (options.verbose) for (const { text } of linesOf(event)) console.error(text);
        else if (event.event === 'step_started') bar.show(rows.length, `${doing}, step ${event.step}`);
      };
      const settings = settingsOf({ maxSteps: STEPS, ...options, model, onlyModel: true }, routing);
      const result = await attempt(task, guardrails ? guarded : CONTROL, { settings, signal, onEvent });
      rows.push({ model, guardrails, task: task.name, ...result });
      bar.clear();
      console.error(
        `${rows.length}/${plan.length} ${doing}: ${result.solved ? 'solved' : 'not solved'} (${counted(result.steps, 'step')}, ${result.seconds} s)`,
      );
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    process.exitCode = EXIT.interrupted;
  } finally {
    // Hours of finished attempts are worth printing, whatever stopped the rest.
    bar.clear();
    if (options.json)
      console.log(JSON.stringify({ planned: plan.length, totals: totalsOf(rows), attempts: rows }, null, 2));
    else if (rows.length > 0) console.log(summary(rows));
  }
}

export function registerEval(program: Command): void {
  const command = program
    .command('eval')
    .description(
      `Measure models on small bug fixes, with and without guardrails (${STEPS} steps each by default)`,
    )
    .requiredOption('--model <name>', 'a model to measure; repeatable', collect)
    .option('--workflow <file|template>', 'the guardrails', 'bugfix')
    .option('--tasks <dir>', 'your own tasks, in place of the built-in ones')
    .option('--only <task>', 'just this task; repeatable', collect)
    .option('--repeat <n>', 'attempts at each task', numberFrom(1), 1)
    .option('--verbose', 'show every call')
    .option('--json', 'print the totals and every attempt as JSON');
  addModelOptions(command).action(evaluate);
}
