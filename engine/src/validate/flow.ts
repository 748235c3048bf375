import { isPassThroughState } from '../analysis/abilities.ts';
import type { Definition } from '../language/schema.ts';
import { RETURN_TARGET } from '../language/workflow.ts';
import { quoteName, type FindingCollector } from './findings.ts';
import {
  listInterruptHandlers,
  collectReachable,
  findReachableStates,
  reverseGraph,
  type StateGraph,
  type StateNode,
} from './graph.ts';
import { listNames } from './spelling.ts';

/** Reports loops of automatic moves, which would never wait for the agent or a person. */
function checkAlwaysLoops(report: FindingCollector, graph: StateGraph): void {
  const done = new Set<string>();
  const trail: string[] = [];
  function visit(node: StateNode): void {
    trail.push(node.name);
    for (const { kind, to, at } of node.links) {
      const next = graph.get(to);
      const taken = kind === 'on_max_visits' || (kind === 'always' && isPassThroughState(node.state));
      if (!taken || !next || done.has(to)) continue;
      const circle = trail.includes(to) ? trail.slice(trail.indexOf(to)) : undefined;
      if (!circle) visit(next);
      else {
        const hint = 'Let one of them wait for an event, an "output" or an "ask", or lead out of the circle.';
        report.add('always_loop', at, `The run could go round ${listNames(circle)} with no event.`, hint);
      }
    }
    trail.pop();
    done.add(node.name);
  }
  for (const node of graph.values()) if (!done.has(node.name)) visit(node);
}

/** A fork is left by its exits, whatever its branches reach. `on_max_visits` is no way out of a dead end. */
function listExitTargets({ links }: StateNode): string[] {
  const ways = links.filter(({ kind }) => kind !== 'branch' && kind !== 'terminal');
  return ways.every(({ kind }) => kind === 'on_max_visits') ? [] : ways.map(({ to }) => to);
}

/** Every state should be reachable, and should lead to an end. */
export function checkFlow(report: FindingCollector, definition: Definition, graph: StateGraph): void {
  checkAlwaysLoops(report, graph);
  const nodes = [...graph.values()];
  const finals = nodes.filter(({ final }) => final).map(({ name }) => name);
  if (finals.length === 0)
    report.add('no_final_state', ['states'], 'No state ends the workflow.', 'Give one "type": "final".');
  if (!graph.has(definition.initial)) return;

  const reached = findReachableStates(graph, [definition.initial, ...listInterruptHandlers(definition)]);
  const links = nodes.flatMap((node) => node.links);
  const terminals = links.filter(({ kind }) => kind === 'terminal').map(({ to }) => to);
  // A name that is no state has its own error, and `$return` goes back to a state that is judged by itself.
  const elsewhere = links.map(({ to }) => to).filter((to) => to === RETURN_TARGET || !graph.has(to));
  const finishing = collectReachable(
    [...finals, ...terminals, ...elsewhere],
    reverseGraph(graph, listExitTargets),
  );
  for (const { name } of nodes) {
    const at = ['states', name];
    if (!reached.has(name))
      report.add(
        'unreachable_state',
        at,
        `Nothing leads to ${quoteName(name)}.`,
        'Add a transition to it, or remove it.',
      );
    else if (finals.length > 0 && !finishing.has(name)) {
      const hint = 'Add a transition that leads to one, such as "BLOCKED".';
      report.add('cannot_finish', at, `No final state can be reached from ${quoteName(name)}.`, hint);
    }
  }
}
