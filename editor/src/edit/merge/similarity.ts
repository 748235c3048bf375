import { isObject, listEntries } from '../../canvas/json.ts';

/**
 * What a JSON value says, as a set of "path=value" texts. List positions and the key `target` are left out, so that
 * an edge has the same facts as "done", as {"target": "done"} and as a list of one. Layout is no fact.
 */
export function listFacts(value: unknown, prefix = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => listFacts(item, prefix));
  if (!isObject(value)) return [`${prefix}=${JSON.stringify(value)}`];
  return listEntries(value).flatMap(([key, inner]) =>
    key === '_position' ? [] : listFacts(inner, key === 'target' ? prefix : `${prefix}/${key}`),
  );
}

/** From 0 for nothing in common to 1 for the same facts (the Dice coefficient). */
export function measureSimilarity(a: string[], b: string[]): number {
  const [left, right] = [new Set(a), new Set(b)];
  const shared = [...left].filter((fact) => right.has(fact)).length;
  return left.size + right.size === 0 ? 1 : (2 * shared) / (left.size + right.size);
}

/** Pairs each item at most once, the best score first. */
export function pairBest<T>(candidates: { from: T; to: T; score: number }[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const used = new Set<T>();
  for (const { from, to } of candidates.toSorted((a, b) => b.score - a.score)) {
    if (pairs.has(from) || used.has(to)) continue;
    pairs.set(from, to);
    used.add(to);
  }
  return pairs;
}
