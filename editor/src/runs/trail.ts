import type { LogEntry } from '@statewright/api';
import type { RunEvent } from '@statewright/engine/internal';

/** What to highlight on the graph of one workflow. */
interface Trail {
  current: string[];
  waiting: string[];
  visited: string[];
  taken: { from: string; to: string; event?: string }[];
}

export const listRunEvents = (entries: readonly LogEntry[]): RunEvent[] =>
  entries.flatMap((entry) => (entry.kind === 'step' ? entry.events : []));

/** The invoked workflow that was last moved in, or '' for the run's own. */
export const findCurrentScope = (events: readonly RunEvent[]): string =>
  events.findLast((event) => event.type === 'entered')?.workflow ?? '';

/** Follows a run's events through one workflow: an invoked one, or '' for the run's own. */
export function buildTrail(events: readonly RunEvent[], scope = ''): Trail {
  const places = new Map<string | undefined, string>();
  const visited = new Set<string>();
  const taken = new Map<string, Trail['taken'][number]>();
  const asking = new Set<string>();
  let gated: string | undefined;
  let forkedFrom: string | undefined;

  for (const event of events) {
    if (event.type === 'approval_requested') gated = event.approval.state;
    else if (event.type === 'approval_closed') gated = undefined;
    else if (event.type === 'finished') asking.clear();
    else if (event.type === 'checked' || event.type === 'files_changed' || event.type === 'rules_broken')
      continue;
    else if (event.type === 'returned' && event.child === scope) places.clear();
    else if ((event.workflow ?? '') !== scope) continue;
    else if (event.type === 'asked') asking.add(event.state);
    else if (event.type === 'forked') {
      forkedFrom = event.state;
      places.clear();
    } else if (event.type === 'joined') {
      forkedFrom = undefined;
      places.clear();
    } else if (event.type === 'entered') {
      const from = event.from ?? forkedFrom;
      const edge = { to: event.state, event: event.event };
      if (from !== undefined && !event.forced) taken.set(JSON.stringify([from, edge]), { from, ...edge });
      if (event.from !== undefined) asking.delete(event.from);
      places.set(event.branch, event.state);
      visited.add(event.state);
    }
  }

  const current = [...places.values()];
  const waiting = current.filter((state) => state === gated || asking.has(state));
  return { current, waiting, visited: [...visited], taken: [...taken.values()] };
}
