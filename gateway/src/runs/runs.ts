import type { ApprovalRequest, LogEntry, RunnerEvent, StepRequest } from '@statewright/api';
import { removeDiffs, type ReportedTree } from '@statewright/api/diffs';
import {
  MAIN_ACTOR,
  start,
  type Input,
  type Outcome,
  type RunEvent,
  type StartInput,
  type StepResult,
} from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { collectApprovalChanges, toApprovalView } from '../approvals/records.ts';
import { notFound, HttpError } from '../errors.ts';
import { isoTime, newId } from '../ids.ts';
import { NamedLocks } from '../locks.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { maskContextData } from '../masking/masked-step.ts';
import type { Write } from '../store/index.ts';
import { Waiters } from '../waiters.ts';
import type { WorkflowCatalog, StartableWorkflow } from '../workflows/catalog.ts';
import {
  createStepEntry,
  maskCapture,
  shouldLogStep,
  nextRunRecord,
  type StepOptions,
  type LoadedRun,
} from './change.ts';
import { buildDiffWrites } from './diffs.ts';
import { judgeInput } from './heavy-work.ts';
import { applyLaterDeltas, readRun, buildRunWrites } from './storage.ts';
import type { RunRecord } from './tables.ts';
import { toRunSummary } from './views.ts';
import { buildManifestWrites } from '../receipts/manifests.ts';

export interface SteppedRun extends LoadedRun {
  outcome: Outcome;
  events: RunEvent[];
}

/** What is about to be stored. `approvals` are those that the step opened or closed. */
export interface RunCommit extends LoadedRun {
  entry: LogEntry;
  approvals: ApprovalRequest[];
}

type RunOrigin = Pick<RunRecord, 'origin' | 'key' | 'owner' | 'hooked'> &
  Partial<Pick<RunRecord, 'host' | 'project' | 'task' | 'model' | 'files'>>;

const RUNS_CACHED = 3000;

/** Caches the runs in use, applies each run's inputs one at a time, and stores every step before anyone learns of it. */
export class Runs {
  readonly #commitListeners: ((commit: RunCommit) => void)[] = [];
  readonly #createDeliveries: (commit: RunCommit) => Write[];
  readonly #cache = new LRUCache<string, RunRecord>({ max: RUNS_CACHED });
  readonly #locks = new NamedLocks();
  readonly #waiters = new Waiters();
  readonly #infrastructure: Infrastructure;
  readonly #catalog: WorkflowCatalog;

  constructor(
    infrastructure: Infrastructure,
    catalog: WorkflowCatalog,
    createDeliveries: (commit: RunCommit) => Write[],
  ) {
    this.#createDeliveries = createDeliveries;
    this.#infrastructure = infrastructure;
    this.#catalog = catalog;
  }

  /** Calls the listener just before each step is sent to the store. The commit may still fail. */
  listenBeforeCommit(listener: (commit: RunCommit) => void): void {
    this.#commitListeners.push(listener);
  }

  find(id: string): Promise<LoadedRun | undefined> {
    return this.#locks.withLock(id, () => this.#load(id));
  }

  read(id: string): Promise<LoadedRun> {
    return this.withRun(id, (loaded) => loaded);
  }

