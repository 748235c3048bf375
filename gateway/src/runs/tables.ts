import type { LogEntry, Repository, RunFile, RunSummary } from '@statewright/api';
import type { Run } from '@statewright/engine/internal';
import { numberedId } from '../ids.ts';
import { Table, type Condition } from '../store/index.ts';
import type { PinnedVersion } from '../workflows/tables.ts';
import type { Delta } from './delta.ts';

const MAX_SEQ = 9_999_999_999;

type SummaryFields = Pick<
  RunSummary,
  | 'id'
  | 'state'
  | 'origin'
  | 'host'
  | 'project'
  | 'task'
  | 'model'
  | 'owner'
  | 'seq'
  | 'calls'
  | 'refusals'
  | 'started_at'
  | 'updated_at'
  | 'finished_at'
>;

export interface RefusedCall {
  /** Of its log entry. */
  seq: number;
  hash: string;
  actor: string;
  /** The visit to a state in which it was refused. */
  visit: number;
}

/** In the store, its counters can be a few seconds behind its log: `readRun` gives the exact record. */
export interface RunRecord extends SummaryFields {
  pin: PinnedVersion;
  run: Run;
  /** The id of the key that started it; empty for a run from the editor. */
  key: string;
  /** A hook or a runner checks its calls. */
  hooked: boolean;
  /** Goes up each time a paused run is resumed. A session attached at an earlier epoch has lost the run. */
  epoch: number;
  /** Messages for the agent about what people did, such as approving a request. Emptied once delivered. */
  news: string[];
  files: RunFile[];
  /** The latest refused calls that have not passed since. */
  refused?: RefusedCall[];
  /** How many questions it has asked. */
  questions?: number;
  /** The id of the latest approval. */
  approval?: string;
  reason?: string;
  repository?: Repository;
  /** Time spent waiting for people, and when the present wait began. */
  waitedMs?: number;
  waitingSince?: number;
  testsWeakened?: boolean;
  /** Runs that ended in release 0.1.0 have neither. */
  ending?: string | null;
  fell_back?: boolean;
  /** A runner holds this run from the editor. */
  job?: { id: string; key: string };
}

export type EntryRecord = LogEntry & {
  id: string;
  run: string;
  /** The workflow's name, on the entries that its statistics count. */
  notable?: string;
  /** What it changed in the run's record, when that was not rewritten with it. */
  delta?: Delta;
};

export function getWaitReason({ run, origin, job }: RunRecord): RunSummary['waiting_for'] {
  if (run.status === 'waiting') return run.pending ? 'approval' : 'answer';
  return run.status === 'active' && origin === 'editor' && !job ? 'runner' : null;
}

/** The store's text search ignores case only in ASCII, and gives % and \ a meaning. */
export const toSearchText = (text: string): string => text.toLowerCase().replace(/[%\\]/g, ' ');

/** The checkout that a run's receipt is about: the first that the agent edited, or else the session's own. */
export const findMainCheckout = ({ run: { checkouts = [] } }: RunRecord) =>
  checkouts.find(({ files }) => files.some(({ by }) => by !== 'other')) ?? checkouts[0];

/** A turn that neither changed nor checked anything would only hide the receipt of the work before it. */
function getReceiptCheckout(record: RunRecord): string {
  const checkout = findMainCheckout(record);
  return checkout && checkout.files.length + record.run.evidence.length > 0 ? checkout.root : '';
}

function listSearchTerms({ id, owner, pin, state, project, repository, task }: RunRecord) {
  return [
    id,
    owner.name,
    pin.name,
    state,
    project,
    repository?.remote,
    repository?.branch,
    task?.slice(0, 500),
  ];
}

export const runTable = new Table<RunRecord>('runs', (record) => ({
  workflow: record.pin.name,
  status: record.run.status,
  waiting_for: getWaitReason(record) ?? '',
  origin: record.origin,
  owner: record.owner.id,
  key: record.key,
  job: record.job?.id ?? '',
  repository: record.repository?.remote ?? '',
  branch: record.repository?.branch ?? '',
  first_commit: record.repository?.commit ?? '',
  checkout: getReceiptCheckout(record),
  search: toSearchText(listSearchTerms(record).join(' ').slice(0, 5000)),
  started: Date.parse(record.started_at),
  finished: record.finished_at ? Date.parse(record.finished_at) : 0,
}));

export const entryTable = new Table<EntryRecord>('entries', ({ run, seq, notable = '' }) => ({
  run,
  seq,
  notable,
}));

/** A run's entries after the given `seq`. A range of ids, so that the store reads them in order from its primary index. */
export const selectEntries = (runId: string, afterSeq = 0): Condition[] => [
  ['id', '>', numberedId(runId, Math.min(afterSeq, MAX_SEQ))],
  ['id', '<=', numberedId(runId, MAX_SEQ)],
];

/** `content` is base64. */
export const fileTable = new Table<{ id: string; run: string; content: string }>('files', ({ run }) => ({
  run,
}));
