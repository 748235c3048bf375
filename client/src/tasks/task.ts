import { parse } from 'smol-toml';
import { isObject, stripBom, type JsonObject } from '../json.ts';

/** The tasks of one file, as shell text by name. */
export type TaskScripts = Map<string, string>;

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const listStrings = (value: unknown): string[] =>
  [value].flat().filter((item) => typeof item === 'string');

/** A broken file says nothing about the project, and the project's own tools will report it. */
export function parseToml(text = ''): JsonObject {
  try {
    return parse(stripBom(text));
  } catch {
    return {};
  }
}

/** Joins lines that each run in a shell of their own, and that stop the task when they fail. */
export function joinSteps(steps: string[]): string {
  const lines = steps.map((step) => step.trim()).filter((step) => step !== '' && !step.startsWith('#'));
  const isolate = (line: string): string => (/\bcd\b|[;#\n]|\|\|/.test(line) ? `( ${line}\n)` : line);
  return lines.length === 1 ? lines.join('') : lines.map(isolate).join(' && ');
}

/** make and just both take `@` in front of a line for "do not echo", and `-` for "go on if it fails". */
export function stripLinePrefix(line: string): string {
  const [prefix = ''] = /^[\s@+-]*/.exec(line) ?? [];
  return `${line.slice(prefix.length)}${prefix.includes('-') ? ' || true' : ''}`;
}

export const splitContinuedLines = (text: string): string[] =>
  stripBom(text)
    .replace(/\\\r?\n\s*/g, ' ')
    .split(/\r?\n/);
