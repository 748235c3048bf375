import type { RunnerSummary } from '@statewright/api';
import { isoTime } from '../ids.ts';
import type { Principal } from '../people/credentials.ts';

export const LEASE_SECONDS = 30;
/** Covers the gap between one poll and the next. */
const GRACE_MS = 3000;

export interface RunnerInfo {
  name: string;
  project?: string;
  models: string[];
}

interface Presence extends RunnerInfo {
  key: Principal;
  seen: number;
  until: number;
}

/** The runners that wait for work, or are at it. */
export class RunnerRegistry {
  readonly #present = new Map<string, Presence>();

  /** Counts the runner as present for that long from now. */
  markPresent(key: Principal, offer: RunnerInfo, seconds = 0): void {
    const seen = Date.now();
    for (const [id, { until }] of this.#present) if (until < seen) this.#present.delete(id);
    const { name, project, models } = offer;
    this.#present.set(JSON.stringify([key.id, name, project]), {
      name,
      project,
      models,
      key,
      seen,
      until: seen + seconds * 1000 + GRACE_MS,
    });
  }

  hasRunner(key: Principal, project: string | null): boolean {
    return this.#listPresent().some(
      (one) => one.key.id === key.id && (project === null || one.project === project),
    );
  }

  /** Those that take runs from the editor. */
  list(): RunnerSummary[] {
    const runners = this.#listPresent().filter(({ key }) => key.role === 'runner');
    return runners.map(({ name, models, seen }) => ({ name, models, last_seen_at: isoTime(seen) }));
  }

  #listPresent(): Presence[] {
    return [...this.#present.values()].filter(({ until }) => until >= Date.now());
  }
}
