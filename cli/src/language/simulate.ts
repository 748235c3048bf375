import { createInterface } from 'node:readline';
import {
  createSimulation,
  findMismatch,
  parseSimulationStep,
  type SimulationResult,
  type SimulationStep,
} from '@statewright/engine/internal';
import { escapeForTerminal } from '../terminal/output.ts';
import { loadWorkflow } from './files.ts';

function parseStepLine(line: string): ReturnType<typeof parseSimulationStep> {
  if (/[\0\uFFFD]/.test(line)) return { error: 'This is not UTF-8 text. Save the script as UTF-8.' };
  try {
    return parseSimulationStep(JSON.parse(line));
  } catch (error) {
    return { error: `Each step must be JSON on one line. ${(error as SyntaxError).message}` };
  }
}

function describeStep(step: SimulationStep): string {
  if ('tool' in step) {
    const subject = step.input?.command ?? step.input?.file_path;
    return typeof subject === 'string' ? `${step.tool} ${subject.slice(0, 60)}` : step.tool;
  }
  if ('event' in step) return step.event;
  if ('approval' in step) return step.approval;
  if ('claim' in step) return `claim ${step.claim}`;
  if ('outside' in step) return `someone else changes ${step.outside.map(({ path }) => path).join(', ')}`;
  if ('end_turn' in step) return 'end of the turn';
  if ('control' in step) return step.control;
  return 'inputs' in step ? 'start' : 'answer';
}

function formatStepResult(
  step: SimulationStep,
  { verdict, state, status, reason, notes = [] }: SimulationResult,
): string {
  const where = status === 'active' ? state : `${state}, ${status}`;
  const told = [...(reason ? [reason] : []), ...notes].flatMap((text) => text.split('\n'));
  return [`${verdict.padEnd(8)} ${describeStep(step)}  [${where}]`, ...told.map((text) => `         ${text}`)]
    .map(escapeForTerminal)
    .join('\n');
}

/** Answers each step of standard input as it comes, and returns the exit code. */
export async function simulateWorkflow(
  args: string[],
  options: { workflow?: string; json?: boolean },
): Promise<number> {
  const workflow = await loadWorkflow(args, options.workflow);
  if (!workflow) return 2;
  const simulation = createSimulation(workflow);
  if (process.stdin.isTTY)
    console.error('Type one step a line, such as {"tool": "Edit"} or {"event": "DONE"}. Ctrl-D ends.');

  let number = 0;
  let steps = 0;
  let exitCode = 0;
  for await (const typed of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    const line = typed.trim();
    if (line === '' || line.startsWith('//') || line.startsWith('#')) continue;
    const parsed = parseStepLine(line);
    if ('error' in parsed) {
      console.error(escapeForTerminal(`line ${number}: ${parsed.error}`));
      if (process.stdin.isTTY) continue;
      process.stdin.destroy();
      return 2;
    }
    steps++;
    const result = simulation.apply(parsed.step);
    console.log(options.json ? JSON.stringify(result) : formatStepResult(parsed.step, result));
    const mismatch = findMismatch(parsed.step, result);
    if (mismatch) {
      console.error(escapeForTerminal(`line ${number}: ${mismatch}`));
      exitCode = 1;
    }
  }
  if (steps === 0) console.error('Standard input held no step, so nothing was tried.');
  return exitCode;
}
