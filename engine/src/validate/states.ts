import { isPassThroughState, isWorkingState } from '../analysis/abilities.ts';
import type { Definition, StateDefinition } from '../language/schema.ts';
import { formatCount } from '../text.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import type { StateGraph, StateNode, PlacedEdge } from './graph.ts';

const VARIABLE = /^[A-Za-z_]\w*$/;
const VARIABLE_PATTERN = /^[A-Za-z_*][\w*]*$/;
const TIGHT_ITERATIONS = 3;

const isGuarded = (edge: PlacedEdge['edge'] | NonNullable<StateDefinition['always']>[number]): boolean =>
  typeof edge !== 'string' && (edge.guard != null || (edge.guards ?? []).length > 0);

function checkEnvironment(report: FindingCollector, { name, state }: StateNode): void {
  const check = (variable: string, pattern: RegExp, ...keys: PathSegments): void => {
    if (pattern.test(variable)) return;
    const hint = 'Use letters, digits and "_", with no "$" and no digit in front.';
    report.add(
      'bad_env_name',
      ['states', name, ...keys],
      `${quoteName(variable)} cannot name a variable.`,
      hint,
    );
  };
  for (const key of ['blocked_env', 'deny_env'] as const)
    state[key]?.forEach((variable, index) => check(variable, VARIABLE_PATTERN, key, index));
  for (const key of ['env_overrides', 'env'] as const)
    for (const variable of Object.keys(state[key] ?? {})) check(variable, VARIABLE, key, variable);
}

function checkAlways(report: FindingCollector, { name, state }: StateNode): void {
  const bad = (message: string, hint: string, ...keys: PathSegments): void =>
    report.add('bad_always', ['states', name, ...keys], message, hint);
  const last = state.always?.at(-1);
  if (state.ask && !state.always)
    bad('Nothing leads on once the question is answered.', 'Add "always": [{"target": …}].', 'ask');
  if (state.ask && state.output)
    bad('A state waits for a person or for the agent, not for both.', 'Split it into two states.', 'output');
  if (state.always && last && isGuarded(last)) {
    const hint = 'End the list with an entry that has only a target.';
    bad(
      'The last entry has a guard, so the run could be stuck here.',
      hint,
      'always',
      state.always.length - 1,
    );
  }
}

/** Fields that look like a rule and do nothing. */
function checkIneffectiveFields(report: FindingCollector, { name, state, final, edges }: StateNode): void {
  const here = ['states', name];
  const idle = (at: PathSegments, message: string, hint: string): void =>
    report.add('no_effect', at, message, hint);
  if (final)
    for (const key of ['on', 'always', 'ask', 'run_command', 'safe_next'] as const)
      if (Object.keys(state[key] ?? {}).length > 0)
        idle(
          [...here, key],
          `A final state ends the run, so "${key}" is never used.`,
          'Remove it, or "type".',
        );
  if (!final && state.outcome)
    idle([...here, 'outcome'], 'Only a final state has an outcome.', 'Add "type": "final", or remove it.');
  if (state.on_max_visits != null && state.max_visits == null)
    idle([...here, 'on_max_visits'], 'Visits to this state are not limited.', 'Add "max_visits".');
  if (isPassThroughState(state) && edges.length > 0) {
    const hint = 'Add "output" if the agent should work here first.';
    idle([...here, 'on'], '"always" leaves this state on entry, so no event can be sent.', hint);
  }

  if (state.writes_tests && (!isWorkingState(state) || state.allowed_paths?.length === 0))
    idle(
      [...here, 'writes_tests'],
      'No file can be changed in this state.',
      'Move it to the state that writes the tests.',
    );

  const shadowed = 'An entry before this one has no guard, so this one is never taken.';
  const reorder = 'Put the entry with no guard last.';
  const open = state.always?.findIndex((entry) => !isGuarded(entry)) ?? -1;
  if (open >= 0 && state.always?.[open + 1]) idle([...here, 'always', open + 1], shadowed, reorder);
  edges.forEach(({ event, edge, at }, index) => {
    const before = edges[index - 1];
    if (before?.event === event && !isGuarded(before.edge)) idle(at, shadowed, reorder);
    if (typeof edge === 'string' || edge.requires_approval != null) return;
    for (const key of ['approval_message', 'on_reject'] as const)
      if (edge[key] != null)
        idle([...at, key], 'Nobody is asked to approve this transition.', 'Add "requires_approval": true.');
  });
}

/** What can be told from each state by itself. */
export function checkStates(report: FindingCollector, { meta }: Definition, graph: StateGraph): void {
  for (const node of graph.values()) {
    checkEnvironment(report, node);
    checkAlways(report, node);
    checkIneffectiveFields(report, node);
    const cap = node.state.max_iterations;
    if (cap != null && cap <= TIGHT_ITERATIONS && !meta?.soft_iterations)
      report.add(
        'tight_iterations',
        ['states', node.name, 'max_iterations'],
        `After ${formatCount(cap, 'tool call')} here, further calls are refused.`,
        'If it should only warn, as in the original Statewright, set meta.soft_iterations.',
      );
  }
}
