import { z } from 'zod';
import { locatePath, resolvePath } from '../calls/paths.ts';
import { isRecord } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { MAX_CHANGED_FILES, MAX_FAILURE_NAMES, WEAKENING_KINDS } from '../tree/facts.ts';
import { formatPath, quoteName } from '../validate/findings.ts';
import { listNames, createSpellChecker } from '../validate/spelling.ts';
import { SIMULATED_PLACE } from './disk.ts';

const name = z.string().min(1);
// Not z.record, which would drop a key named `__proto__`.
const data = z.custom<Record<string, unknown>>(isRecord, 'Expected an object');
const common = {
  actor: name.optional(),
  expect: z.enum(['allow', 'deny', 'pending', 'moved', 'stayed', 'refused']).optional(),
  expect_state: name.optional(),
};

const count = z.int().min(0).optional();
const weakening = z.enum(WEAKENING_KINDS).optional();
const path = name
  .max(LIMITS.pathLength)
  .transform((written) => locatePath(SIMULATED_PLACE, resolvePath(SIMULATED_PLACE.root, written)).path)
  .refine((relative) => !relative.startsWith('/') && relative !== '.', 'Name a file in the project');
const fileChange = z.strictObject({
  path,
  status: z.enum(['added', 'modified', 'deleted', 'restored']).optional(),
  added: count,
  removed: count,
  role: z.enum(['test', 'settings']).optional(),
  weakens: weakening,
});
const fileChanges = z
  .array(z.preprocess((change) => (typeof change === 'string' ? { path: change } : change), fileChange))
  .max(MAX_CHANGED_FILES);
const testSummary = z.strictObject({
  passed: count,
  failed: count,
  skipped: count,
  failures: z.array(name).max(MAX_FAILURE_NAMES).optional(),
  end: z.enum(['finished', 'load_failed', 'unfinished', 'not_run']).optional(),
  runner: name.optional(),
});

/** Each kind of step, by the key that marks it. */
const STEPS = {
  tool: z.object({
    tool: name,
    input: data.optional(),
    exit_code: z.int().optional(),
    output_bytes: count,
    changes: fileChanges.optional(),
    weakens: weakening,
    tests: testSummary.optional(),
    ...common,
  }),
  event: z.object({ event: z.string(), data: data.optional(), from: name.optional(), ...common }),
  approval: z.object({
    approval: z.enum(['approved', 'rejected', 'expired']),
    review_note: z.string().optional(),
    edited_context: data.optional(),
    ...common,
  }),
  answer: z.object({ answer: z.unknown(), ...common }),
  claim: z.object({ claim: name, ...common }),
  control: z.object({ control: z.enum(['pause', 'resume', 'deactivate', 'prompt', 'watch']), ...common }),
  outside: z.object({ outside: fileChanges, ...common }),
  end_turn: z.object({ end_turn: z.string(), ...common }),
  inputs: z.object({ inputs: data, ...common }),
};

export type SimulationStep = z.infer<(typeof STEPS)[keyof typeof STEPS]>;

export type ToolStep = z.infer<typeof STEPS.tool>;

/** Whether a step says something that only a run that watches its files can take in. */
export const needsWatching = (step: SimulationStep): boolean =>
  'tool' in step
    ? !!(step.changes ?? step.weakens ?? step.tests)
    : 'outside' in step || 'end_turn' in step || ('control' in step && step.control === 'watch');

const KINDS = Object.keys(STEPS) as (keyof typeof STEPS)[];

/** Checks one step of a script. Keys of the author's own are ignored, unless they look like one of ours. */
export function parseSimulationStep(value: unknown): { step: SimulationStep } | { error: string } {
  const [kind, other] = isRecord(value) ? KINDS.filter((key) => key in value) : [];
  if (!isRecord(value) || !kind || other)
    return { error: `A step is an object with exactly one of ${listNames(KINDS)}.` };
  const { shape } = STEPS[kind];
  const meant = createSpellChecker(Object.keys(shape), 4);
  const typo = Object.keys(value).find((key) => !Object.hasOwn(shape, key) && meant(key));
  if (typo) return { error: `${quoteName(typo)} is not a key of a step. Did you mean "${meant(typo)}"?` };
  const given = Object.entries(value).filter(([key, inner]) => inner !== null || key === kind);
  const parsed = STEPS[kind].safeParse(Object.fromEntries(given));
  if (parsed.success) return { step: parsed.data };
  const causes = parsed.error.issues.map(
    ({ path, message }) => `${formatPath(path.map(String))}: ${message}.`,
  );
  return { error: causes.join(' ') };
}

/** How a result differs from what its step expects; undefined when it does not. */
export function findMismatch(
  step: SimulationStep,
  result: { verdict: string; state: string },
): string | undefined {
  if (step.expect !== undefined && step.expect !== result.verdict)
    return `expected ${step.expect}, but got ${result.verdict}`;
  if (step.expect_state !== undefined && step.expect_state !== result.state)
    return `expected the state ${quoteName(step.expect_state)}, but got ${quoteName(result.state)}`;
  return undefined;
}
