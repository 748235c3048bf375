/** One state on the way that a run takes through a workflow and those that it invokes. */
export interface PathStep {
  state: string;
  /** The invoked workflow that the state lies in. */
  workflow?: string;
  /** The branch of a fork that the state lies in. */
  branch?: string;
  /** How the run got here: an event, an interrupt's name, `always` or `safe_next`. Absent on the first step. */
  via?: string;
}

export const describePath = (path: readonly PathStep[]): string =>
  path
    .map(({ state, workflow, via }) => {
      const name = workflow === undefined ? state : `${workflow}/${state}`;
      return via === undefined ? name : `-${via}-> ${name}`;
    })
    .join(' ');
