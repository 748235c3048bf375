import type { TestCounts, TestReport } from '@statewright/engine/tree-facts';
import { countWords, createReport, findAll, listCaptures, sumCaptures, type Runner } from './runner.ts';

const TEST_FILE = String.raw`(?=\S*(?:test|spec|/))\S+\.[cm]?[jt]s`;

export const node: Runner = {
  name: 'node',
  command: /^(?:node|tsx) .*--test\b/,
  summary: /^[#ℹ] pass \d+\n[#ℹ] fail \d+\n[#ℹ] cancelled \d+\n[#ℹ] skipped \d+\n[#ℹ] todo \d+/,
  count: (summary) => ({
    passed: sumCaptures(summary, /pass (\d+)/),
    failed: sumCaptures(summary, /(?:fail|cancelled) (\d+)/),
    skipped: sumCaptures(summary, /(?:skipped|todo) (\d+)/),
  }),
  // Other programs print TAP too, so these are lines that only Node's runner prints.
  begins: /^ {2}duration_ms: [\d.]+$|^✔ .* \(\d+\.\d+ms\)$/,
  failure: /^ *not ok \d+ - (?!.* # TODO)(.*)|^ *✖ (.*) \([\d.]+ms\)$/,
  loadError: new RegExp(String.raw`^(?:not ok \d+ -|✖) (${TEST_FILE})(?: \([\d.]+ms\))?$`),
  countLine: /^[#ℹ] (?:pass|fail|cancelled|skipped|todo) \d+$/,
  filtered: /# (?:SKIP )?(?:test name does not match pattern|'only' option not set)/,
  adjust(report, output) {
    if (!report) return undefined;
    // Node counts a file as one pass when no test in it reported, as when it is empty or exits early.
    const files = findAll(output, new RegExp(String.raw`^(?:ok \d+ -|✔) ${TEST_FILE}(?: \([\d.]+ms\))?$`));
    const suites = new Set(listCaptures(output, /^ *▶ (.*)/));
    const emptyFiles = files.filter(([line]) => !suites.has(line.slice(2).replace(/ .*/, ''))).length;
    // A suite whose hook throws is in no count.
    const failed = report.failed || (/^not ok \d+ - (?!.* # TODO)/m.test(output) ? 1 : 0);
    return { ...report, passed: Math.max(0, report.passed - emptyFiles), failed };
  },
};

/** A file with no tests fails, but shows nothing about the code. */
function ignoreEmptyFiles(report: TestReport | undefined, output: string): TestReport | undefined {
  const empty = findAll(
    output,
    /^Error: No test suite found in file|^ +Your test suite must contain at least one test/,
  );
  if (report?.end !== 'load_failed' || empty.length < (report.unloadable?.length ?? 1)) return report;
  const { unloadable, ...rest } = report;
  return { ...rest, end: 'finished', failed: report.failures.length };
}

/** The first line counts files. It matters when a file fails although none of its tests does. */
function countTestsOrFiles(summary: string): TestCounts {
  const counts = countWords(summary.replace(/.*\n/, ''));
  return { ...counts, failed: counts.failed || countWords(summary).failed };
}

export const vitest: Runner = {
  name: 'vitest',
  command: /^vitest\b/,
  summary: /^ Test Files {2}.*\n {6}Tests {2}.*(?:\n(?:Type| {4}) Errors {2}.*)*/,
  count: countTestsOrFiles,
  begins: /^ RUN {2}v\d/,
  failure: /^ FAIL {2}(.* > .*)/,
  loadError: /^ FAIL {2}.* \[ (.*) \]$/,
  noTests: /^No test files found, exiting/,
  failureSigns: [' Test Files  1 failed | 1 passed (2)', '     Errors  1 error'],
  countLine: /^ +Tests {2}\d.*/,
  adjust: ignoreEmptyFiles,
};

export const jest: Runner = {
  name: 'jest',
  command: /^jest\b/,
  summary: /^Test Suites: .*\nTests: .*total$/,
  count: countTestsOrFiles,
  begins: /^(?:PASS|FAIL) \S+\.[cm]?[jt]sx?(?: \(.*\))?$/,
  failure: /^ {2}● (?!Test suite failed to run|Console$| )(.*)/,
  loadError: /^ ?FAIL +(?:\S+ +)?(\S+\.\w+).*\n {2}● Test suite failed to run/,
  noTests: /^No tests found, exiting/,
  interrupted: /^ {2}● {2}process\.exit called with/,
  failureSigns: ['Test Suites: 1 failed, 1 passed, 2 total'],
  countLine: /^Tests: .*total$/,
  filtered: /^Ran all test suites (?:matching|with tests matching|related to)/,
  adjust: ignoreEmptyFiles,
};

/** The line with which npm, pnpm or Yarn shows a script, and what the script prints. */
const MOCHA_SCRIPT = /^(?:>|\$) (?:nyc |c8 )?mocha\b[^>\n]*$((?:\n(?![>$] ).*)*)/;
const WRAPPER_LINE = /^(?:Done|yarn run|warning ).*/gm;

export const mocha: Runner = {
  name: 'mocha',
  inProcess: true,
  command: /^_?mocha\b/,
  summary: /^ {2}\d+ passing \(\d+\w+\)(?:\n {2}\d+ (?:pending|failing))*/,
  failure: /^ {2}\d+\) (.*(?:\n {7,}\S.*){0,8}?):$/,
  loadError: /^ Exception during run: (?:(\/\S+):\d+$)?(?:.*\nRequire stack:\n- (.*))?/,
  noTests: /^Error: No test files found/,
  failureSigns: ['  1 failing'],
  countLine: /^ {2}\d+ (?:passing|pending|failing)\b.*/,
  adjust(report, output, command) {
    // Mocha prints no header. When the code exits in mid-run, it leaves only ticks, or nothing.
    const runs = listCaptures(this.command.test(command) ? `> ${command}\n${output}` : output, MOCHA_SCRIPT);
    const isCutShort = (run: string): boolean =>
      !/\d passing/.test(run) && (/^ *[✔✓] /m.test(run) || run.replace(WRAPPER_LINE, '').trim() === '');
    return runs.some(isCutShort)
      ? { ...(report ?? createReport(this.name, 'unfinished')), end: 'unfinished' }
      : report;
  },
};

export const bun: Runner = {
  name: 'bun',
  command: /^bun test\b/,
  summary: /^ \d+ pass\n(?: ?(?:\d+ |snapshots).*\n){1,8}Ran \d+ tests? across|^Bailed out after \d+ fail/,
  // A file that cannot be loaded is both a failure and an error.
  count: (summary) =>
    countWords(/^ 0 fail/m.test(summary) ? summary : summary.replace(/^ \d+ errors?$/m, '')),
  begins: /^bun test v\d/,
  failure: /^(?:\(fail\)|✗) (.*?)(?: \[[\d.]+m?s\])?$/,
  loadError: /^(\S+):\n\n# Unhandled error between tests/,
  noTests: /^No tests found!/,
  filtered: /^ \d+ filtered out/,
  stoppedEarly: /^Bailed out after/,
};

export const deno: Runner = {
  name: 'deno',
  command: /^deno test\b/,
  summary: /^(?:ok|FAILED) \| \d+ passed.*/,
  begins: /^running \d+ tests? from /,
  failure: /^(\S.*) => \S+:\d+:\d+$/,
  loadError:
    /^error: (?:Type checking failed|SyntaxError: .*\n.*\n|Module not found "file:|The module's source code could not)|^(\S+) \(uncaught error\)$/,
  noTests: /^error: No test modules found/,
  interrupted: /^note \S+ called `Deno\.exit|^error: Test failed because the "only" option/,
  filtered: /\| \d+ filtered out/,
};
