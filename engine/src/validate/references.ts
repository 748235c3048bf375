import type { Definition, GuardRef } from '../language/schema.ts';
import { RETURN, WITHDRAW } from '../language/workflow.ts';
import { BRANCH_DONE } from '../run/transition.ts';
import { quote, type Report, type Segments } from './findings.ts';
import { handlersOf, reachable, type Graph, type Node } from './graph.ts';
import { GuardChecker } from './guards.ts';
import { Names } from './spelling.ts';

function checkStateNames(report: Report, definition: Definition, graph: Graph): void {
  const states = new Names('states', definition.states);
  const handlers = reachable(graph, handlersOf(definition));
  const check = (name: string, at: Segments): void => {
    if (name === RETURN) {
      const hint = 'Name a state. Only a transition or an "always" entry of a handler can go back.';
      report.add('bad_return', at, `${RETURN} cannot stand here.`, hint);
    } else if (!states.has(name))
      report.add('unknown_state', at, `There is no state ${quote(name)}.`, () => states.hint(name));
  };

  check(definition.initial, ['initial']);
  for (const [name, { target }] of Object.entries(definition.interrupts ?? {}))
    check(target, ['interrupts', name, 'target']);
  definition.meta?.failure_states?.forEach((name, index) => check(name, ['meta', 'failure_states', index]));
  for (const { name, links } of graph.values())
    for (const { kind, to, at } of links) {
      if (to !== RETURN || (kind !== 'target' && kind !== 'always' && kind !== 'safe_next')) check(to, at);
      else if (!handlers.has(name)) {
        const message = `No interrupt leads to ${quote(name)}, so there is nowhere to return to.`;
        report.add('bad_return', at, message, 'Name a state, or make this one the target of an interrupt.');
      }
    }
}

function checkReservedNames(report: Report, graph: Graph): void {
  if (graph.has(RETURN))
    report.add(
      'reserved_name',
      ['states', RETURN],
      `${RETURN} is the way back from an interrupt.`,
      'Rename the state.',
    );
  for (const { edges } of graph.values())
    for (const { event, at } of edges)
      if (event === WITHDRAW || event.startsWith(BRANCH_DONE))
        report.add(
          'reserved_name',
          at,
          `The engine takes the event ${quote(event)} itself.`,
          'Rename the event.',
        );
}

/** Whether the agent's `data` can set a field anywhere. A state with `output` takes only the fields that it declares. */
function writableFields(graph: Graph): (field: string) => boolean {
  const working = [...graph.values()].filter(
    ({ final, state, edges }) => !final && !state.ask && (edges.length > 0 || state.output),
  );
  if (working.some(({ state }) => !state.output)) return () => true;
  const declared = new Set(working.flatMap(({ state }) => Object.keys(state.output ?? {})));
  return (field) => declared.has(field) || declared.has(field.split('.')[0] ?? '');
}

interface Guarded {
  guard?: GuardRef | null | undefined;
  guards?: GuardRef[] | null | undefined;
}

function checkGuardsOf(report: Report, checker: GuardChecker, { edges, name, state }: Node): void {
  const claimOf = ({ guard, guards }: Guarded, at: Segments): string | undefined =>
    [
      ...(guard == null ? [] : [checker.check(guard, [...at, 'guard'])]),
      ...(guards ?? []).map((each, index) => checker.check(each, [...at, 'guards', index])),
    ].find(({ claim }) => claim !== undefined)?.claim;

  // Routing on what a step delivered is the purpose of `always`, and a reviewer sees the claims behind a gate.
  state.always?.forEach((entry, index) => claimOf(entry, ['states', name, 'always', index]));
  for (const { edge, at } of edges) {
    if (typeof edge === 'string') continue;
    const claim = claimOf(edge, at);
    if (claim !== undefined && !edge.requires_approval)
      report.add(
        'self_reported_guard',
        at,
        `This guard rests on the agent's own word: it can send any value for ${quote(claim)}.`,
        'Guard on observed.<check>, which only a witnessed command sets, or add "requires_approval".',
      );
  }
}

/** Every state, guard and check that is named must exist. */
export function checkReferences(report: Report, definition: Definition, graph: Graph): void {
  checkStateNames(report, definition, graph);
  checkReservedNames(report, graph);
  const checker = new GuardChecker(report, definition, writableFields(graph));
  for (const node of graph.values()) checkGuardsOf(report, checker, node);
}
