import { isWorkingState, isPassThroughState, PRIVILEGE_NAMES, getPrivilege } from '../analysis/abilities.ts';
import { getOwn } from '../json.ts';
import { compileState } from '../language/compile-state.ts';
import type { ChildDefinitions, Definition, StateDefinition } from '../language/schema.ts';
import type { CheckedDefinition } from './structure.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';

const EDIT_PRIVILEGE = 2;
const WARNING_GAIN = 2;

interface StatePrivilege {
  state: string;
  privilege: number;
}

/** The transitions are left out, so this works beside errors in them. */
function getDefinitionPrivilege({ on, always, ...limits }: StateDefinition): number {
  // The workflow fixes a `run_command`, and the agent's own commands may only read there.
  const ownShell =
    limits.run_command &&
    ({ shell: 'read', allowed_commands: [], extra_commands: [] } satisfies StateDefinition);
  return getPrivilege(
    compileState(
      '',
      { ...limits, ...ownShell },
      () => ({ kind: 'all', of: [] }),
      () => false,
    ),
  );
}

/** Finds the most privileged state that entering a state can lead to, following its `always` edges. */
function createPrivilegeFinder(): (definition: Definition, name: string) => StatePrivilege {
  const known = new Map<StateDefinition, StatePrivilege>();
  return function levelOf(definition, name): StatePrivilege {
    const state = getOwn(definition.states, name);
    let level = (state && known.get(state)) ?? { state: name, privilege: 0 };
    if (!state || known.has(state)) return level;
    if (isWorkingState(state)) level = { state: name, privilege: getDefinitionPrivilege(state) };
    known.set(state, level);
    for (const { target } of isPassThroughState(state) ? (state.always ?? []) : []) {
      const next = levelOf(definition, target);
      if (next.privilege > level.privilege) level = next;
    }
    known.set(state, level);
    return level;
  };
}

/** Warns of moves that gain two or more privilege levels with nobody asked. */
export function checkEscalation(
  report: FindingCollector,
  { definition, graph }: CheckedDefinition,
  children: ChildDefinitions,
): void {
  const findPrivilege = createPrivilegeFinder();
  function check(from: StatePrivilege, to: StatePrivilege, at: PathSegments): void {
    if (to.privilege - from.privilege < WARNING_GAIN) return;
    const [before, after] = [from, to].map(
      ({ state, privilege }) => `${quoteName(state)} (level ${privilege}: ${PRIVILEGE_NAMES[privilege]})`,
    );
    const hint = `Put "requires_approval" on the way there, or narrow what ${quoteName(to.state)} allows.`;
    report.add('escalation', at, `The agent can go from ${before} to ${after} with no approval.`, hint);
  }

  const working = [...graph.values()].filter(({ state }) => isWorkingState(state));
  for (const { name, links, edges } of working) {
    const from = findPrivilege(definition, name);
    for (const { kind, to, at, gated } of links)
      if (!gated && kind !== 'terminal' && kind !== 'on_reject')
        check(from, findPrivilege(definition, to), at);
    for (const { edge, move, at } of edges) {
      const child = move.kind === 'invoke' ? getOwn(children, move.workflow) : undefined;
      const gated = typeof edge !== 'string' && edge.requires_approval;
      if (child && !gated) check(from, findPrivilege(child, child.initial), [...at, 'invoke']);
    }
  }
  const editing = working
    .map(({ name }) => findPrivilege(definition, name))
    .find(({ privilege }) => privilege === EDIT_PRIVILEGE);
  if (!editing) return;
  for (const [name, { target }] of Object.entries(definition.interrupts ?? {}))
    check(editing, findPrivilege(definition, target), ['interrupts', name, 'target']);
}
