import type { JsonPath } from '../../canvas/json.ts';

export type Side = 'mine' | 'theirs';

/** One thing as it was when I began, as I have it and as they saved it. */
export type Versions<T = unknown> = Record<'base' | Side, T>;

/** Both changed the same thing in ways that exclude each other. Undefined means deleted. */
export interface Clash {
  path: JsonPath;
  /** For `name`, the two values are the names that each gave to the entry at `path`. */
  about: 'name' | 'value';
  mine: unknown;
  theirs: unknown;
}

export type ResolveClash = (clash: Clash) => Side;

export interface Rename {
  /** Of the object that holds the entry. */
  path: JsonPath;
  from: string;
  to: string;
}
