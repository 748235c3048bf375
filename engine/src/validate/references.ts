import type { Definition, GuardRef } from '../language/schema.ts';
import { RETURN_TARGET, WITHDRAW_EVENT } from '../language/workflow.ts';
import { BRANCH_DONE } from '../run/transition.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import { listInterruptHandlers, findReachableStates, type StateGraph, type StateNode } from './graph.ts';
import { GuardChecker } from './guards.ts';
import { DefinedNames } from './spelling.ts';

function checkStateNames(report: FindingCollector, definition: Definition, graph: StateGraph): void {
  const states = new DefinedNames('states', definition.states);
  const handlers = findReachableStates(graph, listInterruptHandlers(definition));
  const check = (name: string, at: PathSegments): void => {
    if (name === RETURN_TARGET) {
      const hint = 'Name a state. Only a transition or an "always" entry of a handler can go back.';
      report.add('bad_return', at, `${RETURN_TARGET} cannot stand here.`, hint);
    } else if (!states.has(name))
      report.add('unknown_state', at, `There is no state ${quoteName(name)}.`, () => states.hint(name));
  };

  check(definition.initial, ['initial']);
  for (const [name, { target }] of Object.entries(definition.interrupts ?? {}))
    check(target, ['interrupts', name, 'target']);
  definition.meta?.failure_states?.forEach((name, index) => check(name, ['meta', 'failure_states', index]));
  for (const { name, links } of graph.values())
    for (const { kind, to, at } of links) {
      if (to !== RETURN_TARGET || (kind !== 'target' && kind !== 'always' && kind !== 'safe_next'))
        check(to, at);
      else if (!handlers.has(name)) {
        const message = `No interrupt leads to ${quoteName(name)}, so there is nowhere to return to.`;
        report.add('bad_return', at, message, 'Name a state, or make this one the target of an interrupt.');
      }
    }
}

function checkReservedNames(report: FindingCollector, graph: StateGraph): void {
  if (graph.has(RETURN_TARGET))
    report.add(
      'reserved_name',
      ['states', RETURN_TARGET],
      `${RETURN_TARGET} is the way back from an interrupt.`,
      'Rename the state.',
    );
  for (const { edges } of graph.values())
    for (const { event, at } of edges)
      if (event === WITHDRAW_EVENT || event.startsWith(BRANCH_DONE))
        report.add(
          'reserved_name',
          at,
          `The engine takes the event ${quoteName(event)} itself.`,
          'Rename the event.',
        );
}

/** Whether the agent's `data` can set a field anywhere. A state with `output` takes only the fields that it declares. */
function createWritableFieldTest(graph: StateGraph): (field: string) => boolean {
  const working = [...graph.values()].filter(
    ({ final, state, edges }) =>
      !final && !state.ask && (edges.length > 0 || state.output || state.run_command),
  );
  if (working.some(({ state }) => !state.output && !state.run_command)) return () => true;
  const declared = new Set(
    working.flatMap(({ state }) => state.run_command?.into ?? Object.keys(state.output ?? {})),
  );
  return (field) => declared.has(field) || declared.has(field.split('.')[0] ?? '');
}

interface Guarded {
  guard?: GuardRef | null | undefined;
  guards?: GuardRef[] | null | undefined;
}

function checkStateGuards(
  report: FindingCollector,
  checker: GuardChecker,
  { edges, name, state }: StateNode,
): void {
  const findSelfReportedField = ({ guard, guards }: Guarded, at: PathSegments): string | undefined =>
    [
      ...(guard == null ? [] : [checker.check(guard, [...at, 'guard'])]),
      ...(guards ?? []).map((each, index) => checker.check(each, [...at, 'guards', index])),
    ].find(({ claim }) => claim !== undefined)?.claim;

  // No warning for `always`, whose purpose is to route on the agent's output, or where a reviewer sees the claim.
  state.always?.forEach((entry, index) => findSelfReportedField(entry, ['states', name, 'always', index]));
  for (const { edge, at } of edges) {
    if (typeof edge === 'string') continue;
    const claim = findSelfReportedField(edge, at);
    if (claim !== undefined && !edge.requires_approval)
      report.add(
        'self_reported_guard',
        at,
        `This guard rests on the agent's own word: it can send any value for ${quoteName(claim)}.`,
        'Guard on observed.<check>, which only a witnessed command sets, or add "requires_approval".',
      );
  }
}

function checkSettingNames(report: FindingCollector, definition: Definition, graph: StateGraph): void {
  const checks = new DefinedNames('checks', definition.checks);
  for (const { name, state } of graph.values())
    state.push_after_checks?.forEach((check, index) => {
      if (!checks.has(check))
        report.add(
          'unknown_check',
          ['states', name, 'push_after_checks', index],
          `There is no check ${quoteName(check)}.`,
          () => checks.hint(check),
        );
    });
  for (const [name, { commands, detect, optional }] of Object.entries(definition.checks ?? {}))
    if (commands.length === 0 && !(detect && optional))
      report.add(
        'bad_value',
        ['checks', name, 'commands'],
        `The check ${quoteName(name)} has no command.`,
        'Add one, or set "detect" and "optional".',
      );
  const event = definition.meta?.turn_end_event;
  if (event && ![...graph.values()].some(({ edges }) => edges.some((edge) => edge.event === event)))
    report.add(
      'unknown_event',
      ['meta', 'turn_end_event'],
      `No state has the event ${quoteName(event)}.`,
      'Name an event that finishes the work.',
    );
}

/** Every state, guard and check that is named must exist. */
export function checkReferences(report: FindingCollector, definition: Definition, graph: StateGraph): void {
  checkStateNames(report, definition, graph);
  checkReservedNames(report, graph);
  checkSettingNames(report, definition, graph);
  const checker = new GuardChecker(report, definition, createWritableFieldTest(graph));
  for (const node of graph.values()) checkStateGuards(report, checker, node);
}
