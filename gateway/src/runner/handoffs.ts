import type { JobResult } from '@statewright/api';
import { LRUCache } from 'lru-cache';
import { Alarms } from '../alarms.ts';
import { conflict, HttpError } from '../errors.ts';
import { newId } from '../ids.ts';
import type { Principal } from '../people/credentials.ts';
import type { LoadedRun } from '../runs/change.ts';
import type { RunRecord } from '../runs/tables.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { Waiters } from '../waiters.ts';
import { LEASE_SECONDS, type RunnerInfo, type RunnerRegistry } from './registry.ts';

interface HandoffRequest {
  task: string;
  model: string | null;
  workdir: string | null;
  actor: string;
}

export interface Handoff extends HandoffRequest {
  id: string;
  /** The run when the state was handed over. */
  runAtStart: RunRecord;
  runner?: RunnerInfo;
  result?: JobResult;
}

/**
 * States that an agent hands to its own key's runner. The agent's session keeps the run, so these live only in
 * memory: if the gateway or the runner dies, the agent simply hands the state over again.
 */
export class Handoffs {
  readonly #handoffs = new LRUCache<string, Handoff>({ max: 1000 });
  readonly #waiters = new Waiters();
  readonly #alarms: Alarms;
  readonly #runners: RunnerRegistry;

  constructor(infrastructure: Infrastructure, runners: RunnerRegistry) {
    this.#alarms = new Alarms(infrastructure);
    this.#runners = runners;
  }

  /** Creates a handoff, or returns the existing one if it is still running or the agent has not collected its result. */
  offer(key: Principal, { record }: LoadedRun, work: HandoffRequest): Handoff {
    const earlier = this.#find(
      ({ runAtStart, actor, result, task }) =>
        runAtStart.id === record.id && actor === work.actor && (!result || task === work.task),
    );
    if (earlier) return earlier;
    if (record.run.draft)
      throw conflict('A draft cannot use the runner. A person must publish the workflow first.');
    if (record.run.status !== 'active')
      throw conflict(`The run is ${record.run.status}, so there is no state to hand over.`);
    if (key.role !== 'agent' || !this.#runners.hasRunner(key, record.project)) {
      const where = record.project ?? "the project's folder";
      throw new HttpError(
        409,
        'no_runner',
        `No runner is waiting. Ask the person to run \`sw-agent serve\` in ${where}, with this key, then call again.`,
      );
    }
    const handoff = { ...work, id: newId(), runAtStart: record };
    this.#handoffs.set(handoff.id, handoff);
    this.#renewLease(handoff);
    this.#waiters.wake(key.id);
    return handoff;
  }

  async waitForResult(
    handoff: Handoff,
    seconds: number,
    signal: AbortSignal,
  ): Promise<JobResult | undefined> {
    const end = await this.#waiters.waitUntil(handoff.id, seconds, signal, async () => handoff.result);
    if (end) this.#handoffs.delete(handoff.id);
    return end;
  }

  take(
    key: Principal,
    runner: RunnerInfo,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Handoff | undefined> {
    const isForRunner = ({ key: owner, project }: RunRecord) =>
      owner === key.id && (project === null || project === runner.project);
    return this.#waiters.waitUntil(key.id, seconds, signal, async () => {
      const handoff = this.#find((one) => !one.runner && !one.result && isForRunner(one.runAtStart));
      if (handoff) this.#renewLease(Object.assign(handoff, { runner }));
      return handoff;
    });
  }

  /** The handoff that this key's runner is working on. */
  findActive(key: Principal, id: string): Handoff | undefined {
    const handoff = this.#handoffs.get(id);
    return handoff?.runAtStart.key === key.id && !handoff.result ? handoff : undefined;
  }

  heartbeat(key: Principal, handoff: Handoff): void {
    if (handoff.runner) this.#runners.markPresent(key, handoff.runner, LEASE_SECONDS);
    this.#renewLease(handoff);
  }

  finish(handoff: Handoff, end: JobResult): void {
    handoff.result = end;
    this.#alarms.clear(handoff.id);
    this.#waiters.wake(handoff.id);
  }

  #find(matches: (handoff: Handoff) => boolean): Handoff | undefined {
    return this.#handoffs.find(matches);
  }

  #renewLease(handoff: Handoff): void {
    const summary =
      'The runner did not take the work, or stopped answering. The run is as it left it: go on yourself, or hand it over again.';
    this.#alarms.set(handoff.id, Date.now() + LEASE_SECONDS * 1000, async () =>
      this.finish(handoff, { success: false, summary }),
    );
  }
}
