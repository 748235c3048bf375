import type { Finding } from '@statewright/engine/internal';
import {
  getAtPath,
  isObject,
  listKeys,
  setAtPath,
  pathStartsWith,
  type JsonPath,
} from '../../canvas/json.ts';
import type { FormField } from './form.ts';

/** What a person means by typed text: JSON where it is JSON, and otherwise the text itself. */
export function parseTypedValue(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // A number this large would be rounded, so it stays the text that was typed.
    return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : value;
  } catch {
    return text;
  }
}

/** The text that `readValue` turns into this value. */
export function formatTypedValue(value: unknown): string {
  if (value === undefined) return '';
  return typeof value === 'string' && parseTypedValue(value) === value ? value : JSON.stringify(value);
}

export const isFieldSet = (owner: unknown, field: FormField): boolean =>
  getAtPath(owner, ...field.path) != null;

/** Emptying the last field of a nested object, such as `ask`, removes that object. */
export function withField(owner: unknown, { path }: FormField, value: unknown): unknown {
  const next = setAtPath(owner, path, value);
  const parent = getAtPath(next, ...path.slice(0, -1));
  const emptied = path.length > 1 && isObject(parent) && listKeys(parent).length === 0;
  return emptied ? setAtPath(next, path.slice(0, -1), undefined) : next;
}

/** The list with this item one place earlier. */
export const moveItemUp = (items: unknown[], index: number): unknown[] =>
  items.toSpliced(index - 1, 2, items[index], items[index - 1]);

/** The findings at or under `path` that belong to none of its fields, such as those on an unknown key. */
export const findUnplacedFindings = (
  findings: Finding[],
  path: JsonPath,
  fields: Pick<FormField, 'path'>[],
): Finding[] =>
  findings.filter(
    ({ segments }) =>
      pathStartsWith(segments, path) &&
      !fields.some((field) => pathStartsWith(segments, [...path, ...field.path])),
  );
