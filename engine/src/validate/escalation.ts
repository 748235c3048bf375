import { isWorkedIn, passesThrough, PRIVILEGE_NAMES, privilegeOf } from '../analysis/abilities.ts';
import { own } from '../json.ts';
import { compileState } from '../language/compile-state.ts';
import type { Children, Definition, StateDefinition } from '../language/schema.ts';
import type { Checked } from './family.ts';
import { quote, type Report, type Segments } from './findings.ts';

const EDITING = 2;
const STEEP = 2;

interface Level {
  state: string;
  privilege: number;
}

/** Only what decides the tools is compiled, so this works beside errors elsewhere in the state. */
function privilegeIn(state: StateDefinition): number {
  const { allowed_tools, disallowed_tools, allowed_commands, allowed_commands_tool, shell, intent } = state;
  const tools = { allowed_tools, disallowed_tools, allowed_commands, allowed_commands_tool, shell, intent };
  return privilegeOf(
    compileState(
      '',
      tools,
      () => ({ kind: 'all', of: [] }),
      () => false,
    ),
  );
}

/** Finds the most powerful state in which an entry can come to rest. */
function levelFinder(): (definition: Definition, name: string) => Level {
  const known = new Map<StateDefinition, Level>();
  return function levelOf(definition, name): Level {
    const state = own(definition.states, name);
    let level = (state && known.get(state)) ?? { state: name, privilege: 0 };
    if (!state || known.has(state)) return level;
    if (isWorkedIn(state)) level = { state: name, privilege: privilegeIn(state) };
    known.set(state, level);
    for (const { target } of passesThrough(state) ? (state.always ?? []) : []) {
      const next = levelOf(definition, target);
      if (next.privilege > level.privilege) level = next;
    }
    known.set(state, level);
    return level;
  };
}

/** Warns of moves that gain two or more privilege levels with nobody asked. */
export function checkEscalation(report: Report, { definition, graph }: Checked, children: Children): void {
  const levelOf = levelFinder();
  function check(from: Level, to: Level, at: Segments): void {
    if (to.privilege - from.privilege < STEEP) return;
    const [before, after] = [from, to].map(
      ({ state, privilege }) => `${quote(state)} (level ${privilege}: ${PRIVILEGE_NAMES[privilege]})`,
    );
    const hint = `Put "requires_approval" on the way there, or narrow what ${quote(to.state)} allows.`;
    report.add('escalation', at, `The agent can go from ${before} to ${after} with no approval.`, hint);
  }

  const working = [...graph.values()].filter(({ state }) => isWorkedIn(state));
  for (const { name, links, edges } of working) {
    const from = levelOf(definition, name);
    for (const { kind, to, at, gated } of links)
      if (!gated && kind !== 'terminal' && kind !== 'on_reject') check(from, levelOf(definition, to), at);
    for (const { edge, move, at } of edges) {
      const child = move.kind === 'invoke' ? own(children, move.workflow) : undefined;
      const gated = typeof edge !== 'string' && edge.requires_approval;
      if (child && !gated) check(from, levelOf(child, child.initial), [...at, 'invoke']);
    }
  }
  const editing = working
    .map(({ name }) => levelOf(definition, name))
    .find(({ privilege }) => privilege === EDITING);
  if (!editing) return;
  for (const [name, { target }] of Object.entries(definition.interrupts ?? {}))
    check(editing, levelOf(definition, target), ['interrupts', name, 'target']);
}