  /** Updates a record from a list query with the steps that were stored only as deltas since it was last written. */
  async refreshRecord(record: RunRecord): Promise<RunRecord> {
    const cached = this.#cache.peek(record.id);
    if (!cached) return record.finished_at ? record : applyLaterDeltas(this.#infrastructure.store, record);
    return cached.seq > record.seq && cached.run.status === record.run.status ? cached : record;
  }

  /** For a run that was deleted from the store. */
  forget(id: string): void {
    this.#cache.delete(id);
  }

  /**
   * Runs `work` while holding the run's lock. Inside it, use `step` and `logRunnerEvents`.
   * `find`, `read` and `apply` take the same lock, and would wait for ever.
   */
  withRun<T>(id: string, work: (loaded: LoadedRun) => T | Promise<T>): Promise<T> {
    return this.#locks.withLock(id, async () => {
      const loaded = await this.#load(id);
      if (!loaded) throw notFound('run with this id');
      return work(loaded);
    });
  }

  apply(id: string, request: StepRequest, options?: StepOptions): Promise<SteppedRun> {
    return this.withRun(id, (loaded) => this.step(loaded, request, options));
  }

  async step(loaded: LoadedRun, request: StepRequest, options: StepOptions = {}): Promise<SteppedRun> {
    if (request.type !== 'action') return this.#takeStep(loaded, request, options);
    const began = performance.now();
    let outcome = 'error';
    try {
      const stepped = await this.#takeStep(loaded, request, options);
      outcome = stepped.outcome.verdict;
      return stepped;
    } finally {
      this.#infrastructure.metrics.countVerdict(outcome, performance.now() - began);
    }
  }

  async #takeStep(loaded: LoadedRun, request: StepRequest, options: StepOptions): Promise<SteppedRun> {
    const real = { ...request, actor: request.actor ?? MAIN_ACTOR, at: Date.now() } as Input;
    const { input, result } = await judgeInput(
      this.#infrastructure,
      this.#catalog,
      loaded,
      removeDiffs(real),
    );
    if (shouldLogStep(loaded.record, input, result, options))
      return this.#storeStep(loaded, input, result, options, 'trees' in real ? real.trees : []);
    return { ...loaded, outcome: result.outcome, events: result.events };
  }

  /** Checks that a run can start, and returns the function that stores it. */
  prepareStart(
    { pin, workflow, draft }: StartableWorkflow,
    origin: RunOrigin,
    request: Omit<StepRequest<StartInput>, 'type'>,
  ) {
    const input: StartInput = {
      ...request,
      // The repository's check commands are rules. The agent must be told them as they are, so they are not masked.
      inputs: maskContextData(this.#infrastructure.redact, workflow, request.inputs),
      type: 'start',
      draft: draft || undefined,
      actor: request.actor ?? MAIN_ACTOR,
      at: Date.now(),
    };
    const result = start(workflow, input);
    if (result.outcome.verdict === 'refused') throw new HttpError(422, 'cannot_start', result.outcome.reason);
    const at = isoTime(input.at);
    const record: RunRecord = {
      ...{
        host: null,
        project: null,
        task: null,
        model: null,
        files: [],
        ...this.#infrastructure.redact(origin),
      },
      ...{ id: newId(), pin, run: result.run, state: '', seq: 0, calls: 0, refusals: 0, epoch: 0, news: [] },
      ...{ started_at: at, updated_at: at, finished_at: null },
    };
    return (extraWrites?: StepOptions['extraWrites']): Promise<SteppedRun> =>
      this.#locks.withLock(record.id, () =>
        this.#storeStep({ record, workflow }, input, result, { extraWrites }),
      );
  }

  /** Logs a runner's events, which the engine never sees. */
  async logRunnerEvents(
    { record: before, workflow }: LoadedRun,
    events: RunnerEvent[],
    { patch, extraWrites }: StepOptions = {},
  ): Promise<LoadedRun> {
    const record = { ...before, ...patch, seq: before.seq + 1, updated_at: isoTime() };
    const entry: LogEntry = {
      kind: 'runner',
      seq: record.seq,
      at: record.updated_at,
      state: record.state,
      runner: this.#infrastructure.redact(events),
    };
    await this.#commit(before, { record, workflow, entry, approvals: [] }, extraWrites?.(record) ?? []);
    return { record, workflow };
  }

  /** Notes that the agent has received the run's news. This is stored with the next step, so a restart may repeat them. */
  clearNews({ id, seq }: RunRecord): Promise<void> {
    return this.withRun(id, ({ record }) => {
      if (record.seq === seq) this.#cache.set(id, { ...record, news: [] });
    });
  }

  /** The run as soon as `isReady` holds, or as it is when the time is up. */
  async waitUntil(
    id: string,
    seconds: number,
    signal: AbortSignal,
    isReady: (record: RunRecord) => boolean,
  ): Promise<LoadedRun> {
    const ready = await this.#waiters.waitUntil(id, seconds, signal, async () => {
      const loaded = await this.read(id);
      return isReady(loaded.record) ? loaded : undefined;
    });
    return ready ?? this.read(id);
  }

  async #load(id: string): Promise<LoadedRun | undefined> {
    const record = this.#cache.get(id) ?? (await readRun(this.#infrastructure.store, id));
    if (!record) return undefined;
    this.#cache.set(id, record);
    return { record, workflow: await this.#catalog.getCompiled(record.pin) };
  }

  async #storeStep(
    loaded: LoadedRun,
    input: StartInput | Input,
    result: StepResult,
    given: StepOptions,
    trees: ReportedTree[] = [],
  ): Promise<SteppedRun> {
    const { store, redact, links } = this.#infrastructure;
    const { workflow } = loaded;
    const isShown = workflow.meta.capture_output || result.outcome.verdict === 'pending';
    const options = isShown ? { ...given, ...maskCapture(redact, given) } : given;
    const record = nextRunRecord(loaded, input, result, options);
    record.repository ??= this.#infrastructure.redact(trees[0]?.manifest?.repository);
    const changed = await collectApprovalChanges(store, { record, workflow }, input, result.events, options);
    record.approval = changed.at(-1)?.approval.id ?? record.approval;
    const approvals = changed.map(({ approval }) => toApprovalView(links, approval));
    const extraWrites = result.outcome.verdict === 'refused' ? [] : (options.extraWrites?.(record) ?? []);
    const opened = approvals.find(({ status }) => status === 'pending')?.approval_id;
    const diffWrites = await buildDiffWrites(this.#infrastructure, record, trees, opened);
    const entry = createStepEntry(loaded, input, result, options);
    await this.#commit(loaded.record, { record, workflow, entry, approvals }, [
      ...changed.map(({ write }) => write),
      ...diffWrites,
      ...buildManifestWrites(record, trees),
      ...extraWrites,
    ]);
    return { record, workflow, outcome: result.outcome, events: result.events };
  }

  async #commit(before: RunRecord, commit: RunCommit, extraWrites: Write[]): Promise<void> {
    const { store, bus } = this.#infrastructure;
    const { record, entry, approvals } = commit;
    const writes = [
      ...buildRunWrites(before, record, entry),
      ...extraWrites,
      ...this.#createDeliveries(commit),
    ];
    for (const listener of this.#commitListeners) listener(commit);
    // A failed commit may have been stored anyway, or another writer may be ahead. Without a cached copy, the next
    // request reads the run from the store.
    this.#cache.delete(record.id);
    await store.commit(...writes);
    this.#cache.set(record.id, record);
    this.#waiters.wake(record.id);
    bus.publish({ type: 'run', run: toRunSummary(record), entry });
    for (const approval of approvals) bus.publish({ type: 'approval', approval });
  }
}

/** Turns the engine's refusal into an HTTP error. */
export function throwIfRefused<T extends SteppedRun>(stepped: T): T {
  const { outcome } = stepped;
  if (outcome.verdict !== 'refused') return stepped;
  throw new HttpError(
    outcome.rule === 'status' || outcome.rule === 'approval' ? 409 : 422,
    'refused',
    outcome.reason,
  );
}
