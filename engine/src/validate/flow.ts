import { passesThrough } from '../analysis/abilities.ts';
import type { Definition } from '../language/schema.ts';
import { RETURN } from '../language/workflow.ts';
import { quote, type Report } from './findings.ts';
import { handlersOf, reach, reachable, sourcesIn, type Graph, type Node } from './graph.ts';
import { listNames } from './spelling.ts';

/** Circles that code alone could go round, with nobody there to stop it. */
function checkAlwaysLoops(report: Report, graph: Graph): void {
  const done = new Set<string>();
  const trail: string[] = [];
  function visit(node: Node): void {
    trail.push(node.name);
    for (const { kind, to, at } of node.links) {
      const next = graph.get(to);
      const taken = kind === 'on_max_visits' || (kind === 'always' && passesThrough(node.state));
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
function waysOut({ links }: Node): string[] {
  const ways = links.filter(({ kind }) => kind !== 'branch' && kind !== 'terminal');
  return ways.every(({ kind }) => kind === 'on_max_visits') ? [] : ways.map(({ to }) => to);
}

/** Every state should be reachable, and should lead to an end. */
export function checkFlow(report: Report, definition: Definition, graph: Graph): void {
  checkAlwaysLoops(report, graph);
  const nodes = [...graph.values()];
  const finals = nodes.filter(({ final }) => final).map(({ name }) => name);
  if (finals.length === 0)
    report.add('no_final_state', ['states'], 'No state ends the workflow.', 'Give one "type": "final".');
  if (!graph.has(definition.initial)) return;

  const reached = reachable(graph, [definition.initial, ...handlersOf(definition)]);
  const links = nodes.flatMap((node) => node.links);
  const terminals = links.filter(({ kind }) => kind === 'terminal').map(({ to }) => to);
  // A name that is no state has its own error, and `$return` goes back to a state that is judged by itself.
  const elsewhere = links.map(({ to }) => to).filter((to) => to === RETURN || !graph.has(to));
  const finishing = reach([...finals, ...terminals, ...elsewhere], sourcesIn(graph, waysOut));
  for (const { name } of nodes) {
    const at = ['states', name];
    if (!reached.has(name))
      report.add(
        'unreachable_state',
        at,
        `Nothing leads to ${quote(name)}.`,
        'Add a transition to it, or remove it.',
      );
    else if (finals.length > 0 && !finishing.has(name)) {
      const hint = 'Add a transition that leads to one, such as "BLOCKED".';
      report.add('cannot_finish', at, `No final state can be reached from ${quote(name)}.`, hint);
    }
  }
}
