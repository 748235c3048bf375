import type { Fork } from '../language/workflow.ts';
import { quote, type Report, type Segments } from './findings.ts';
import { nextOf, reach, sourcesIn, type Graph, type Node } from './graph.ts';

export const forksOf = ({ edges }: Node): { fork: Fork; at: Segments }[] =>
  edges.flatMap(({ move, at }) => (move.kind === 'fork' ? [{ fork: move, at: [...at, 'fork'] }] : []));

/** `childForks` says whether a workflow of that name, or one that it invokes, has a fork. */
export function checkForks(report: Report, graph: Graph, childForks: (name: string) => boolean): void {
  const nodes = [...graph.values()];
  const forks = nodes.flatMap(forksOf);
  if (forks.length === 0) return;
  const splits = ({ move }: Node['edges'][number]): boolean =>
    move.kind === 'fork' || (move.kind === 'invoke' && childForks(move.workflow));
  const forking = new Set(
    nodes.filter(({ final, edges }) => !final && edges.some(splits)).map(({ name }) => name),
  );
  const next = new Map(nodes.map((node) => [node.name, [...new Set(nextOf(node))]]));

  // Worked out once for each terminal, since a file can hold many thousands of branches.
  const known = new Map<string, { toFork: Set<string>; toEnd: Set<string> }>();
  const sources = sourcesIn(graph, nextOf);
  function before(terminal: string): { toFork: Set<string>; toEnd: Set<string> } {
    const inside = (names: Iterable<string>): string[] => [...names].filter((name) => name !== terminal);
    const sets = known.get(terminal) ?? {
      toFork: reach(inside(forking), (name) => inside(sources(name))),
      toEnd: reach([terminal], sources),
    };
    known.set(terminal, sets);
    return sets;
  }

  for (const { fork, at } of forks) {
    if (fork.branches.length === 0)
      report.add(
        'bad_fork',
        [...at, 'branches'],
        'A fork needs a branch.',
        'Add one with "initial" and "terminal".',
      );
    for (const { name, initial, terminal } of fork.branches) {
      if (!graph.has(initial) || !graph.has(terminal)) continue;
      const here = [...at, 'branches', name];
      const { toFork, toEnd } = before(terminal);
      if (toFork.has(initial))
        report.add('nested_fork', here, `The branch ${quote(name)} can reach another fork.`, () => {
          const inside = reach([initial], (from) => (from === terminal ? [] : (next.get(from) ?? [])));
          const culprit = [...inside].find((state) => state !== terminal && forking.has(state)) ?? initial;
          return `${quote(culprit)} forks, or invokes a workflow that does. End the branch before it.`;
        });
      else if (!toEnd.has(initial)) {
        const message = `The branch ${quote(name)} can never reach its terminal ${quote(terminal)}.`;
        report.add('cannot_finish', here, message, 'Add a transition that leads there.');
      }
    }
  }
}
