import { isRecord } from '../json.ts';
import type { Workflow } from '../language/workflow.ts';
import { fieldProblems, merge } from '../rules/fields.ts';
import { clip, list } from '../words.ts';
import { act } from './action.ts';
import { advice } from './briefing.ts';
import { enter, newFrame, noSuchState } from './enter.ts';
import type { Input, Log, StartInput } from './inputs.ts';
import { askToLeave, claim, fail, force, resume, stop, suspend } from './lifecycle.ts';
import { settle } from './moves.ts';
import type { Outcome, Refusal, Step } from './outcomes.ts';
import { answer, decide, grant } from './people.ts';
import { Refused } from './refused.ts';
import { report } from './result.ts';
import type { Run } from './run.ts';
import { transition } from './transition.ts';
import { beginTurn, moved, rootSpot, stayed, type Turn } from './turn.ts';
import { snapshot } from './view.ts';

function apply(turn: Turn, input: Input): Outcome | Refused {
  switch (input.type) {
    case 'action':
      return act(turn, input);
    case 'result':
      return report(turn, input);
    case 'transition':
      return transition(turn, input);
    case 'decision':
      return decide(turn, input);
    case 'grant':
      return grant(turn, input.hash);
    case 'answer':
      return answer(turn, input.answer);
    case 'claim':
      return claim(turn, input.branch);
    case 'force':
      return force(turn, input.state, input.context);
    case 'pause':
    case 'deactivate':
      return askToLeave(turn, input.type);
    case 'resume':
      return resume(turn);
    case 'stop':
      return stop(turn, input.reason);
    case 'fail':
      return fail(turn, input.reason);
    case 'suspend':
      return suspend(turn);
    case 'prompt':
      turn.run.held = false;
      return stayed(turn);
  }
}

/** A rule that refuses and a fault of our own end the same way: nothing happens, and the agent is told why. */
function refusalOf(thrown: unknown, advise: () => string): Refusal {
  if (thrown instanceof Refused)
    return { rule: thrown.rule, reason: thrown.advise ? `${thrown.why} ${advise()}`.trim() : thrown.why };
  const cause = thrown instanceof Error ? thrown.message : String(thrown);
  return {
    rule: 'internal',
    reason: `This could not be judged (${clip(cause)}). Tell the person; they can stop the run.`,
  };
}

/** Most steps that change nothing leave every field as it was, so this needs no deep comparison. */
function isUntouched({ run, events }: Turn, previous: Run, outcome: Outcome): boolean {
  if (events.length > 0 || outcome.verdict === 'moved' || run.calls !== previous.calls) return false;
  return (Object.keys(run) as (keyof Run)[]).every((key) => key === 'frame' || run[key] === previous[key]);
}

function refuse(workflow: Workflow, run: Run, input: Input, cause: unknown): Step {
  const isAction = input?.type === 'action';
  const { rule, reason } = refusalOf(cause, () =>
    input.type === 'decision' || input.type === 'answer'
      ? ''
      : advice(snapshot(workflow, run, input.actor), isAction),
  );
  return { run, outcome: { verdict: isAction ? 'deny' : 'refused', rule, reason }, events: [] };
}

/** Applies one input to a run. It is pure, never throws, and leaves `previous` as it was. */
export function step(workflow: Workflow, previous: Run, input: Input): Step {
  try {
    const turn = beginTurn(workflow, previous, input);
    const outcome = apply(turn, input) ?? unknownInput();
    if (outcome instanceof Refused) return refuse(workflow, previous, input, outcome);
    return { run: isUntouched(turn, previous, outcome) ? previous : turn.run, outcome, events: turn.events };
  } catch (thrown) {
    return refuse(workflow, previous, input, thrown);
  }
}

function unknownInput(): never {
  throw new Error('the input is of an unknown type');
}

function requireStartable(workflow: Workflow, { state, inputs = {} }: StartInput): void {
  const { definition, states } = workflow;
  if (state !== undefined) {
    if (!states.has(state)) throw noSuchState(workflow, state);
  } else if (isRecord(inputs)) {
    const problems = fieldProblems(definition.inputs ?? {}, inputs, (field) => !!field.required, 'task');
    const names = list(Object.keys(definition.inputs ?? {})) || 'none';
    if (problems.length > 0)
      throw new Refused('fields', `Give this workflow's inputs (${names}): ${list(problems)}.`);
  }
}

const newRun = (workflow: Workflow, input: StartInput): Run => ({
  format: 1,
  status: 'active',
  frame: newFrame(workflow.definition.initial, {}),
  bindings: Object.entries(input.bindings ?? {})
    .filter(([, commands]) => commands.length > 0)
    .map(([check, commands]) => ({ check, commands })),
  locked: workflow.locked || !!input.locked,
  draft: !!input.draft,
  forced: input.state !== undefined,
  held: false,
  transitions: 0,
  visits: 0,
  approvals: 0,
  changes: 0,
  evidence: [],
  calls: [],
  grants: [],
  edited: [],
  created: [],
  commands: [],
  joined: [],
});

/** Begins a run. When the outcome is `refused`, the run that comes with it has failed and need not be kept. */
export function start(workflow: Workflow, input: StartInput): Step {
  const blank = newRun(workflow, input);
  const first = input.state ?? workflow.definition.initial;
  try {
    requireStartable(workflow, input);
    const turn = beginTurn(workflow, blank, input);
    turn.run.frame.context = merge(merge({}, workflow.definition.context ?? {}), input.inputs);
    enter(turn, rootSpot(turn), first, { by: 'code' });
    settle(turn);
    return { run: turn.run, outcome: moved(turn, first), events: turn.events };
  } catch (thrown) {
    return {
      run: { ...blank, status: 'failed' },
      outcome: { verdict: 'refused', ...refusalOf(thrown, () => '') },
      events: [],
    };
  }
}

/** Every step of a log, the start included. The last one holds the run that the log led to. */
export function replay(workflow: Workflow, [first, ...inputs]: Log): Step[] {
  let last = start(workflow, first);
  return [last, ...inputs.map((input) => (last = step(workflow, last.run, input)))];
}
