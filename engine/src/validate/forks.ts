import type { Fork } from '../language/workflow.ts';
import { memoize } from '../memoize.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import { listNextStates, reverseGraph, type StateGraph, type StateNode } from './graph.ts';

export const listForks = ({ edges }: StateNode): { fork: Fork; at: PathSegments }[] =>
  edges.flatMap(({ move, at }) => (move.kind === 'fork' ? [{ fork: move, at: [...at, 'fork'] }] : []));

/** For a state, the nearest goal that it leads to. */
type NearestGoal = (state: string) => string | undefined;

/** Searches backwards from goals. It runs for each terminal, up to a thousand times, and so works on numbers. */
function createGoalFinder(graph: StateGraph): (goals: string[], avoiding?: string) => NearestGoal {
  const names = [...graph.keys()];
  const numbers = new Map(names.map((name, number) => [name, number]));
  const numberOf = (name: string): number => numbers.get(name) ?? -1;
  const listSources = reverseGraph(graph, listNextStates);
  const sources = names.map((name) => Array.from(listSources(name), numberOf));
  return (goals, avoiding) => {
    const avoided = avoiding === undefined ? -1 : numberOf(avoiding);
    const goalOf = new Int16Array(names.length).fill(-1);
    const queue = goals.map(numberOf).filter((goal) => goal !== avoided);
    for (const goal of queue) goalOf[goal] = goal;
    for (const state of queue)
      for (const source of sources[state] ?? []) {
        if (goalOf[source] !== -1 || source === avoided) continue;
        goalOf[source] = goalOf[state] ?? -1;
        queue.push(source);
      }
    return (state) => names[goalOf[numberOf(state)] ?? -1];
  };
}

/** `childForks` says whether a workflow of that name, or one that it invokes, has a fork. */
export function checkForks(
  report: FindingCollector,
  graph: StateGraph,
  childForks: (name: string) => boolean,
): void {
  const nodes = [...graph.values()];
  const forks = nodes.flatMap(listForks);
  if (forks.length === 0) return;
  const splits = ({ move }: StateNode['edges'][number]): boolean =>
    move.kind === 'fork' || (move.kind === 'invoke' && childForks(move.workflow));
  const forking = nodes.filter(({ final, edges }) => !final && edges.some(splits)).map(({ name }) => name);
  const findGoals = createGoalFinder(graph);
  const toFork = memoize((terminal: string) => findGoals(forking, terminal));
  const toEnd = memoize((terminal: string) => findGoals([terminal]));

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
      const culprit = toFork(terminal)(initial);
      if (culprit !== undefined) {
        const hint = `${quoteName(culprit)} forks, or invokes a workflow that does. End the branch before it.`;
        report.add('nested_fork', here, `The branch ${quoteName(name)} can reach another fork.`, hint);
      } else if (toEnd(terminal)(initial) === undefined) {
        const message = `The branch ${quoteName(name)} can never reach its terminal ${quoteName(terminal)}.`;
        report.add('cannot_finish', here, message, 'Add a transition that leads there.');
      }
    }
  }
}
