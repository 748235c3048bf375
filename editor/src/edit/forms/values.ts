import type { Finding } from '@statewright/engine/internal';
import { get, isObject, keysOf, set, startsWith, type Path } from '../../canvas/json.ts';
import type { Field } from './form.ts';

/** What a person means by typed text: JSON where it is JSON, and otherwise the text itself. */
export function readValue(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return value === Infinity || value === -Infinity ? text : value;
  } catch {
    return text;
  }
}

/** The text that `readValue` turns into this value. */
export function writeValue(value: unknown): string {
  if (value === undefined) return '';
  return typeof value === 'string' && readValue(value) === value ? value : JSON.stringify(value);
}

export const isSet = (owner: unknown, field: Field): boolean => get(owner, ...field.path) != null;

/** Emptying the last field of a nested object, such as `ask`, removes that object. */
export function withField(owner: unknown, { path }: Field, value: unknown): unknown {
  const next = set(owner, path, value);
  const parent = get(next, ...path.slice(0, -1));
  const emptied = path.length > 1 && isObject(parent) && keysOf(parent).length === 0;
  return emptied ? set(next, path.slice(0, -1), undefined) : next;
}

/** The list with this item one place earlier. */
export const raised = (items: unknown[], index: number): unknown[] =>
  items.toSpliced(index - 1, 2, items[index], items[index - 1]);

/** The findings at or under `path` that belong to none of its fields, such as those on an unknown key. */
export const unplaced = (findings: Finding[], path: Path, fields: Pick<Field, 'path'>[]): Finding[] =>
  findings.filter(
    ({ segments }) =>
      startsWith(segments, path) && !fields.some((field) => startsWith(segments, [...path, ...field.path])),
  );
