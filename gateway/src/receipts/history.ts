// What a receipt takes from a run's log. It names tools, rules and paths, but no arguments, since those may hold source.
import type { ReceiptPredicate, StepEntry } from '@statewright/api';
import type { Approval, RunEvent } from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { entryTable } from '../runs/tables.ts';
import type { Condition, Store } from '../store/index.ts';

type History = Pick<ReceiptPredicate, 'states' | 'approvals' | 'exceptions' | 'changed_by_others'>;

const PAGE_SIZE = 200;
const MAX_LISTED = 500;

async function* readSteps(store: Store, runId: string): AsyncGenerator<StepEntry> {
  for (let seq = 0; ;) {
    const where: Condition[] = [
      ['run', '=', runId],
      ['seq', '>', seq],
    ];
    const page = await store.find(entryTable, { where, sort: 'seq', limit: PAGE_SIZE });
    for (const entry of page) if (entry.kind === 'step') yield entry;
    if (page.length < PAGE_SIZE) return;
    seq += PAGE_SIZE;
  }
}

const describeSubject = (approval: Approval): string =>
  approval.kind === 'transition' ? approval.event : approval.kind === 'tool' ? approval.tool : approval.how;

function addEvent(history: History, event: RunEvent, { at, input }: StepEntry): void {
  if (event.type === 'entered' && history.states.length < MAX_LISTED) history.states.push(event.state);
  if (event.type === 'files_changed' && event.by === 'other')
    history.changed_by_others = [...new Set([...history.changed_by_others, ...event.paths])].slice(
      0,
      MAX_LISTED,
    );
  if (event.type === 'approval_closed' && event.end === 'approved' && input.type === 'decision') {
    const concerns = (event.approval.concerns ?? []).map(({ kind, path }) => ({ kind, path }));
    history.approvals.push({ of: describeSubject(event.approval), by: input.by ?? '', at, concerns });
  }
}

export async function readHistory(store: Store, runId: string): Promise<History> {
  const history: History = { states: [], approvals: [], exceptions: [], changed_by_others: [] };
  const refused = new LRUCache<string, { tool: string; rule: string }>({ max: 5000 });
  for await (const entry of readSteps(store, runId)) {
    const { input, outcome, at } = entry;
    for (const event of entry.events) addEvent(history, event, entry);
    if (input.type === 'action' && outcome.verdict === 'deny')
      refused.set(input.action.hash, { tool: input.action.tool, rule: outcome.rule });
    if (input.type === 'grant' && outcome.verdict !== 'refused')
      history.exceptions.push({ tool: '', rule: '', ...refused.get(input.hash), by: input.by ?? '', at });
  }
  return history;
}
