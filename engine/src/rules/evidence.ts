// What the recorded runs of a check say about the files as they are now.
import { hashText } from '../files/hash.ts';
import { coversSuite, findRunCheck, listMissingSuites } from '../project/run-checks.ts';
import type { CheckRef, Evidence, Run } from '../run/run.ts';
import { listAgentFiles, listEditedCheckouts } from '../tree/checkout.ts';
import { pickCounts, type ReportedCounts } from '../tree/counts.ts';
import type { TestCounts } from '../tree/facts.ts';

type CheckName = Pick<CheckRef, 'scope' | 'check'>;
export type CheckResult = Evidence['result'] | undefined;

/** pytest also runs the tests that were written for unittest. */
const coversRunner = (runner: string, other: string): boolean =>
  runner === other || (runner === 'pytest' && other === 'unittest');

/** Whether `one` ran the suite that `other` ran, perhaps by another command. */
export function runsSameSuite(run: Run, one: Evidence, other: Evidence): boolean {
  if (one.scope !== other.scope || one.check !== other.check) return false;
  if (one.command === other.command) return true;
  const projectCheck = findRunCheck(run, one);
  if (projectCheck) return coversSuite(projectCheck, one.command, other.command);
  // Without an observation nothing tells a check's commands apart, and any of them stands for the others.
  if (other.root === undefined && !other.tests) return true;
  return !!one.tests && !!other.tests && coversRunner(one.tests.runner, other.tests.runner);
}

/** Whether the files are still those that the check ran on. */
export function isEvidenceCurrent(run: Run, evidence: Evidence): boolean {
  if (evidence.tree === undefined) return evidence.since === run.changes;
  const checkout = run.checkouts?.find(({ root }) => root === evidence.root);
  if (checkout?.id !== evidence.tree || checkout.problem !== undefined) return false;
  // A call that was allowed after the check may be about to change what was just observed.
  const isOvertaken = run.calls.some(
    ({ watch, changes }) => changes && watch && watch.since > evidence.since,
  );
  return run.observedAt === run.changes && !isOvertaken;
}

/** The evidence of each checkout in which the check must pass: those that the agent edited, or else the latest. */
function groupByCheckout(run: Run, { scope, check }: CheckName): Evidence[][] {
  const all = run.evidence.filter((one) => one.check === check && one.scope === scope);
  const edited = listEditedCheckouts(run.checkouts).map(({ root }) => root);
  const roots = edited.length > 0 ? edited : [all.at(-1)?.root];
  return roots.map((root) => all.filter((one) => one.root === root));
}

/** Leaves out a run once the same suite has run again on the current files. */
const dropSuperseded = (run: Run, evidence: Evidence[]): Evidence[] =>
  evidence.filter((one, index) =>
    evidence.every(
      (other, place) =>
        !(place > index || !isEvidenceCurrent(run, one)) ||
        !isEvidenceCurrent(run, other) ||
        !runsSameSuite(run, other, one),
    ),
  );

const listLatestRuns = (run: Run, name: CheckName): Evidence[] =>
  groupByCheckout(run, name).flatMap((evidence) => dropSuperseded(run, evidence));

function listLatestRunsOfAllChecks(run: Run): Evidence[] {
  const names = new Map(run.evidence.map((one) => [JSON.stringify([one.scope, one.check]), one]));
  return [...names.values()].flatMap((name) => listLatestRuns(run, name));
}

const findRunBeforeEdits = (run: Run, evidence: Evidence): Evidence | undefined =>
  run.evidence.findLast((one) => one.beforeEdits && runsSameSuite(run, evidence, one));

/** Whether everything that fails in this run of a check also failed before the agent's first edit. */
export function wasFailingBefore(run: Run, failure: Evidence): boolean {
  const before = findRunBeforeEdits(run, failure);
  if (before?.result !== 'fail' || listAgentFiles(run.checkouts).length === 0) return false;
  const [now, then] = [failure.tests, before.tests];
  if (!now || !then) return !now && !then;
  if (now.stoppedEarly || now.failed > then.failed || (now.end === 'load_failed' && then.end !== now.end))
    return false;
  return now.failures.every((name) => then.failures.includes(name));
}

export const getFailureKey = ({ command, tests }: Evidence): string =>
  hashText(JSON.stringify(tests?.failures.length ? tests.failures.toSorted() : command));

/** The failures, on the current files, of all checks. */
export const listStandingFailures = (run: Run): Evidence[] =>
  listLatestRunsOfAllChecks(run).filter((one) => one.result === 'fail' && isEvidenceCurrent(run, one));

/** A suite that failed on earlier files and has not run on these. No other suite's pass makes up for it. */
export const findUnrepeatedFailure = (run: Run, name: CheckName): Evidence | undefined =>
  listLatestRuns(run, name).findLast((one) => one.result === 'fail' && !isEvidenceCurrent(run, one));

/**
 * `observed.<check>`, as one workflow of the run defines that check. Failures from before the first edit count as a
 * pass once a person has accepted them, or with `excuseOldFailures`, which asks whether a person could.
 */
