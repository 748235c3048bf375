import type { ApprovalRequest, LogEntry, RunnerEvent } from '@statewright/api';
import {
  MAIN_ACTOR,
  start,
  step,
  type Input,
  type Outcome,
  type RunEvent,
  type StartInput,
  type StepResult,
} from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { approvalsAfter, approvalView } from '../approvals/records.ts';
import { notFound, Problem } from '../errors.ts';
import { isoTime, newId } from '../ids.ts';
import { Locks } from '../locks.ts';
import type { Foundation } from '../services.ts';
import type { Write } from '../store/index.ts';
import { Waiting } from '../waiting.ts';
import type { Catalog, Startable } from '../workflows/catalog.ts';
import { entryFor, isWorthKeeping, recordAfter, type Circumstances, type Held } from './change.ts';
import { caughtUp, readRun, runWrites } from './storage.ts';
import type { RunRecord } from './tables.ts';
import { summaryOf } from './views.ts';

/** An input as a caller gives it: the time is taken when its turn comes. */
export type Request<I = Input> = I extends unknown ? Omit<I, 'at' | 'actor'> & { actor?: string } : never;

export interface Stepped extends Held {
  outcome: Outcome;
  events: RunEvent[];
}

/** What is about to be stored. `approvals` are those that the step opened or closed. */
export interface Commit extends Held {
  entry: LogEntry;
  approvals: ApprovalRequest[];
}

type Origin = Pick<RunRecord, 'origin' | 'key' | 'owner' | 'hooked'> &
  Partial<Pick<RunRecord, 'host' | 'project' | 'task' | 'model' | 'files'>>;

const RUNS_CACHED = 3000;

/** Holds the runs in use, takes each one's inputs one at a time, and stores every step before it tells of it. */
export class Runs {
  /** Each adds its own records to the batch of every step. */
  readonly contributors: ((commit: Commit) => Write[] | Promise<Write[]>)[] = [];
  readonly #cache = new LRUCache<string, RunRecord>({ max: RUNS_CACHED });
  readonly #locks = new Locks();
  readonly #waiting = new Waiting();
  readonly #base: Foundation;
  readonly #catalog: Catalog;

  constructor(base: Foundation, catalog: Catalog) {
    this.#base = base;
    this.#catalog = catalog;
  }

  find(id: string): Promise<Held | undefined> {
    return this.#locks.hold(id, () => this.#load(id));
  }

  read(id: string): Promise<Held> {
    return this.with(id, (held) => held);
  }

