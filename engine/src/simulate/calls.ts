// Turns a script's tool call into what a host would report of it.
import { describe } from '../calls/describe.ts';
import { resolvePath } from '../calls/paths.ts';
import { listCallTargets } from '../calls/targets.ts';
import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import { getOwn } from '../json.ts';
import type { ResultInput } from '../run/inputs.ts';
import type { OpenCall } from '../run/run.ts';
import type { TestReport } from '../tree/facts.ts';
import { SIMULATED_PLACE, type FileChange } from './disk.ts';
import type { ToolStep } from './steps.ts';

/** Stands in where a step names only the file, or `"expect": "deny"` would pass because the call is unreadable. */
const ONE_LINE = { Edit: { old_string: 'old', new_string: 'new' }, Write: { content: 'new' } };

/** A call in a project where every file exists and is one line long. */
export function createSimulatedAction(tool: string, input: Record<string, unknown> = {}): Action {
  const name = findTool(tool)?.name ?? tool;
  const call = { tool: name, input: { ...getOwn<object>(ONE_LINE, name), ...input } };
  const files = listCallTargets(call).map(({ path }) => {
    const real = resolvePath(SIMULATED_PLACE.cwd, path.replace(/^~(?=\/|$)/, SIMULATED_PLACE.home ?? ''));
    return [path, { real, exists: true, lines: 1 }] as const;
  });
  return describe(call, { ...SIMULATED_PLACE, files: Object.fromEntries(files) });
}

/** Each command counts as a runner of its own, so that the counts of different suites are not compared. */
function toTestReport(tests: NonNullable<ToolStep['tests']>, call: OpenCall | undefined): TestReport {
  const { passed = 0, skipped = 0, failures = [], failed = failures.length, end = 'finished' } = tests;
  const runner = tests.runner ?? call?.proves?.of[0]?.command ?? 'tests';
  return { runner, end, passed, failed, skipped, failures };
}

export function describeResult(
  step: ToolStep,
  action: Action,
  call: OpenCall | undefined,
): Pick<ResultInput, 'status' | 'exitCode' | 'tests' | 'outputBytes'> {
  const tests = step.tests && toTestReport(step.tests, call);
  const hasFailed = tests && (tests.failed > 0 || tests.end !== 'finished');
  const { exit_code: exitCode = hasFailed ? 1 : 0, output_bytes: outputBytes = 0 } = step;
  if (action.command === undefined) return { status: exitCode === 0 ? 'done' : 'failed', outputBytes };
  return { status: 'done', exitCode, outputBytes, ...(tests && { tests }) };
}

/** Unless the step says otherwise, a call changes the files that it names. */
export function listCallChanges(step: ToolStep, action: Action, call: OpenCall | undefined): FileChange[] {
  const named = action.command === undefined && step.exit_code ? [] : (call?.files ?? []);
  const { added, removed } = named.length === 1 ? action : ({} as Partial<Action>);
  const changes = step.changes ?? named.map((path) => ({ path, added, removed }));
  return changes.map((change) => ({ weakens: step.weakens, ...change }));
}