export function getCheckResult(run: Run, name: CheckName, excuseOldFailures = false): CheckResult {
  const isExcused = (failure: Evidence): boolean =>
    (excuseOldFailures || !!run.accepted?.includes(getFailureKey(failure))) && wasFailingBefore(run, failure);
  const projectCheck = findRunCheck(run, name);
  const results = groupByCheckout(run, name).map((evidence): CheckResult => {
    const latest = dropSuperseded(run, evidence);
    const current = latest.filter((one) => isEvidenceCurrent(run, one));
    if (current.some((one) => one.result === 'fail' && !isExcused(one))) return 'fail';
    if (latest.some((one) => one.result === 'fail' && !current.includes(one))) return undefined;
    const ran = current.map(({ command }) => command);
    const isComplete = projectCheck
      ? listMissingSuites(run, projectCheck, ran, current[0]?.root).length === 0
      : current.length > 0;
    return isComplete ? 'pass' : undefined;
  });
  if (results.includes('fail')) return 'fail';
  return results.includes(undefined) ? undefined : 'pass';
}

/** The suites of a check whose latest run failed, on these files or on earlier ones. */
export const listFailedSuites = (run: Run, name: CheckName): string[] =>
  listLatestRuns(run, name).flatMap(({ result, command }) => (result === 'fail' ? command : []));

/** The current runs of a check. One call can prove several commands, and is listed once. */
function listCurrentRuns(run: Run, name: CheckName): Evidence[] {
  const current = listLatestRuns(run, name).filter((one) => isEvidenceCurrent(run, one));
  return current.filter(
    (one, index) => !one.combined || current.findIndex(({ at }) => at === one.at) === index,
  );
}

/** The counts on the current files. Undefined unless every run had a summary. */
export function getTestCounts(run: Run, name: CheckName): ReportedCounts | undefined {
  const reports = listCurrentRuns(run, name).map(({ tests }) => tests);
  if (reports.length === 0 || reports.includes(undefined)) return undefined;
  const sum = (count: keyof TestCounts): number =>
    reports.reduce((total, report) => total + (report?.[count] ?? 0), 0);
  return pickCounts({
    passed: sum('passed'),
    failed: sum('failed'),
    skipped: sum('skipped'),
    unit: reports[0]?.unit,
  });
}

function countNewFailuresInRun(run: Run, failure: Evidence): number {
  const { tests } = failure;
  if (!tests) return 1;
  const before = findRunBeforeEdits(run, failure)?.tests;
  const changed = run.checkouts ? listAgentFiles(run.checkouts).map(({ path }) => path) : run.edited;
  if (tests.end === 'load_failed' && tests.unloadable?.length) {
    // A runner prints a path from wherever it started, so either may be the longer one.
    const isSameFile = (a: string, b: string): boolean => `/${a}`.endsWith(`/${b.replace(/^\.\//, '')}`);
    const isChanged = (file: string): boolean =>
      changed.some((path) => isSameFile(path, file) || isSameFile(file, path));
    return tests.unloadable.filter(isChanged).length;
  }
  const named = tests.failures.filter((one) => !before?.failures.includes(one)).length;
  const isNewlyBroken = tests.end === 'load_failed' && before?.end !== 'load_failed';
  return Math.max(named, tests.failed - (before?.failed ?? 0), Number(isNewlyBroken));
}

/**
 * The tests that fail now and were not seen to fail before the first edit. An import or compile error counts only
 * in a file that the agent changed, and a failure with no summary counts as one.
 */
export function countNewFailures(run: Run, name: CheckName): number | undefined {
  const runs = listCurrentRuns(run, name);
  if (runs.length === 0) return undefined;
  return runs.reduce(
    (total, one) => total + (one.result === 'fail' ? countNewFailuresInRun(run, one) : 0),
    0,
  );
}

/** Whether this suite was seen to fail earlier, on other files. */
export const failedEarlier = (run: Run, evidence: Evidence): boolean =>
  run.evidence
    .slice(0, run.evidence.indexOf(evidence))
    .some(
      (one) =>
        one.result === 'fail' &&
        (one.tree === undefined || one.tree !== evidence.tree) &&
        runsSameSuite(run, evidence, one),
    );

export const passedAfterFailing = (run: Run, name: CheckName): boolean =>
  listCurrentRuns(run, name).some((one) => one.result === 'pass' && failedEarlier(run, one));

const countTestsRun = ({ tests }: Evidence): number => (tests ? tests.passed + tests.failed : 0);

/**
 * Suites that now run fewer tests than before the first edit, or than they did on the same test files. That finds
 * what no diff of the tests shows, such as source code that exits early or skips a test.
 */
export function findLostTests(run: Run): { command: string; before: number; now: number }[] {
  return listLatestRunsOfAllChecks(run).flatMap((latest) => {
    const { tests, command } = latest;
    if (!tests || tests.stoppedEarly || tests.partial || !isEvidenceCurrent(run, latest)) return [];
    const comparable = run.evidence.filter(
      (one) =>
        (one.beforeEdits || one.testFiles === latest.testFiles) &&
        one.root === latest.root &&
        one.tests?.end === 'finished' &&
        one.tests.unit === tests.unit &&
        one.combined === latest.combined &&
        runsSameSuite(run, latest, one),
    );
    const [before, now] = [Math.max(0, ...comparable.map(countTestsRun)), countTestsRun(latest)];
    return now < before ? { command, before, now } : [];
  });
}

/** The passes on the files as they are now, in the form that the next run on these files starts with. */
export const listLastingPasses = (run: Run): Evidence[] =>
  listLatestRunsOfAllChecks(run)
    .filter((one) => one.result === 'pass' && one.tree !== undefined && isEvidenceCurrent(run, one))
    .map(({ testFiles, beforeEdits, ...one }) => ({ ...one, since: 0 }));
