import type { Action } from '../calls/types.ts';
import { compile } from '../language/compile.ts';
import type { ChildDefinitions, Definition } from '../language/schema.ts';
import type { Workflow } from '../language/workflow.ts';
import type { InputLog } from '../run/inputs.ts';
import type { Refusal } from '../run/outcomes.ts';
import { start, step } from '../run/step.ts';
import type { RecordedStep } from '../simulate/what-if.ts';
import { allowCall, judgeAgain, locateCall, patchState, type CallInContext } from './allow-call.ts';
import { inferPhases } from './phases.ts';
import { getRefusal, type RecordedRun } from './recorded-calls.ts';
import type { StatePatch } from './widenings.ts';

export interface WorkflowDraft {
  definition: Definition;
  /** Each run as it goes through the draft. */
  logs: InputLog[];
  /** What the draft refuses in those logs. No state can allow an edit outside the project, for example. */
  refusals: (Refusal & { action?: Action })[];
}

/** The most that one visit to a state needed. */
interface StateUsage {
  calls: number;
  lines: number;
  files: number;
}

/** A limit leaves this much room above what was seen, and is rounded up to a multiple of five. */
const HEADROOM = 1.5;
const MIN_LIMITS: StateUsage = { calls: 10, lines: 20, files: 5 };

const ONLY_READING: StatePatch = {
  allowed_tools: ['Read'],
  shell: undefined,
  allowed_commands: undefined,
  extra_commands: undefined,
  allowed_paths: undefined,
  max_iterations: undefined,
  max_edit_lines: undefined,
  max_files_per_state: undefined,
};

/** What was refused never happened, so the draft need not allow it. */
const happened = ({ outcome }: RecordedStep): boolean =>
  outcome.verdict !== 'deny' && outcome.verdict !== 'refused';

/** Replays logs. `prepare` sees each call first, and may return another version of the workflow to go on with. */
function replayLogs(
  first: Workflow,
  logs: InputLog[],
  prepare?: (call: CallInContext, workflow: Workflow, log: number) => Workflow | undefined,
) {
  let workflow = first;
  const refusals: WorkflowDraft['refusals'] = [];
  for (const [index, [begin, ...inputs]] of logs.entries()) {
    let { run } = start(workflow, begin);
    for (const input of inputs) {
      const action = input.type === 'action' ? input.action : undefined;
      if (input.type === 'action' && prepare)
        workflow = prepare(locateCall(workflow, run, input), workflow, index) ?? workflow;
      const next = step(workflow, run, input);
      const refusal = getRefusal(next.outcome);
      if (refusal && (action || input.type === 'transition'))
        refusals.push({ rule: refusal.rule, reason: refusal.reason, action });
      run = next.run;
    }
  }
  return { workflow, refusals };
}

/** The next run will edit other files, so a file stands for its top folder. */
const toTopFolders = (paths: string[]): string[] => [
  ...new Set(paths.map((path) => path.replace(/\/.*/s, '/**'))),
];

/** Takes every state down to reading, then widens it by what the logs need there. */
function fitStates(skeleton: Definition, children: ChildDefinitions, logs: InputLog[]): WorkflowDraft {
  const usages = new Map<string, StateUsage>();
  const filesByVisit = new Map<string, Set<string>>();

  function recordUsage(call: CallInContext, workflow: Workflow, log: number): undefined {
    const { state, frame } = call.position;
    const ruling = judgeAgain(workflow, call);
    if (!ruling) return;
    const visit = `${log} ${frame.counters.visit}`;
    const files = new Set([...(filesByVisit.get(visit) ?? []), ...ruling.files]);
    filesByVisit.set(visit, files);
    const most = usages.get(state.name) ?? { calls: 0, lines: 0, files: 0 };
    usages.set(state.name, {
      calls: Math.max(most.calls, frame.counters.calls + 1),
      lines: Math.max(most.lines, call.action.added ?? 0, call.action.removed ?? 0),
      files: Math.max(most.files, files.size),
    });
  }

  // Observe mode lets every call happen, and so be counted.
  const observing = compile({ ...skeleton, meta: { ...skeleton.meta, mode: 'observe' } }, children);
  replayLogs(observing, logs, recordUsage);
  const narrowed = [...usages.keys()].reduce((next, name) => patchState(next, name, ONLY_READING), skeleton);
  const widen = (call: CallInContext, workflow: Workflow) => allowCall(workflow, children, call, 'general');
  let { definition } = replayLogs(compile(narrowed, children), logs, widen).workflow;

  for (const [name, usage] of usages) {
    const limit = (what: keyof StateUsage) =>
      Math.max(MIN_LIMITS[what], Math.ceil((usage[what] * HEADROOM) / 5) * 5);
    const paths = definition.states[name]?.allowed_paths;
    definition = patchState(definition, name, {
      max_iterations: limit('calls'),
      ...(usage.lines > 0 && { max_edit_lines: limit('lines') }),
      ...(paths && { allowed_paths: toTopFolders(paths), max_files_per_state: limit('files') }),
    });
  }
  // A command that does not name its files cannot run under a limit on files, so that limit may have to go again.
  const { workflow } = replayLogs(compile(definition, children), logs, widen);
  return { definition: workflow.definition, logs, refusals: replayLogs(workflow, logs).refusals };
}

/** The recorded states and events, if the runs share them and did their work in more than one state. */
function keepRecordedStates(runs: RecordedRun[], children: ChildDefinitions): WorkflowDraft | undefined {
  const [first] = runs;
  if (!first) return undefined;
  const { definition } = first.workflow;
  const { mode, ...meta } = definition.meta ?? {};
  const outline = ({ workflow }: RecordedRun) =>
    JSON.stringify([...workflow.states].map(([name, { definition }]) => [name, definition.on]));
  if (runs.some((run) => outline(run) !== outline(first))) return undefined;

  const logs = runs.map(
    ({ steps }) => steps.filter(happened).map(({ input }) => input) as unknown as InputLog,
  );
  const worked = new Set<string>();
  replayLogs(first.workflow, logs, ({ position }) => void worked.add(position.state.name));
  return worked.size > 1 ? fitStates({ ...definition, meta }, children, logs) : undefined;
}

/**
 * Drafts an enforcing workflow that allows what these runs did, and little else. `children` are the workflows that
 * the first run's workflow invokes. Undefined if the runs made no call.
 */
export function draftWorkflow(
  runs: RecordedRun[],
  children: ChildDefinitions = {},
): WorkflowDraft | undefined {
  const done = runs.map(({ steps }) => steps.filter(happened));
  if (!done.flat().some(({ input }) => input.type === 'action')) return undefined;
  const kept = keepRecordedStates(runs, children);
  if (kept) return kept;
  const { definition, logs } = inferPhases(done);
  return fitStates(definition, {}, logs);
}
