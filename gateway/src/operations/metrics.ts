import { Counter, Gauge, Histogram, Registry } from 'prom-client';

const VERDICTS = ['allow', 'deny', 'pending', 'error'];

/** What `/metrics` shows. No label holds a name that a user chose, so the number of series is fixed. */
export class Metrics {
  readonly #registry = new Registry();
  readonly contentType = this.#registry.contentType;

  readonly #verdicts = new Counter({
    name: 'statewright_verdicts_total',
    help: 'Tool calls that were judged. The outcome is error if the verdict could not be reached or stored.',
    labelNames: ['outcome'],
    registers: [this.#registry],
  });
  readonly #verdictSeconds = new Histogram({
    name: 'statewright_verdict_duration_seconds',
    help: 'Time to judge a tool call and store the verdict.',
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5],
    registers: [this.#registry],
  });
  readonly #approvals = this.#addGauge('statewright_approvals_waiting', 'Approvals that wait for a person.');
  readonly #oldestApproval = this.#addGauge(
    'statewright_oldest_approval_age_seconds',
    'How long the oldest of them has waited.',
  );
  readonly #storeUp = this.#addGauge('statewright_store_up', '1 if the store takes writes, and otherwise 0.');
  readonly #memory = this.#addGauge('process_resident_memory_bytes', "The gateway's resident memory.");

  constructor() {
    for (const outcome of VERDICTS) this.#verdicts.inc({ outcome }, 0);
  }

  countVerdict(outcome: string, milliseconds: number): void {
    this.#verdicts.inc({ outcome });
    this.#verdictSeconds.observe(milliseconds / 1000);
  }

  /** `waiting` is undefined if the store cannot be read. */
  render(isStoreUp: boolean, waiting?: { count: number; oldestSeconds: number }): Promise<string> {
    this.#storeUp.set(Number(isStoreUp));
    this.#approvals.set(waiting?.count ?? NaN);
    this.#oldestApproval.set(waiting?.oldestSeconds ?? NaN);
    this.#memory.set(process.memoryUsage.rss());
    return this.#registry.metrics();
  }

  #addGauge(name: string, help: string): Gauge {
    return new Gauge({ name, help, registers: [this.#registry] });
  }
}