  /** A record as a list found it, with the small steps taken since it was written. */
  async fresher(record: RunRecord): Promise<RunRecord> {
    const cached = this.#cache.peek(record.id);
    if (!cached) return record.finished_at ? record : caughtUp(this.#base.store, record);
    return cached.seq > record.seq && cached.run.status === record.run.status ? cached : record;
  }

  /** For a run that was deleted from the store. */
  forget(id: string): void {
    this.#cache.delete(id);
  }

  /** Nothing else touches the run while `work` runs. Inside it, use `step` and `note`, never `read` or `apply`. */
  with<T>(id: string, work: (held: Held) => T | Promise<T>): Promise<T> {
    return this.#locks.hold(id, async () => {
      const held = await this.#load(id);
      if (!held) throw notFound('run with this id');
      return work(held);
    });
  }

  apply(id: string, request: Request, circumstances?: Circumstances): Promise<Stepped> {
    return this.with(id, (held) => this.step(held, request, circumstances));
  }

  async step(held: Held, request: Request, circumstances: Circumstances = {}): Promise<Stepped> {
    const input = this.#stamped(request) as Input;
    const result = step(held.workflow, held.record.run, input);
    if (isWorthKeeping(held.record, input, result, circumstances))
      return this.#keep(held, input, result, circumstances);
    return { ...held, outcome: result.outcome, events: result.events };
  }

  /** Checks that a run can start, and returns the function that stores it. */
  prepare({ pin, workflow, draft }: Startable, origin: Origin, request: Omit<Request<StartInput>, 'type'>) {
    const input = this.#stamped({ ...request, type: 'start', draft: draft || undefined }) as StartInput;
    const result = start(workflow, input);
    if (result.outcome.verdict === 'refused') throw new Problem(422, 'cannot_start', result.outcome.reason);
    const at = isoTime(input.at);
    const record: RunRecord = {
      ...{ host: null, project: null, task: null, model: null, files: [], ...this.#base.redact(origin) },
      ...{ id: newId(), pin, run: result.run, state: '', seq: 0, calls: 0, refusals: 0, epoch: 0, news: [] },
      ...{ started_at: at, updated_at: at, finished_at: null },
    };
    return (also?: Circumstances['also']): Promise<Stepped> =>
      this.#locks.hold(record.id, () => this.#keep({ record, workflow }, input, result, { also }));
  }

  /** Logs a runner's events, which the engine never sees. */
  async note(
    { record: before, workflow }: Held,
    events: RunnerEvent[],
    { patch, also }: Circumstances = {},
  ): Promise<Held> {
    const record = { ...before, ...patch, seq: before.seq + 1, updated_at: isoTime() };
    const entry: LogEntry = {
      kind: 'runner',
      seq: record.seq,
      at: record.updated_at,
      state: record.state,
      runner: this.#base.redact(events),
    };
    await this.#commit(before, { record, workflow, entry, approvals: [] }, also?.(record) ?? []);
    return { record, workflow };
  }

  /** The agent has been told the run's news. That is not stored at once, so after a restart it may hear them again. */
  markHeard({ id, seq }: RunRecord): Promise<void> {
    return this.with(id, ({ record }) => {
      if (record.seq === seq) this.#cache.set(id, { ...record, news: [] });
    });
  }

  /** The run as soon as `isReady` holds, or as it is when the time is up. */
  async until(
    id: string,
    seconds: number,
    signal: AbortSignal,
    isReady: (record: RunRecord) => boolean,
  ): Promise<Held> {
    const ready = await this.#waiting.until(id, seconds, signal, async () => {
      const held = await this.read(id);
      return isReady(held.record) ? held : undefined;
    });
    return ready ?? this.read(id);
  }

  #stamped({ actor = MAIN_ACTOR, ...request }: Request<Input | StartInput>) {
    return this.#base.redact({ ...request, actor, at: Date.now() });
  }

  async #load(id: string): Promise<Held | undefined> {
    const record = this.#cache.get(id) ?? (await readRun(this.#base.store, id));
    if (!record) return undefined;
    this.#cache.set(id, record);
    return { record, workflow: await this.#catalog.compiled(record.pin) };
  }

  async #keep(
    held: Held,
    input: StartInput | Input,
    result: StepResult,
    given: Circumstances,
  ): Promise<Stepped> {
    const { store, redact, links } = this.#base;
    const { workflow } = held;
    const isShown = workflow.meta.capture_output || result.outcome.verdict === 'pending';
    const circumstances = isShown
      ? { ...given, call: redact(given.call), output: redact(given.output) }
      : given;
    const record = recordAfter(held, input, result, circumstances);
    const changed = await approvalsAfter(store, { record, workflow }, input, result.events, circumstances);
    record.approval = changed.at(-1)?.approval.id ?? record.approval;
    const approvals = changed.map(({ approval }) => approvalView(links, approval));
    const also = result.outcome.verdict === 'refused' ? [] : (circumstances.also?.(record) ?? []);
    const entry = entryFor(held, input, result, circumstances);
    await this.#commit(held.record, { record, workflow, entry, approvals }, [
      ...changed.map(({ write }) => write),
      ...also,
    ]);
    return { record, workflow, outcome: result.outcome, events: result.events };
  }

  async #commit(before: RunRecord, commit: Commit, also: Write[]): Promise<void> {
    const { store, bus } = this.#base;
    const { record, entry, approvals } = commit;
    const writes = [...runWrites(before, record, entry), ...also];
    for (const contribute of this.contributors) writes.push(...(await contribute(commit)));
    // If the commit fails, it may have landed or another writer may be ahead: only the store knows.
    this.#cache.delete(record.id);
    await store.commit(...writes);
    this.#cache.set(record.id, record);
    this.#waiting.wake(record.id);
    bus.publish({ type: 'run', run: summaryOf(record), entry });
    for (const approval of approvals) bus.publish({ type: 'approval', approval });
  }
}

/** For a person's input, whose refusal is an HTTP error. */
export function requireTaken<T extends Stepped>(stepped: T): T {
  const { outcome } = stepped;
  if (outcome.verdict !== 'refused') return stepped;
  throw new Problem(
    outcome.rule === 'status' || outcome.rule === 'approval' ? 409 : 422,
    'refused',
    outcome.reason,
  );
}
