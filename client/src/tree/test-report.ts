import type { TestReport } from '@statewright/engine/tree-facts';
import { readTestReport } from '../test-results/read.ts';
import { findScriptFolder, readPackageTestScripts } from '../test-results/scripts.ts';

/** What the output of a command that ran in this folder says of tests. */
export const readCommandReport = (output: string, command: string, folder: string): TestReport | undefined =>
  readTestReport(output, command, () => readPackageTestScripts(findScriptFolder(command, folder) ?? folder));
