/** How one JSON value becomes another. It is stored, so its forms must stay readable. */
export type Delta =
  | { to: unknown }
  /** A key with no delta is removed. */
  | { keys: [key: string, delta?: Delta][] }
  /** In order: stretches of the old array, and new items. */
  | { items: ([start: number, end: number] | { to: unknown })[] };

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function itemsBetween(before: unknown[], after: unknown[]): Delta {
  const places = new Map(before.map((item, index) => [item, index]));
  const items: Extract<Delta, { items: unknown }>['items'] = [];
  for (const item of after) {
    const place = places.get(item);
    const last = items.at(-1);
    if (place === undefined) items.push({ to: item });
    else if (Array.isArray(last) && last[1] === place) last[1]++;
    else items.push([place, place + 1]);
  }
  return { items };
}

function keysBetween(before: object, after: object): Delta | undefined {
  const old = new Map<string, unknown>(Object.entries(before));
  const keys: Extract<Delta, { keys: unknown }>['keys'] = [];
  for (const [key, value] of Object.entries(after)) {
    if (value === undefined) continue;
    const delta = deltaBetween(old.get(key), value);
    if (delta) keys.push([key, delta]);
    old.delete(key);
  }
  for (const [key, value] of old) if (value !== undefined) keys.push([key]);
  return keys.length > 0 ? { keys } : undefined;
}

/** Small and quick where the two share their unchanged parts, as a run and the next one do. */
export function deltaBetween(before: unknown, after: unknown): Delta | undefined {
  if (before === after) return undefined;
  if (Array.isArray(before) && Array.isArray(after)) return itemsBetween(before, after);
  return isObject(before) && isObject(after) ? keysBetween(before, after) : { to: after };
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
