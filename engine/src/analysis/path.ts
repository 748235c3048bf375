/** One state on the way that a run takes through a workflow and those that it invokes. */
export interface PathStep {
  state: string;
  /** The invoked workflow that the state lies in. */
  workflow?: string;
  /** The branch of a fork that the state lies in. */
  branch?: string;
  /** How the run got here: an event, an interrupt's name, `always` or `safe_next`. Absent at the start, and where a further branch starts. */
  via?: string;
}

export const describePath = (path: readonly PathStep[]): string =>
  path
    .map(({ state, workflow, via }, index) => {
      const name = workflow === undefined ? state : `${workflow}/${state}`;
      if (via !== undefined) return `-${via}-> ${name}`;
      return index === 0 ? name : `& ${name}`;
    })
    .join(' ');

/** A path made of shared pieces, so that a search can extend it at no cost. `via` labels its first step. */
export type PathPieces = PathStep | { parts: PathPieces[]; via?: string };

const MAX_PATH_STEPS = 2000;

/** The steps of a trail. Of one that repeated invocations make very long, only the last are kept. */
export function flattenPath(trail: PathPieces): PathStep[] {
  const backwards: PathStep[] = [];
  const todo: (PathPieces | string)[] = [trail];
  for (let next = todo.pop(); next !== undefined && backwards.length < MAX_PATH_STEPS; next = todo.pop()) {
    const earliest = backwards.at(-1);
    if (typeof next === 'string') {
      if (earliest) earliest.via ??= next;
    } else if ('state' in next) backwards.push({ ...next });
    else for (const part of next.via === undefined ? next.parts : [next.via, ...next.parts]) todo.push(part);
  }
  return backwards.reverse();
}
