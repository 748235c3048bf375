import type { JobResult } from '@statewright/api';
import { Alarms } from '../alarms.ts';
import { notFound } from '../errors.ts';
import { newId } from '../ids.ts';
import type { Principal } from '../people/credentials.ts';
import type { LoadedRun } from '../runs/change.ts';
import type { Runs } from '../runs/runs.ts';
import { runTable, getWaitReason } from '../runs/tables.ts';
import type { Infrastructure } from '../infrastructure.ts';
import type { Store } from '../store/index.ts';
import { Waiters } from '../waiters.ts';
import { LEASE_SECONDS, type RunnerInfo, type RunnerRegistry } from './registry.ts';

const QUEUE = 'queue';
const RUNNER_SILENT = 'The runner stopped answering.';

/** Assigns runs started from the editor to runners. The assignment is stored with the run; its lease is in memory. */
export class Jobs {
  readonly #leases = new Map<string, { runId: string; runner?: RunnerInfo }>();
  readonly #waiters = new Waiters();
  readonly #alarms: Alarms;
  readonly #store: Store;
  readonly #runs: Runs;
  readonly #runners: RunnerRegistry;

  constructor(infrastructure: Infrastructure, runs: Runs, runners: RunnerRegistry) {
    this.#alarms = new Alarms(infrastructure);
    this.#store = infrastructure.store;
    this.#runs = runs;
    this.#runners = runners;
    infrastructure.bus.listen(
      (event) => event.type === 'run' && event.run.waiting_for === 'runner' && this.#waiters.wake(QUEUE),
    );
  }

  /** Gives each job from before this start a new lease. */
  async recover(): Promise<void> {
    for (const { id, job } of await this.#store.all(runTable, [
      ['origin', '=', 'editor'],
      ['job', '!=', ''],
    ])) {
      if (job) this.#startLease(job.id, id);
    }
  }

  take(
    key: Principal,
    runner: RunnerInfo,
    seconds: number,
    signal: AbortSignal,
  ): Promise<LoadedRun | undefined> {
    return this.#waiters.waitUntil(QUEUE, seconds, signal, async () => {
      const queued = await this.#store.find(runTable, {
        where: [
          ['status', '=', 'active'],
          ['waiting_for', '=', 'runner'],
        ],
        limit: 20,
      });
      for (const { id } of queued) {
        const taken = await this.#runs.withRun(id, (loaded) => {
          if (getWaitReason(loaded.record) !== 'runner' || signal.aborted) return undefined;
          const job = { id: newId(), key: key.id };
          this.#startLease(job.id, id, runner);
          return this.#runs.logRunnerEvents(loaded, [{ event: 'job_taken', runner: runner.name }], {
            patch: { job },
          });
        });
        if (taken) return taken;
      }
      return undefined;
    });
  }

  async heartbeat(key: Principal, id: string): Promise<void> {
    const { record } = await this.#requireJobRun(key, id);
    // A finished run is still the runner's, for its result files. One that a person stopped is not.
    if (record.run.status === 'abandoned' || record.run.status === 'paused')
      throw notFound('such job: its run was stopped');
    const { runner } = this.#leases.get(id) ?? {};
    if (runner) this.#runners.markPresent(key, runner, LEASE_SECONDS);
    this.#startLease(id, record.id, runner);
  }

  async finish(key: Principal, id: string, { summary }: JobResult): Promise<void> {
    await this.#end(id, (await this.#requireJobRun(key, id)).record.id, summary);
  }

  async #requireJobRun(key: Principal, id: string): Promise<LoadedRun> {
    const lease = this.#leases.get(id);
    const loaded = lease && (await this.#runs.find(lease.runId));
    if (loaded?.record.job?.id !== id || loaded.record.job.key !== key.id)
      throw notFound('job with this id that this key holds');
    return loaded;
  }

  #startLease(id: string, runId: string, runner?: RunnerInfo): void {
    this.#leases.set(id, { runId, runner });
    this.#alarms.set(
      id,
      Date.now() + LEASE_SECONDS * 1000,
      async () => (await this.#runs.find(runId)) && this.#end(id, runId, RUNNER_SILENT),
    );
  }

  /** An active run is paused for a person to resume. One that waits is offered again once it is answered. */
  async #end(id: string, runId: string, reason: string): Promise<void> {
    await this.#runs.withRun(runId, async (loaded) => {
      const { job, run } = loaded.record;
      if (job?.id !== id) return;
      const patch = { job: undefined };
      if (run.status === 'active') await this.#runs.step(loaded, { type: 'suspend', reason }, { patch });
      else await this.#runs.logRunnerEvents(loaded, [{ event: 'job_ended', summary: reason }], { patch });
    });
    this.#alarms.clear(id);
    this.#leases.delete(id);
  }
}
