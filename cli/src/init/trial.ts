// Runs a check's command once, to see whether it works on this machine.
import { readTestReport } from '@statewright/client/test-reports';
import { runCommand } from '@statewright/client/run-command';
import { formatTestCounts } from '@statewright/engine/internal';

const TIMEOUT_SECONDS = 600;
const MAX_OUTPUT_CHARACTERS = 1_000_000;
const SHOWN_LINES = 8;
const MAX_TRIED_SPELLINGS = 3;

export interface Trial {
  command: string;
  /** `unusable`: it could not start, did not end, or ran no tests. */
  outcome: 'passed' | 'failed' | 'unusable';
  summary: string;
  /** The tests that failed, or else the end of its output. */
  details: string[];
}

async function tryCommand(command: string, root: string): Promise<Trial> {
  const started = Date.now();
  const { output, exitCode } = await runCommand(command, {
    cwd: root,
    env: { ...process.env, NO_COLOR: '1' },
    maxCharacters: MAX_OUTPUT_CHARACTERS,
    throughFile: true,
    timeoutSeconds: TIMEOUT_SECONDS,
  });
  const report = readTestReport(output, command);
  const lastLines = output
    .split('\n')
    .filter((line) => line.trim() !== '')
    .slice(-SHOWN_LINES);
  const details = report?.failures.length
    ? report.failures.slice(0, SHOWN_LINES).map((name) => `Failed: ${name}`)
    : lastLines;
  const unusable = (summary: string): Trial => ({ command, outcome: 'unusable', summary, details });
  if (exitCode === undefined) return unusable(`did not end in ${TIMEOUT_SECONDS / 60} minutes`);
  // A shell gives these two for a program that is missing or cannot be run.
  if (exitCode === 126 || exitCode === 127 || report?.end === 'not_run') return unusable('could not start');
  if (report?.end === 'finished' && report.passed + report.failed === 0) return unusable('ran no tests');
  const outcome = exitCode === 0 && !report?.failed ? 'passed' : 'failed';
  const counts = report && formatTestCounts(report);
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  return {
    command,
    outcome,
    summary: `${outcome} in ${seconds} s${counts ? ` (${counts})` : ''}`,
    details,
  };
}

/** Tries a suite's spellings until one runs, as when `uv` is missing but `pytest` is there. Gives the first trial if none does. */
export async function trySuite([usual = '', ...others]: string[], root: string): Promise<Trial> {
  const first = await tryCommand(usual, root);
  if (first.summary !== 'could not start') return first;
  for (const command of others.slice(0, MAX_TRIED_SPELLINGS - 1)) {
    const trial = await tryCommand(command, root);
    if (trial.outcome !== 'unusable') return trial;
  }
  return first;
}
