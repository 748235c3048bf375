import type { State, Workflow } from '../language/workflow.ts';
import type { Input, StartInput } from '../run/inputs.ts';
import type { MovedBy, StepResult } from '../run/outcomes.ts';
import { getPosition } from '../run/position.ts';
import { start, step } from '../run/step.ts';
import { listUnregisteredTools, isWorkingState, listRegisteredTools } from './abilities.ts';
import { listReachableStates } from './reach.ts';

/** One call of a model, as the runner reports it. */
export interface ModelUsage {
  state: string;
  /** The invoked workflow that the state lies in. */
  workflow?: string | undefined;
  prompt_tokens?: number | undefined;
  completion_tokens?: number | undefined;
}

/** The model's figures are null where the host does not report them. */
export interface Cost {
  tool_calls: number;
  denied_calls: number;
  model_calls: number | null;
  prompt_tokens: number | null;
  completion_tokens: number | null;
}

export interface StateCost extends Cost {
  workflow?: string;
  state: string;
  /** 0 for a state that the run skipped. */
  visits: number;
  /** How many of the workflow's tools the model carries here. */
  tools: number;
}

export interface CostReport {
  /** Every reachable state. */
  states: StateCost[];
  total: Cost;
  reached: number;
  skipped: number;
  /** Moves from one state to another, by who picked the way. */
  moves: Record<MovedBy, number>;
  /** `all` is the number of tools over all states; `carried` the mean over the visits in which the model worked. */
  tools: { all: number; carried: number };
}

const listOfferedTools = (state: State): string[] =>
  isWorkingState(state.definition) ? [...listRegisteredTools(state), ...listUnregisteredTools(state)] : [];

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

function sumModelCost(
  usage: readonly ModelUsage[],
  known: boolean,
): Omit<Cost, 'tool_calls' | 'denied_calls'> {
  const tokens = (key: 'prompt_tokens' | 'completion_tokens'): number | null =>
    known && (usage.length === 0 || usage.some((call) => call[key] !== undefined))
      ? sum(usage.map((call) => call[key] ?? 0))
      : null;
  return {
    model_calls: known ? usage.length : null,
    prompt_tokens: tokens('prompt_tokens'),
    completion_tokens: tokens('completion_tokens'),
  };
}

/** Works out where a run's effort went, from one input of its log at a time. */
export function createRunCostCounter(root: Workflow) {
  const reachable = listReachableStates(root, root.definition.initial);
  const states = reachable.map(([{ scope }, state]) => ({
    ...(scope && { workflow: scope }),
    state: state.name,
    visits: 0,
    tools: listOfferedTools(state).length,
    tool_calls: 0,
    denied_calls: 0,
  }));
  const byKey = new Map(states.map((row) => [JSON.stringify([row.workflow ?? '', row.state]), row]));
  const findRow = (workflow: string | undefined, state: string) =>
    byKey.get(JSON.stringify([workflow ?? '', state]));
  const moves = { agent: 0, code: 0, person: 0 };

  let last: StepResult | undefined;
  function add(input: StartInput | Input): void {
    const before = last?.run;
    last = input.type === 'start' ? start(root, input) : before && step(root, before, input);
    if (before && input.type === 'action') {
      const { workflow, state } = getPosition(root, before, input.actor);
      const row = findRow(workflow.scope, state.name);
      if (row && last?.outcome.verdict === 'allow') row.tool_calls++;
      if (row && last?.outcome.verdict === 'deny') row.denied_calls++;
    }
    for (const event of last?.events ?? []) {
      if (event.type === 'forked' || event.type === 'invoked')
        moves[input.type === 'decision' ? 'person' : 'agent']++;
      if (event.type !== 'entered') continue;
      const row = findRow(event.workflow, event.state);
      if (row) row.visits++;
      if (event.from !== undefined) moves[event.by]++;
    }
  }

  function buildReport(usage: readonly ModelUsage[]): CostReport {
    const known = usage.length > 0;
    const findUsageRow = ({ workflow, state }: ModelUsage) =>
      findRow(workflow, state) ?? states.find((row) => row.state === state && row.visits > 0);
    const usageRows = usage.map(findUsageRow);
    const worked = reachable.flatMap(
      ([{ scope }, { name, definition }]) => (isWorkingState(definition) && findRow(scope, name)) || [],
    );
    const carried =
      sum(worked.map(({ tools, visits }) => tools * visits)) / (sum(worked.map(({ visits }) => visits)) || 1);
    const reached = states.filter(({ visits }) => visits > 0).length;
    return {
      states: states.map((row) => ({
        ...row,
        ...sumModelCost(
          usage.filter((_, index) => usageRows[index] === row),
          known,
        ),
      })),
      total: {
        tool_calls: sum(states.map((row) => row.tool_calls)),
        denied_calls: sum(states.map((row) => row.denied_calls)),
        ...sumModelCost(usage, known),
      },
      reached,
      skipped: states.length - reached,
      moves,
      tools: {
        all: new Set(reachable.flatMap(([, state]) => listOfferedTools(state))).size,
        carried: Math.round(carried * 10) / 10,
      },
    };
  }

  return { add, buildReport };
}

/** `entries` is a run's log from the start on. */
export function buildCostReport(
  root: Workflow,
  entries: readonly { input: StartInput | Input }[],
  usage: readonly ModelUsage[] = [],
): CostReport {
  const counter = createRunCostCounter(root);
  for (const { input } of entries) counter.add(input);
  return counter.buildReport(usage);
}
