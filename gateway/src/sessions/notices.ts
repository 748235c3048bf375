// The lines that a host shows to the person.
import { describeRunOnDisk, type HookEvent } from '@statewright/api';
import { needsObservedChecks } from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { linkToPendingApproval } from '../approvals/records.ts';
import { quoteText } from '../errors.ts';
import type { Links } from '../links.ts';
import type { LoadedRun } from '../runs/change.ts';
import type { SessionContext } from './sessions.ts';

export const joinNotices = (...notices: (string | undefined)[]): string | undefined =>
  notices.filter((notice) => notice !== undefined).join('\n') || undefined;

export const describeRun = (
  links: Links,
  { record, workflow }: LoadedRun,
  trees?: HookEvent['trees'],
): string =>
  `Statewright: ${quoteText(record.pin.name)} ${describeRunOnDisk(workflow, record.run, trees)} ${links.run(record.id)}`;

export const warnOfOldClient = ({ workflow }: LoadedRun, { watches }: HookEvent): string | undefined =>
  !watches && needsObservedChecks(workflow)
    ? "This machine's client does not observe the working tree, so weakened tests and outside changes go unseen. Update it with the command on the editor's Connect page."
    : undefined;

/** Remembers what the person was told, so that a host with many events does not repeat it. */
export class Notices {
  readonly #told = new LRUCache<string, true>({ max: 1000 });
  readonly #links: Links;

  constructor(links: Links) {
    this.#links = links;
  }

  /** The pending approval: once, unless `again`. */
  announceApproval({ loaded }: SessionContext, again = false): string | undefined {
    const link = loaded && linkToPendingApproval(this.#links, loaded);
    if (!link || (!this.#isNew(link) && !again)) return undefined;
    return `Statewright needs a decision: ${loaded.record.run.pending?.message} ${link}`;
  }

  /** A run that was just paused or left, once. */
  announceLeaving({ loaded, session }: SessionContext): string | undefined {
    if (!loaded || session.run?.reported) return undefined;
    const { id, epoch, run } = loaded.record;
    const hasLeft = run.status === 'paused' || run.status === 'abandoned';
    return hasLeft && this.#isNew(`${id} ${epoch}`) ? describeRun(this.#links, loaded) : undefined;
  }

  #isNew(key: string): boolean {
    const isNew = !this.#told.has(key);
    this.#told.set(key, true);
    return isNew;
  }
}
