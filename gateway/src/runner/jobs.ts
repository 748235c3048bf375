import type { JobResult } from '@statewright/api';
import { Alarms } from '../alarms.ts';
import { notFound } from '../errors.ts';
import { newId } from '../ids.ts';
import type { Principal } from '../people/credentials.ts';
import type { Held } from '../runs/change.ts';
import type { Runs } from '../runs/runs.ts';
import { runTable, waitingFor } from '../runs/tables.ts';
import type { Foundation } from '../services.ts';
import type { Store } from '../store/index.ts';
import { Waiting } from '../waiting.ts';
import { LEASE_SECONDS, type Offer, type Roster } from './roster.ts';

const QUEUE = 'queue';
const SILENT = 'The runner stopped answering.';

/** Runs from the editor, lent to runners. Who holds one is stored with the run; only the time of the lease is not. */
export class Jobs {
  readonly #leases = new Map<string, { runId: string; runner?: Offer }>();
  readonly #waiting = new Waiting();
  readonly #alarms: Alarms;
  readonly #store: Store;
  readonly #runs: Runs;
  readonly #roster: Roster;

  constructor(base: Foundation, runs: Runs, roster: Roster) {
    this.#alarms = new Alarms(base);
    this.#store = base.store;
    this.#runs = runs;
    this.#roster = roster;
    base.bus.listen(
      (event) => event.type === 'run' && event.run.waiting_for === 'runner' && this.#waiting.wake(QUEUE),
    );
  }

  /** Gives each job from before this start a new lease. */
  async recover(): Promise<void> {
    for (const { id, job } of await this.#store.all(runTable, [
      ['origin', '=', 'editor'],
      ['job', '!=', ''],
    ])) {
      if (job) this.#lend(job.id, id);
    }
  }

  take(key: Principal, runner: Offer, seconds: number, signal: AbortSignal): Promise<Held | undefined> {
    return this.#waiting.until(QUEUE, seconds, signal, async () => {
      const queued = await this.#store.find(runTable, {
        where: [
          ['status', '=', 'active'],
          ['waiting_for', '=', 'runner'],
        ],
        limit: 20,
      });
      for (const { id } of queued) {
        const taken = await this.#runs.with(id, (held) => {
          if (waitingFor(held.record) !== 'runner' || signal.aborted) return undefined;
          const job = { id: newId(), key: key.id };
          this.#lend(job.id, id, runner);
          return this.#runs.note(held, [{ event: 'job_taken', runner: runner.name }], { patch: { job } });
        });
        if (taken) return taken;
      }
      return undefined;
    });
  }

  async heartbeat(key: Principal, id: string): Promise<void> {
    const { record } = await this.#held(key, id);
    // A finished run is still the runner's, for its result files. One that a person stopped is not.
    if (record.run.status === 'abandoned' || record.run.status === 'paused')
      throw notFound('such job: its run was stopped');
    const { runner } = this.#leases.get(id) ?? {};
    if (runner) this.#roster.mark(key, runner, LEASE_SECONDS);
    this.#lend(id, record.id, runner);
  }

  async finish(key: Principal, id: string, { summary }: JobResult): Promise<void> {
    await this.#end(id, (await this.#held(key, id)).record.id, summary);
  }

  async #held(key: Principal, id: string): Promise<Held> {
    const lease = this.#leases.get(id);
    const held = lease && (await this.#runs.find(lease.runId));
    if (held?.record.job?.id !== id || held.record.job.key !== key.id)
      throw notFound('job with this id that this key holds');
    return held;
  }

  #lend(id: string, runId: string, runner?: Offer): void {
    this.#leases.set(id, { runId, runner });
    this.#alarms.set(
      id,
      Date.now() + LEASE_SECONDS * 1000,
      async () => (await this.#runs.find(runId)) && this.#end(id, runId, SILENT),
    );
  }

  /** An active run is paused for a person to resume. One that waits is offered again once it is answered. */
  async #end(id: string, runId: string, reason: string): Promise<void> {
    await this.#runs.with(runId, async (held) => {
      const { job, run } = held.record;
      if (job?.id !== id) return;
      const patch = { job: undefined };
      if (run.status === 'active') await this.#runs.step(held, { type: 'suspend', reason }, { patch });
      else await this.#runs.note(held, [{ event: 'job_ended', summary: reason }], { patch });
    });
    this.#alarms.clear(id);
    this.#leases.delete(id);
  }
}
