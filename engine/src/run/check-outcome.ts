// A result describes a whole command line. This works out what it says of one check on that line.
import type { OutcomeSource } from '../shell/index.ts';
import type { TestReport } from '../tree/facts.ts';
import type { ResultInput } from './inputs.ts';

/** A shell gives 126 and 127 when it cannot start a program, `timeout` gives 124, and a signal gives 128 or more. */
export const isInterrupted = (exitCode: number): boolean =>
  exitCode < 0 || exitCode === 124 || (exitCode >= 126 && exitCode <= 159);

export const showsFailure = (tests: TestReport | undefined): boolean =>
  !!tests?.failed || tests?.end === 'load_failed';

/** The result as if the check had run by itself, or why its outcome is not known. */
export function isolateCheckResult(
  input: ResultInput,
  source: OutcomeSource | undefined,
): ResultInput | string {
  if (!source) return input;
  const { status, summary } = source;
  const { exitCode, printedStatus } = input;
  const tests = summary === 'none' ? undefined : input.tests;
  const own = { ...input, tests };
  if (status === 'own' || (exitCode !== undefined && isInterrupted(exitCode))) return own;
  if (status === 'printed' && printedStatus !== undefined) return { ...own, exitCode: printedStatus };
  if (status === 'shared' && exitCode === 0) return own;
  if (showsFailure(tests) && summary !== 'mixed') return { ...own, exitCode: 1 };
  // A passing summary does not outweigh a failed line: the runner itself may have failed, as on a coverage threshold.
  if (status === 'shared' && exitCode !== undefined)
    return 'the line failed, and it is not clear which of its commands did';
  if (tests?.end === 'unfinished')
    return 'its exit status is hidden, and the output may lack the end of the run or an earlier failure. Run it by itself';
  const hasAllPassed = summary === 'mixed' && status === 'lost' && !showsFailure(tests);
  return tests && (summary === 'decides' || hasAllPassed)
    ? { ...own, exitCode: 0 }
    : 'its exit status is hidden, and the output holds no summary that settles it. Run it by itself';
}
