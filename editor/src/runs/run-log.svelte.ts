import type { LogEntry, RunDefinition } from '@statewright/api';
import { compile, start, step, type Run, type Workflow } from '@statewright/engine/internal';
import { buildTimelineItems, type TimelineItem } from './rows.ts';

/** The replay yields to the browser after this long, so that the page stays responsive. */
const SLICE_MS = 6;

/** A run's log as it grows. It replays the log through the engine, to have the run as it was after each entry. */
export class RunLog {
  readonly versions: RunDefinition;
  readonly workflow: Workflow;
  entries = $state.raw<LogEntry[]>([]);
  rows = $state.raw<TimelineItem[]>([]);
  #runs: (Run | undefined)[] = [];
  #replayed = $state(0);
  #replaying = false;

  constructor(versions: RunDefinition) {
    this.versions = versions;
    this.workflow = compile(versions.definition, versions.children);
  }

  /** Entries are numbered from 1 with no gaps, so this is also the last one's `seq`. */
  get length(): number {
    return this.entries.length;
  }

  append(entries: LogEntry[]): void {
    const fresh = entries.filter(({ seq }) => seq > this.length);
    if (fresh.length === 0) return;
    this.entries = this.entries.concat(fresh);
    this.rows = this.rows.concat(fresh.flatMap(buildTimelineItems));
    if (!this.#replaying) void this.#replay();
  }

  /** Undefined until the replay has come that far. */
  getRunAt(seq: number): Run | undefined {
    return seq <= this.#replayed ? this.#runs[seq - 1] : undefined;
  }

  async #replay(): Promise<void> {
    this.#replaying = true;
    while (this.#runs.length < this.length) {
      await new Promise((resolve) => setTimeout(resolve));
      const until = performance.now() + SLICE_MS;
      for (let entry; (entry = this.entries[this.#runs.length]) && performance.now() < until;)
        this.#runs.push(this.#after(entry, this.#runs.at(-1)));
      this.#replayed = this.#runs.length;
    }
    this.#replaying = false;
  }

  #after(entry: LogEntry, run: Run | undefined): Run | undefined {
    if (entry.kind !== 'step') return run;
    if (entry.input.type === 'start') return start(this.workflow, entry.input).run;
    return run && step(this.workflow, run, entry.input).run;
  }
}
