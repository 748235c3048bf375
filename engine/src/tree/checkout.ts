// What a run keeps of each checkout that its agent works in. It is stored with the run.
import type { ChangedFile, Weakening, WEAKENING_KINDS } from './facts.ts';

/** `other` is whoever changed a file between the agent's calls: a person, a second agent or a program left running. */
export type ChangeAuthor = 'agent' | 'other';

export interface TrackedFile extends Omit<ChangedFile, 'recent'> {
  by: ChangeAuthor | 'both';
  /** A throwaway script that no test run picks up. It is in the fingerprint and the diff, but is no edit. */
  scratch?: true;
}

/** A file that a command changed although the state's rules forbid that. */
export interface Violation {
  path: string;
  /** The workflow field that was broken. */
  rule: string;
  /** Follows the path in a sentence. */
  detail: string;
  /** The file's version before the command; absent if it was as at the run's start. */
  version?: string;
  /** The fingerprint of the checkout before the command. */
  restore: string;
}

export interface Checkout {
  root: string;
  /** Fingerprints: at the run's start, after the last state that writes tests, and now. */
  start: string;
  testsWritten: string;
  id: string;
  /** Why the latest observation failed. The other fields are then out of date. */
  problem?: string;
  /** The agent worked here before the first observation that succeeded, so `start` may include its changes. */
  startedLate?: true;
  /** The files that differ from `start`. */
  files: readonly TrackedFile[];
  omitted?: number;
  weakened: readonly Weakening[];
  violations: readonly Violation[];
}

export interface StateEntry {
  state: string;
  at: number;
  trees: { root: string; id: string }[];
}

/** Something that a person must see before the run moves on or finishes. */
export interface Concern {
  kind: (typeof WEAKENING_KINDS)[number] | 'already_failing' | 'broken_rule' | 'unobserved';
  /** A whole sentence. */
  text: string;
  path?: string;
  /** Once approved, a concern with this key is not raised again. */
  key: string;
}

export const isAgentChange = ({ by, scratch }: TrackedFile): boolean => by !== 'other' && !scratch;

export const listAgentFiles = (checkouts: readonly Checkout[] = []): TrackedFile[] =>
  checkouts.flatMap(({ files }) => files.filter(isAgentChange));

export const listEditedCheckouts = (checkouts: readonly Checkout[] = []): Checkout[] =>
  checkouts.filter(({ files }) => files.some(isAgentChange));

/** How many files the agent changed, leaving out those to which it only added tests. */
export const countFilesChanged = (checkouts: readonly Checkout[]): number =>
  checkouts.flatMap(({ files, weakened }) =>
    files.filter(
      (file) =>
        isAgentChange(file) && (file.role !== 'test' || weakened.some(({ path }) => path === file.path)),
    ),
  ).length;
