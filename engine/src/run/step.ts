import { isRecord } from '../json.ts';
import type { Workflow } from '../language/workflow.ts';
import { attachProjectChecks } from '../project/run-checks.ts';
import { findFieldProblems, mergeContext } from '../rules/fields.ts';
import { truncate, formatList } from '../text.ts';
import { applyToolCall } from './tool-call.ts';
import { formatAdvice } from './briefing.ts';
import { enterState, createFrame, refuseUnknownState } from './enter.ts';
import type { Input, InputLog, StartInput } from './inputs.ts';
import {
  requestLeave,
  claimBranch,
  failRun,
  forceState,
  resumeRun,
  stopRun,
  suspendRun,
} from './lifecycle.ts';
import { settleRun } from './moves.ts';
import type { Outcome, Refusal, StepResult } from './outcomes.ts';
import { applyAnswer, applyDecision, grantCall, revokeGrant } from './decisions.ts';
import { Refused } from './refused.ts';
import { applyToolResult } from './tool-result.ts';
import type { Run } from './run.ts';
import { applyTransition } from './transition.ts';
import { beginStep, reportMove, bindRootFrame, reportStay, type StepDraft } from './draft.ts';
import { takeSnapshot } from './take-snapshot.ts';
import { observeTrees, stopWatchingCalls } from '../tree/observe.ts';
import { applyPrompt, applyTurnEnd } from './turn-end.ts';

function applyInput(draft: StepDraft, input: Input): Outcome | Refused {
  switch (input.type) {
    case 'action':
      return applyToolCall(draft, input);
    case 'result':
      return applyToolResult(draft, input);
    case 'transition':
      return applyTransition(draft, input);
    case 'decision':
      return applyDecision(draft, input);
    case 'grant':
      return grantCall(draft, input.hash);
    case 'revoke':
      return revokeGrant(draft, input.hash);
    case 'answer':
      return applyAnswer(draft, input.answer, input.question);
    case 'claim':
      return claimBranch(draft, input.branch);
    case 'force':
      return forceState(draft, input.state, input.context);
    case 'pause':
    case 'deactivate':
      return requestLeave(draft, input.type);
    case 'resume':
      return resumeRun(draft);
    case 'stop':
      return stopRun(draft, input.reason);
    case 'fail':
      return failRun(draft, input.reason);
    case 'suspend':
      return suspendRun(draft);
    case 'prompt':
      return applyPrompt(draft);
    case 'turn_end':
      return applyTurnEnd(draft, input);
    case 'tree':
      return reportStay(draft);
  }
}

/** A rule that refuses and a fault of our own end the same way: nothing happens, and the agent is told why. */
function toRefusal(thrown: unknown, advise: () => string): Refusal {
  if (thrown instanceof Refused)
    return { rule: thrown.rule, reason: thrown.advise ? `${thrown.why} ${advise()}`.trim() : thrown.why };
  const cause = thrown instanceof Error ? thrown.message : String(thrown);
  return {
    rule: 'internal',
    reason: `This could not be judged (${truncate(cause)}). Tell the person; they can stop the run.`,
  };
}

/** Most steps that change nothing leave every field as it was, so this needs no deep comparison. */
function isUnchanged({ run, events }: StepDraft, previous: Run): boolean {
  if (events.length > 0 || run.calls !== previous.calls) return false;
  return (Object.keys(run) as (keyof Run)[]).every((key) => key === 'frame' || run[key] === previous[key]);
}

function refuseInput(workflow: Workflow, run: Run, input: Input, cause: unknown): StepResult {
  const isAction = input?.type === 'action';
  const { rule, reason } = toRefusal(cause, () =>
    input.type === 'decision' || input.type === 'answer'
      ? ''
      : formatAdvice(takeSnapshot(workflow, run, input.actor), isAction),
  );
  return { run, outcome: { verdict: isAction ? 'deny' : 'refused', rule, reason }, events: [] };
}

/** Takes in an input's observations as a step of their own, so that they are kept even if the input is refused. */
function observeInput(workflow: Workflow, previous: Run, input: Input): StepDraft | undefined {
  if (!('trees' in input) || !input.trees) return undefined;
  const draft = beginStep(workflow, previous, input);
  // The person may have interrupted a call and then edited files themselves.
  if (input.type === 'prompt') stopWatchingCalls(draft);
  observeTrees(draft, input.trees, input.type === 'result' ? input.call : undefined);
  return isUnchanged(draft, previous) ? undefined : draft;
}

