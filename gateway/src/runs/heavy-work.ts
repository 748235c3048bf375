// The parts of a run's work that may have to leave the main thread.
import { toActionRequest } from '@statewright/api';
import { step, type Input } from '@statewright/engine/internal';
import type { Infrastructure } from '../infrastructure.ts';
import { takeMaskedStep, type MaskedStep } from '../masking/masked-step.ts';
import { TooHeavy } from '../workers/pool.ts';
import { isHeavyStep, measureJson } from '../workers/weight.ts';
import type { WorkflowCatalog } from '../workflows/catalog.ts';
import type { LoadedRun } from './change.ts';

/** Arguments up to this size are hashed, and an edit's lines counted, in a few milliseconds. */
const MAX_LIGHT_ARGUMENTS = 256 * 1024;

const STEP_REFUSAL = { activity: 'Judging this', advice: 'Split it into smaller calls.' };

/** Turns a reported call into the engine's input, on a worker thread if its arguments are large. */
export async function describeCall(
  { stepWorkers }: Infrastructure,
  { record }: Pick<LoadedRun, 'record'>,
  reported: Parameters<typeof toActionRequest>[0],
) {
  if (measureJson(reported.call.input) <= MAX_LIGHT_ARGUMENTS) return toActionRequest(reported);
  return stepWorkers.run('toActionRequest', [reported], { owner: record.owner.id, ...STEP_REFUSAL });
}

/** Takes a step without storing it, on a worker thread if it is heavy. */
export async function judgeInput(
  { redact, stepWorkers }: Infrastructure,
  catalog: WorkflowCatalog,
  { record, workflow }: LoadedRun,
  real: Input,
): Promise<MaskedStep> {
  const { run, pin, owner } = record;
  if (!isHeavyStep(workflow, real)) return takeMaskedStep(redact, workflow, run, real);
  try {
    const { input, result, isRunUnchanged } = await stepWorkers.run(
      'takeStep',
      [await catalog.readSource(pin), run, real],
      { owner: owner.id, ...STEP_REFUSAL },
    );
    return { input, result: isRunUnchanged ? { ...result, run } : result };
  } catch (error) {
    if (!(error instanceof TooHeavy) || real.type !== 'action') throw error;
    // The refusal is logged as an input that is quick to judge, so that replay gives the same verdict.
    const { type, at, actor, call, action } = real;
    const input = {
      type,
      at,
      actor,
      call,
      action: { tool: action.tool, hash: action.hash, unreadable: error.message },
    };
    return { input, result: step(workflow, run, input) };
  }
}

export async function requestRunReport(
  { analysisWorkers, catalog }: Infrastructure & { catalog: WorkflowCatalog },
  { record }: LoadedRun,
) {
  return analysisWorkers.run('buildRunReport', [await catalog.readSource(record.pin), record.id], {
    owner: 'reports',
    activity: "Reading this run's log",
    advice: 'Read it page by page from its events instead.',
  });
}
