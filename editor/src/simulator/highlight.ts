import type { Frame, PathStep, Run, RunEvent } from '@statewright/engine/internal';
import type { StateMove } from '../canvas/taken.ts';

/** What to highlight on the graph. States of invoked workflows are not on it. */
export interface GraphHighlight {
  current: string[];
  waiting: string[];
  visited: string[];
  taken: StateMove[];
}

const listActiveStates = (frame: Frame): string[] =>
  frame.fork
    ? frame.fork.branches.filter((branch) => !branch.frame.ended).map((branch) => branch.frame.state)
    : [frame.state];

export function highlightRun(run: Run, events: RunEvent[]): GraphHighlight {
  const entered = events.flatMap((event) => (event.type === 'entered' && !event.workflow ? [event] : []));
  const here = listActiveStates(run.frame);
  return {
    current: here,
    waiting: run.status === 'waiting' ? here : [],
    visited: entered.map(({ state }) => state),
    taken: entered.flatMap(({ from, state, event }) =>
      from === undefined ? [] : [{ from, to: state, event }],
    ),
  };
}

/** The way by which a run breaks an assertion. */
export function highlightTrace(trace: PathStep[]): GraphHighlight {
  const own = trace.filter((step) => step.workflow === undefined);
  const taken = own.flatMap(({ state, via, branch }, index) => {
    // After a join the way goes on from the state that forked, not from the end of a branch.
    const before = own
      .slice(0, index)
      .findLast((step) => step.branch === undefined || step.branch === branch);
    return before ? [{ from: before.state, to: state, event: via }] : [];
  });
  return { current: [], waiting: [], visited: own.map(({ state }) => state), taken };
}
