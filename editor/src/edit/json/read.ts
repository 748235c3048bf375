import { hasErrors, readWorkflows, type Finding } from '@statewright/engine/internal';
import { isObject, type JsonPath } from '../../canvas/json.ts';

export type PaneProblem = Pick<Finding, 'severity' | 'message' | 'hint' | 'line'>;

export type ParsedPane =
  | { definition: unknown; lineOf: (path: JsonPath) => number; problems?: undefined }
  | { problems: PaneProblem[] };

/** Reads the pane as the command line reads a file, so that comments and a pasted wrapper are fine. */
export function parsePane(text: string): ParsedPane {
  const { workflows, findings, findLine: lineOf } = readWorkflows(text, { fileName: 'pane.json' });
  if (hasErrors(findings)) return { problems: findings };
  const [only, ...others] = workflows;
  if (!only || others.length > 0 || !isObject(only.definition)) {
    const hint = 'Write one object with "initial" and "states".';
    return { problems: [{ severity: 'error', message: 'This is not a single workflow.', hint, line: 1 }] };
  }
  return { definition: only.definition, lineOf: (path) => lineOf([...only.segments, ...path]) };
}

/** The one replacement that turns a text into another, so that the cursor and the scroll stay where they are. */
export function findSmallestChange(
  before: string,
  after: string,
): { from: number; to: number; insert: string } {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
