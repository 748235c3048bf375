// Where a check stands, in words.
import { findRunCheck, hasNothingToRun, listMissingSuites } from '../project/run-checks.ts';
import type { CheckRef, Run } from '../run/run.ts';
import { formatCode, formatList } from '../text.ts';
import { listEditedCheckouts } from '../tree/checkout.ts';
import { formatTestCounts } from '../tree/counts.ts';
import { findUnrepeatedFailure, getCheckResult, getTestCounts, isEvidenceCurrent } from './evidence.ts';

/** A clause such as `the check "tests" passed (12 passed, 1 skipped)`, which says what is missing if anything is. */
export function describeCheck(run: Run, name: Pick<CheckRef, 'scope' | 'check'>): string {
  const subject = `the check "${name.check}"`;
  const result = getCheckResult(run, name);
  if (result === 'pass' && hasNothingToRun(run, name)) return `${subject} does not apply to these files`;
  if (result) {
    const counts = getTestCounts(run, name);
    const text = counts && formatTestCounts(counts);
    return `${subject} ${result}ed${text ? ` (${text})` : ''}`;
  }
  const current = run.evidence.filter(
    (one) => one.check === name.check && one.scope === name.scope && isEvidenceCurrent(run, one),
  );
  if (current.length === 0) return `${subject} has not been seen to run since the last change`;
  const untested = listEditedCheckouts(run.checkouts)
    .map(({ root }) => root)
    .filter((root) => !current.some((one) => one.root === root));
  if (untested.length > 0)
    return `${subject} must run where the files were edited, in ${formatList(untested)}`;
  const failure = findUnrepeatedFailure(run, name);
  if (failure)
    return `${subject} needs ${formatCode(failure.command)} to pass too, since that failed earlier`;
  const projectCheck = findRunCheck(run, name);
  const missing =
    projectCheck &&
    listMissingSuites(
      run,
      projectCheck,
      current.map(({ command }) => command),
    );
  return `${subject} needs ${missing?.length ? formatList(missing.map(formatCode)) : 'its other commands'} to pass too`;
}
