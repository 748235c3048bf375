import type { Diagram } from '../diagram.ts';
import type { Link } from '../links.ts';
import { GRID, type Point } from './geometry.ts';

/** The centre and width of a state or a label. */
export type LayoutItem = Point & { width: number };

const GAP = 2 * GRID;

/** The longest way down from the first state, by events if possible, and to anything but a failure. */
function findMainPath({ cards, links }: Diagram, centres: Map<string, Point>): string[] {
  const depth = (name: string) => centres.get(name)?.y ?? 0;
  const best = new Map<string, { score: number; path: string[] }>();
  for (const { name, kind } of cards.toSorted((a, b) => depth(b.name) - depth(a.name))) {
    let way = { score: kind === 'failure' ? -1 : 0, path: [name] };
    for (const link of links) {
      const rest = link.from === name && !link.folded && depth(link.to) > depth(name) && best.get(link.to);
      const score = rest ? rest.score + (link.kind === 'fallback' ? 1 : 2) : -Infinity;
      if (rest && score > way.score) way = { score, path: [name, ...rest.path] };
    }
    best.set(name, way);
  }
  return best.get(cards.find((card) => card.initial)?.name ?? '')?.path ?? [];
}

/** Slides each row of states or labels sideways, as a whole, until the main path runs straight down. */
export function straightenMainPath(
  diagram: Diagram,
  states: Map<string, LayoutItem>,
  labels: Map<string, LayoutItem>,
): void {
  const path = findMainPath(diagram, states);
  const onPath = ({ from, to }: Link) =>
    path.includes(from) && path.includes(to) && Math.abs(path.indexOf(from) - path.indexOf(to)) === 1;
  const anchors = new Set([
    ...path.map((name) => states.get(name)),
    ...diagram.links.filter(onPath).map((link) => labels.get(link.id)),
  ]);
  const points = [...states.values(), ...labels.values()];
  let shift = 0;
  for (const y of [...new Set(points.map((point) => point.y))].sort((a, b) => a - b)) {
    const row = points.filter((point) => point.y === y);
    const anchored = row.filter((point) => anchors.has(point)).sort((a, b) => a.x - b.x);
    if (anchored.length > 0) shift = anchored.reduce((sum, { x }) => sum + x, 0) / anchored.length;
    for (const point of row) point.x -= shift;
    // Labels between the same two states go side by side, so that each of their lines can run straight too.
    let left = -anchored.reduce((sum, { width }) => sum + width + GAP, -GAP) / 2;
    for (const point of anchored) {
      point.x = left + point.width / 2;
      left += point.width + GAP;
    }
  }
}
