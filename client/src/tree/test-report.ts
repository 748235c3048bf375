import type { TestReport } from '@statewright/engine/tree-facts';
import { hasNpmSucceeded, type NpmLogs } from '../test-results/npm-logs.ts';
import { readTestReport } from '../test-results/read.ts';
import { findScriptFolder, readPackageTestScripts } from '../test-results/scripts.ts';

/** What the output of a command that ran in this folder says of tests. */
export function readCommandReport(
  output: string,
  command: string,
  cwd: string,
  npmLogs?: NpmLogs,
): TestReport | undefined {
  const findFolder = (): string => findScriptFolder(command, cwd) ?? cwd;
  return readTestReport(
    output,
    command,
    () => readPackageTestScripts(findFolder()),
    () => !!npmLogs && hasNpmSucceeded(npmLogs, [cwd, findFolder()]),
  );
}
