import type { TestCounts, TestReport } from './facts.ts';

export type ReportedCounts = TestCounts & Pick<TestReport, 'unit'>;

export const pickCounts = ({ passed, failed, skipped, unit }: ReportedCounts): ReportedCounts => ({
  passed,
  failed,
  skipped,
  ...(unit && { unit }),
});

/** As in `12 passed, 1 skipped`, or `2 packages passed`. */
export function formatTestCounts(counts: ReportedCounts): string {
  const nameUnit = (count: number): string => (counts.unit ? ` package${count === 1 ? '' : 's'}` : '');
  return (['passed', 'failed', 'skipped'] as const)
    .filter((name) => counts[name] > 0)
    .map((name) => `${counts[name]}${nameUnit(counts[name])} ${name}`)
    .join(', ');
}
