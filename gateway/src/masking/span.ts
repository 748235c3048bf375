/** Where a secret stands in a text. */
export type Span = [start: number, end: number];

/** The span of each match's first group. The pattern needs the flags `g` and `d`. */
export const findGroups = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern)).flatMap(({ indices }) => (indices?.[1] ? [indices[1]] : []));

/** Sorts spans, and joins those that overlap. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
