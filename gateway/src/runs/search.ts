import type { Identity, RunFilter } from '@statewright/api';
import { normalizeRemote } from '@statewright/api/receipts';
import type { Condition, Store } from '../store/index.ts';
import { runTable, toSearchText, type RunRecord } from './tables.ts';

const DAY_MS = 24 * 3600_000;
const MAX_WORDS = 10;
const MAX_CHOICES = 200;

/** A day stands for all of itself, in UTC. */
const parseEnd = (until: string): number => Date.parse(until) + (until.includes('T') ? 0 : DAY_MS);

export function toRunConditions(filter: RunFilter): Condition[] {
  const { repository, commit, since, until, q = '' } = filter;
  const words = toSearchText(q).split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
  const columns = ['workflow', 'status', 'waiting_for', 'origin', 'owner', 'branch'] as const;
  return [
    ...columns.map((column): Condition => [column, '=', filter[column]]),
    ['repository', '=', repository && normalizeRemote(repository)],
    // Every id that begins with these digits lies between them and them followed by a letter past "f".
    ['first_commit', '>=', commit],
    ['first_commit', '<', commit && `${commit}g`],
    ['started', '>=', since && Date.parse(since)],
    ['started', '<', until && parseEnd(until)],
    ...words.map((word): Condition => ['search', '~', word]),
  ];
}

/** One run for each value of an indexed column, since the store cannot list distinct values itself. */
async function findOneRunEach(
  store: Store,
  column: string,
  read: (record: RunRecord) => string,
): Promise<RunRecord[]> {
  const records: RunRecord[] = [];
  while (records.length < MAX_CHOICES) {
    const last = records.at(-1);
    const [next] = await store.find(runTable, {
      where: [[column, '>', last ? read(last) : '']],
      sort: column,
      limit: 1,
    });
    if (!next) break;
    records.push(next);
  }
  return records;
}

export async function listFilterChoices(
  store: Store,
): Promise<{ repositories: string[]; owners: Identity[] }> {
  const readRemote = ({ repository }: RunRecord): string => repository?.remote ?? '';
  const repositories = (await findOneRunEach(store, 'repository', readRemote)).map(readRemote);
  const owners = (await findOneRunEach(store, 'owner', ({ owner }) => owner.id)).map(({ owner }) => owner);
  return { repositories, owners: owners.sort((a, b) => a.name.localeCompare(b.name, 'en')) };
}
