import type { State, Workflow } from '../language/workflow.ts';
import type { Input, StartInput } from '../run/inputs.ts';
import type { Mover, Step } from '../run/outcomes.ts';
import { positionOf } from '../run/position.ts';
import { start, step } from '../run/step.ts';
import { foreignTools, isWorkedIn, registryTools } from './abilities.ts';
import { statesWithin } from './reach.ts';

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
  moves: Record<Mover, number>;
  /** `all` is the number of tools over all states; `carried` the mean over the visits in which the model worked. */
  tools: { all: number; carried: number };
}

const toolsOf = (state: State): string[] =>
  isWorkedIn(state.definition) ? [...registryTools(state), ...foreignTools(state)] : [];

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

function modelCost(usage: readonly ModelUsage[], known: boolean): Omit<Cost, 'tool_calls' | 'denied_calls'> {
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

/** Where a run's effort went. `entries` is its log from the start on. */
export function costReport(
  root: Workflow,
  entries: readonly { input: StartInput | Input }[],
  usage: readonly ModelUsage[] = [],
): CostReport {
  const reachable = statesWithin(root, root.definition.initial);
  const states = reachable.map(([{ scope }, state]) => ({
    ...(scope && { workflow: scope }),
    state: state.name,
    visits: 0,
    tools: toolsOf(state).length,
    tool_calls: 0,
    denied_calls: 0,
  }));
  const byKey = new Map(states.map((row) => [JSON.stringify([row.workflow ?? '', row.state]), row]));
  const rowOf = (workflow: string | undefined, state: string) =>
    byKey.get(JSON.stringify([workflow ?? '', state]));
  const moves = { agent: 0, code: 0, person: 0 };

  let last: Step | undefined;
  for (const { input } of entries) {
    const before = last?.run;
    last = input.type === 'start' ? start(root, input) : before && step(root, before, input);
    if (before && input.type === 'action') {
      const { workflow, state } = positionOf(root, before, input.actor);
      const row = rowOf(workflow.scope, state.name);
      if (row && last?.outcome.verdict === 'allow') row.tool_calls++;
      if (row && last?.outcome.verdict === 'deny') row.denied_calls++;
    }
    for (const event of last?.events ?? []) {
      if (event.type === 'forked' || event.type === 'invoked')
        moves[input.type === 'decision' ? 'person' : 'agent']++;
      if (event.type !== 'entered') continue;
      const row = rowOf(event.workflow, event.state);
      if (row) row.visits++;
      if (event.from !== undefined) moves[event.by]++;
    }
  }

  const known = usage.length > 0;
  const homeOf = ({ workflow, state }: ModelUsage) =>
    rowOf(workflow, state) ?? states.find((row) => row.state === state && row.visits > 0);
  const homes = usage.map(homeOf);
  const worked = reachable.flatMap(
    ([{ scope }, { name, definition }]) => (isWorkedIn(definition) && rowOf(scope, name)) || [],
  );
  const carried =
    sum(worked.map(({ tools, visits }) => tools * visits)) / (sum(worked.map(({ visits }) => visits)) || 1);
  const reached = states.filter(({ visits }) => visits > 0).length;
  return {
    states: states.map((row) => ({
      ...row,
      ...modelCost(
        usage.filter((_, index) => homes[index] === row),
        known,
      ),
    })),
    total: {
      tool_calls: sum(states.map((row) => row.tool_calls)),
      denied_calls: sum(states.map((row) => row.denied_calls)),
      ...modelCost(usage, known),
    },
    reached,
    skipped: states.length - reached,
    moves,
    tools: {
      all: new Set(reachable.flatMap(([, state]) => toolsOf(state))).size,
      carried: Math.round(carried * 10) / 10,
    },
  };
}
