import type { TestCounts, TestReport } from '@statewright/engine/tree-facts';

/** How to read one runner's output. Patterns for lines are tried on the whole output, so they need the `m` flag. */
export interface Runner {
  name: string;
  /** Matches a command that starts this runner itself. */
  command: RegExp;
  /** Each match is one summary. */
  summary: RegExp;
  /** By default, a summary is read as in `2 passed, 1 skipped`. */
  count?: (summary: string) => TestCounts;
  /** One run prints a summary for each package, and none for the whole. */
  addsUp?: true;
  /** The tests run in its own process, so code that exits can end it before it prints anything. */
  inProcess?: true;
  /** What it prints before a summary. */
  begins?: RegExp;
  /** Captures the name of a failed test. */
  failure: RegExp;
  /** Marks an import or compile error, and captures the file where it can. */
  loadError?: RegExp;
  /** What it prints in place of a summary when it finds no tests. */
  noTests?: RegExp;
  /** Shows that a summary does not cover the whole run. */
  interrupted?: RegExp;
  /** A run that failed prints one of these, or a line like it. A `grep` that would show them all hides no failure. */
  failureSigns?: string[];
  /** A line of the summary that gives counts, for when `grep` has dropped the others. */
  countLine?: RegExp;
  filtered?: RegExp;
  stoppedEarly?: RegExp;
  /** Corrects what the patterns cannot express. It is given undefined when none of them matched. */
  adjust?: (report: TestReport | undefined, output: string, command: string) => TestReport | undefined;
}

export const NO_TESTS: TestCounts = { passed: 0, failed: 0, skipped: 0 };

export const createReport = (runner: string, end: TestReport['end'], counts = NO_TESTS): TestReport => ({
  runner,
  end,
  ...counts,
  failures: [],
});

export const findAll = (output: string, pattern: RegExp | undefined): RegExpExecArray[] =>
  pattern ? [...output.matchAll(new RegExp(pattern, 'gm'))] : [];

/** What each match captured, whichever of the pattern's groups it was. */
export const listCaptures = (output: string, pattern: RegExp | undefined): string[] =>
  findAll(output, pattern).map((match) => match.slice(1).join(' ').trim());

/** Adds up the numbers that the pattern captures. */
export const sumCaptures = (text: string, pattern: RegExp): number =>
  listCaptures(text, pattern).reduce((sum, number) => sum + Number(number), 0);

export const addCounts = (all: TestCounts[]): TestCounts =>
  all.reduce(
    (a, b) => ({ passed: a.passed + b.passed, failed: a.failed + b.failed, skipped: a.skipped + b.skipped }),
    NO_TESTS,
  );

export const countWords = (summary: string): TestCounts => ({
  passed: sumCaptures(summary, /\b(\d+) x?pass/),
  failed: sumCaptures(summary, /\b(\d+) (?:fail|error)/),
  skipped: sumCaptures(summary, /\b(\d+) (?:skip|todo|pending|ignored|xfailed|expected fail)/),
});

/** For the runners that give a total, and leave the passes to be worked out. */
export const countFromTotal = (total: number, failed: number, skipped: number): TestCounts => ({
  passed: Math.max(0, total - failed - skipped),
  failed,
  skipped,
});