/** Applies one input to a run. It is pure, never throws, and leaves `previous` as it was. */
export function step(workflow: Workflow, previous: Run, input: Input): StepResult {
  let observed: StepDraft | undefined;
  let refused: unknown;
  try {
    observed = observeInput(workflow, previous, input);
    const before = observed?.run ?? previous;
    const draft = beginStep(workflow, before, input, observed);
    const outcome = applyInput(draft, input) ?? throwUnknownInput();
    if (!(outcome instanceof Refused)) {
      const isSame = outcome.verdict !== 'moved' && isUnchanged(draft, before);
      return { run: isSame ? before : draft.run, outcome, events: draft.events };
    }
    refused = outcome;
  } catch (thrown) {
    refused = thrown;
  }
  const result = refuseInput(workflow, observed?.run ?? previous, input, refused);
  return observed ? { ...result, events: observed.events } : result;
}

function throwUnknownInput(): never {
  throw new Error('the input is of an unknown type');
}

function requireStartable(workflow: Workflow, { state, inputs = {} }: StartInput): void {
  const { definition, states } = workflow;
  if (state !== undefined) {
    if (!states.has(state)) throw refuseUnknownState(workflow, state);
  } else if (isRecord(inputs)) {
    const problems = findFieldProblems(definition.inputs ?? {}, inputs, (field) => !!field.required, 'task');
    const names = formatList(Object.keys(definition.inputs ?? {})) || 'none';
    if (problems.length > 0)
      throw new Refused('fields', `Give this workflow's inputs (${names}): ${formatList(problems)}.`);
  }
}

function findProjectChecks(workflow: Workflow, input: StartInput): Pick<Run, 'projectChecks'> {
  const attached = attachProjectChecks(workflow, input.projectChecks ?? []);
  if (input.projectChecks) return { projectChecks: attached };
  // These are the checks with no commands of their own. A plain binding gives them some.
  const empty = attached.filter(({ check }) => !input.bindings?.[check]?.length);
  return empty.length > 0 ? { projectChecks: empty } : {};
}

const createRun = (workflow: Workflow, input: StartInput): Run => ({
  format: 1,
  status: 'active',
  frame: createFrame(workflow.definition.initial, {}),
  bindings: Object.entries(input.bindings ?? {})
    .filter(([, commands]) => commands.length > 0)
    .map(([check, commands]) => ({ check, commands })),
  ...findProjectChecks(workflow, input),
  locked: workflow.locked || !!input.locked,
  draft: !!input.draft,
  forced: input.state !== undefined,
  held: false,
  transitions: 0,
  visits: 0,
  approvals: 0,
  changes: 0,
  evidence: input.evidence ?? [],
  calls: [],
  grants: [],
  edited: [],
  created: [],
  commands: [],
  joined: [],
  ...(input.weakened?.length && { earlierWeakenings: input.weakened }),
});

/** Begins a run. When the outcome is `refused`, the run that comes with it has failed and need not be kept. */
export function start(workflow: Workflow, input: StartInput): StepResult {
  const blank = createRun(workflow, input);
  const first = input.state ?? workflow.definition.initial;
  try {
    requireStartable(workflow, input);
    const draft = beginStep(workflow, blank, input);
    draft.run.frame.context = mergeContext(mergeContext({}, workflow.definition.context ?? {}), input.inputs);
    enterState(draft, bindRootFrame(draft), first, { by: 'code' });
    settleRun(draft);
    return { run: draft.run, outcome: reportMove(draft, first), events: draft.events };
  } catch (thrown) {
    return {
      run: { ...blank, status: 'failed' },
      outcome: { verdict: 'refused', ...toRefusal(thrown, () => '') },
      events: [],
    };
  }
}

/** Every step of a log, the start included. The last one holds the run that the log led to. */
export function replay(workflow: Workflow, [first, ...inputs]: InputLog): StepResult[] {
  let last = start(workflow, first);
  return [last, ...inputs.map((input) => (last = step(workflow, last.run, input)))];
}
