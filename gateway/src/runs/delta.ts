/** How one JSON value becomes another. It is stored, so its forms must stay readable. */
export type Delta =
  | { to: unknown }
  /** A key with no delta is removed. */
  | { keys: [key: string, delta?: Delta][] }
  /** In order: stretches of the old array, and new items. */
  | { items: ([start: number, end: number] | { to: unknown })[] };

type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const getOwn = (object: JsonObject, key: string): unknown =>
  Object.hasOwn(object, key) ? object[key] : undefined;

function diffArrays(before: unknown[], after: unknown[]): Delta {
  const items: Extract<Delta, { items: unknown }>['items'] = [];
  for (const item of after) {
    const last = items.at(-1);
    if (Array.isArray(last) && last[1] < before.length && before[last[1]] === item) last[1]++;
    else {
      const place = before.indexOf(item);
      items.push(place < 0 ? { to: item } : [place, place + 1]);
    }
  }
  return { items };
}

function diffObjects(before: JsonObject, after: JsonObject): Delta | undefined {
  const keys: Extract<Delta, { keys: unknown }>['keys'] = [];
  for (const key in after) {
    if (after[key] === before[key]) continue;
    const delta = after[key] !== undefined && computeDelta(getOwn(before, key), after[key]);
    if (delta) keys.push([key, delta]);
  }
  for (const key in before)
    if (before[key] !== after[key] && before[key] !== undefined && getOwn(after, key) === undefined)
      keys.push([key]);
  return keys.length > 0 ? { keys } : undefined;
}

/** Small and quick where the two share their unchanged parts, as a run and the next one do. */
export function computeDelta(before: unknown, after: unknown): Delta | undefined {
  if (before === after) return undefined;
  if (Array.isArray(before) && Array.isArray(after)) return diffArrays(before, after);
  return isObject(before) && isObject(after) ? diffObjects(before, after) : { to: after };
}

export function applyDelta(before: unknown, delta: Delta): unknown {
  if ('to' in delta) return delta.to;
  if ('items' in delta)
    return delta.items.flatMap((item) =>
      Array.isArray(item) ? (before as unknown[]).slice(...item) : [item.to],
    );
  const values = new Map<string, unknown>(Object.entries(before as object));
  for (const [key, change] of delta.keys) {
    if (change) values.set(key, applyDelta(values.get(key), change));
    else values.delete(key);
  }
  return Object.fromEntries(values);
}
