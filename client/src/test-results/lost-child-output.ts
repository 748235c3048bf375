import type { TestReport } from '@statewright/engine/tree-facts';

/**
 * In Codex's sandbox, what a Node process writes to its parent is lost. `node --test` then shows each file that passes
 * as one test, just as it shows an empty file, and the files are all that can be counted.
 */
export function countFilesAsTests(report: TestReport | undefined, output: string): TestReport | undefined {
  if (report?.runner !== 'node' || report.end !== 'finished' || report.passed > 0) return report;
  return { ...report, passed: Number([...output.matchAll(/^[#ℹ] pass (\d+)/gm)].at(-1)?.[1] ?? 0) };
}
