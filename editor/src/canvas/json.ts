// A definition that is being edited may have any shape, so it is read and changed as plain JSON.
// Keys are any text: only own properties are read, and objects are built so that "__proto__" is a key too.

export type JsonPath = readonly (string | number)[];

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const listEntries = (value: unknown): [string, unknown][] =>
  isObject(value) ? Object.entries(value) : [];
export const listKeys = (value: unknown): string[] => (isObject(value) ? Object.keys(value) : []);
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asString = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;
export const listStrings = (value: unknown): string[] =>
  asArray(value).filter((item) => typeof item === 'string');

export function getAtPath(root: unknown, ...path: JsonPath): unknown {
  let value = root;
  for (const key of path) {
    if (typeof key === 'number') value = asArray(value)[key];
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** A copy with `value` at `path`, or without that entry if `value` is undefined. All else keeps its place. */
export function setAtPath(root: unknown, path: JsonPath, value: unknown): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  if (getAtPath(root, ...path) === value) return root;
  const child = setAtPath(getAtPath(root, key), rest, value);
  if (typeof key === 'number')
    return asArray(root).toSpliced(key, 1, ...(child === undefined ? [] : [child]));
  const entries = new Map(listEntries(root));
  if (child === undefined) entries.delete(key);
  else entries.set(key, child);
  return Object.fromEntries(entries);
}

export function renameKey(root: unknown, path: JsonPath, from: string, to: string): unknown {
  if (getAtPath(root, ...path, from) === undefined) return root;
  const entries = listEntries(getAtPath(root, ...path)).map(([key, value]) => [
    key === from ? to : key,
    value,
  ]);
  return setAtPath(root, path, Object.fromEntries(entries));
}

export const pathStartsWith = (path: JsonPath, prefix: JsonPath): boolean =>
  prefix.every((key, at) => path[at] === key);

export const isSameJson = (a: unknown, b: unknown): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

export const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function pickUnusedName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}_${number}`;
  return name;
}
