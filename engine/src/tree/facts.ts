// What the user's machine reports about the working tree and about test runs. It is logged as it is, so it never holds
// the contents of a file.

export const MAX_CHECKOUTS = 8;
export const MAX_CHANGED_FILES = 500;
export const MAX_WEAKENINGS = 100;
export const MAX_FAILURE_NAMES = 100;

export interface LineCounts {
  added: number;
  removed: number;
}

/** A file that differs from what it was when the run started. The line counts are since then, too. */
export interface ChangedFile extends LineCounts {
  /** Relative to the checkout, with forward slashes. A file in a submodule has its whole path. */
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** Equal for equal content and mode. Empty when the file is deleted. */
  version: string;
  /** `settings` decide which tests run. */
  role?: 'test' | 'settings';
  /** Lines changed since the previous observation, where that differs from the counts since the start. */
  recent?: LineCounts;
}

export const WEAKENING_KINDS = ['changed', 'skipped', 'removed', 'settings'] as const;

/** A change after which a passing suite says less than it did. A new test is none. */
export interface Weakening {
  path: string;
  kind: (typeof WEAKENING_KINDS)[number];
  /** Follows the path in a sentence, as in `skips test_add`. */
  detail: string;
}

/** One checkout, as it is on disk now. */
export interface TreeObservation {
  /** The top folder of the checkout. */
  root: string;
  /** The fingerprint of its files. Empty when there is a `problem`. */
  id: string;
  /** Why no fingerprint could be taken, and what to do about it. */
  problem?: string;
  /** Absent the first time, and whenever `id` is the one that the run knows. */
  changes?: TreeChanges;
}

export interface TreeChanges {
  /** The fingerprint that `files` are compared with. */
  since: string;
  files: ChangedFile[];
  /** How many files did not fit into `files`. */
  omitted?: number;
  weakened: Weakening[];
}

/** The fingerprints that a run knows of one checkout, for the next observation to be compared with. */
export interface KnownTree {
  root: string;
  start: string;
  /** Where the last state that writes tests was left, or else `start`. Tests may not change from here on. */
  testsWritten: string;
  latest: string;
}

export interface TestCounts {
  passed: number;
  /** With errors. */
  failed: number;
  /** With expected failures and tests marked as to do. */
  skipped: number;
}

/** What a test runner's own output says. */
export interface TestReport extends TestCounts {
  /** Such as `pytest` or `vitest`. */
  runner: string;
  /**
   * `finished`: the final summary is there whole. `load_failed`: an import or compile error kept tests from running.
   * `unfinished`: the run began, but was cut short or its summary is missing. `not_run`: it could not start, as after a
   * usage error or in a project of another kind.
   */
  end: 'finished' | 'load_failed' | 'unfinished' | 'not_run';
  /** Set when the runner counts packages instead of tests, as `go test` does without `-v`. */
  unit?: 'packages';
  /** The outcome is known, but some summaries may have been cut from the output, so the counts may be too low. */
  partial?: true;
  /** A filter or an `only` mark left tests out. */
  filtered?: true;
  /** It stopped at the first failure, so more tests may fail than it names. */
  stoppedEarly?: true;
  /** The names of the failed tests, as stable from run to run as the runner allows. */
  failures: string[];
  /** The files in which an import or compile error was reported, as the runner prints them. */
  unloadable?: string[];
}

/** What `statewright undo` needs to know of a run. */
export interface UndoPlan {
  checkouts: { root: string; start: string }[];
  /** Files whose change broke a rule. `restore` is the fingerprint to take the file from. */
  violations: { root: string; path: string; rule: string; restore: string }[];
  /** The latest entries into states, oldest first, each with the fingerprints of that moment. */
  entered: { state: string; at: number; trees: { root: string; id: string }[] }[];
}
