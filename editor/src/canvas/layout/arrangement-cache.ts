import type { Diagram } from '../diagram.ts';
import { arrangeDiagram, listLayoutParts } from './arrange.ts';
import type { Arrangement } from './geometry.ts';

/** From this many states on, a new arrangement takes longer than a few frames and moves much that the reader had found. */
const MIN_STATES_TO_KEEP = 30;
/** Once fewer than this share of its states are left, an arrangement has too many gaps. */
const MIN_SHARE_LEFT = 0.8;

let last: { parts: Set<string>; arrangement: Arrangement } | undefined;

/**
 * Arranges a diagram. A large one that has only lost states or links since the last arrangement keeps that one, so
 * that deleting is quick and moves nothing else.
 */
export function getArrangement(diagram: Diagram): Arrangement {
  const parts = listLayoutParts(diagram);
  const { cards } = diagram;
  const kept = last;
  if (
    kept &&
    cards.length >= Math.max(MIN_STATES_TO_KEEP, MIN_SHARE_LEFT * kept.arrangement.states.size) &&
    parts.every((part) => kept.parts.has(part))
  ) {
    const names = new Set(cards.map(({ name }) => name));
    return {
      ...kept.arrangement,
      states: new Map([...kept.arrangement.states].filter(([name]) => names.has(name))),
    };
  }
  last = { parts: new Set(parts), arrangement: arrangeDiagram(diagram) };
  return last.arrangement;
}
