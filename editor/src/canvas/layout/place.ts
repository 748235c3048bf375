import type { Diagram } from '../diagram.ts';
import { indexLinks, type Link } from '../links.ts';
import { STATE_GAP } from './arrange.ts';
import {
  centreBox,
  getCentre,
  findFreePlace,
  GRID,
  snapToGrid,
  type Box,
  type Point,
  type Arrangement,
} from './geometry.ts';
import { LabelPlacer } from './label-placer.ts';
import { routeDirectly, LineRouter } from './router.ts';
import { measureCard, measureLabel, ROW_HEIGHT } from './sizes.ts';

export interface RoutedLine {
  link: Link;
  label: Box;
  points: Point[];
}

/** States that were placed by hand keep their position. The others move to the nearest free place. */
export function placeStates({ cards }: Diagram, arrangement: Arrangement): Map<string, Box> {
  const boxes = new Map<string, Box>();
  for (const card of cards) {
    if (card.position)
      boxes.set(card.name, {
        x: snapToGrid(card.position.x),
        y: snapToGrid(card.position.y),
        ...measureCard(card),
      });
  }
  const byHand = boxes.size > 0;
  for (const [name, box] of arrangement.states) {
    if (!boxes.has(name))
      boxes.set(name, byHand ? findFreePlace(box, [...boxes.values()], STATE_GAP - GRID) : box);
  }
  return boxes;
}

/** Halfway across the gap between two states, or beside a state that leads to itself. */
function placeLabelBetween(link: Link, from: Box, to: Box): Box {
  const size = measureLabel(link);
  if (link.from === link.to) {
    return centreBox({ x: from.x + from.width + 3 * GRID + size.width / 2, y: from.y + 2 * GRID }, size);
  }
  const x = (Math.max(from.x, to.x) + Math.min(from.x + from.width, to.x + to.width)) / 2;
  const y = (Math.max(from.y, to.y) + Math.min(from.y + from.height, to.y + to.height)) / 2;
  return centreBox({ x, y }, size);
}

const isSamePlace = (a: Box, b?: Box) => a.x === b?.x && a.y === b.y;
const measureSpan = (from: Box, to: Box) =>
  Math.abs(getCentre(from).x - getCentre(to).x) + Math.abs(from.y - to.y);

/** Gives every link that is drawn a label that covers nothing, and a line through it. */
export function placeLines(links: Link[], states: Map<string, Box>, arrangement: Arrangement): RoutedLine[] {
  const router = new LineRouter();
  const lanes = new LabelPlacer([...states.values()]);
  const leaving = indexLinks('from', links);
  for (const [name, box] of states) {
    router.block(box, 1);
    // A line beside the row of a folded link would seem to belong to it.
    router.avoidFoldedRows(box, leaving(name).filter((link) => link.folded).length * ROW_HEIGHT);
  }

  const ends = links.flatMap((link) => {
    const [from, to] = [states.get(link.from), states.get(link.to)];
    if (link.folded || !from || !to) return [];
    const unmoved =
      isSamePlace(from, arrangement.states.get(link.from)) &&
      isSamePlace(to, arrangement.states.get(link.to));
    const planned = unmoved && from !== to ? arrangement.labels.get(link.id) : undefined;
    return [{ link, from, to, planned }];
  });
  // Short links are placed first, because they have the fewest possible routes.
  ends.sort(
    (a, b) =>
      Number(!a.planned) - Number(!b.planned) || measureSpan(a.from, a.to) - measureSpan(b.from, b.to),
  );
  const labelled = ends.map((end) => {
    const wanted = end.planned
      ? centreBox(end.planned, measureLabel(end.link))
      : placeLabelBetween(end.link, end.from, end.to);
    const label = lanes.place(wanted, end.from, end.to);
    router.block(label, 0);
    return { ...end, label };
  });
  const lines = new Map(
    labelled.map(({ link, from, to, label }) => [
      link,
      { link, label, points: router.route(from, label, to) },
    ]),
  );
  // The definition's order is also the order in which the keyboard reaches them.
  return links.flatMap((link) => lines.get(link) ?? []);
}

/** A quick line that avoids nothing, for a state that is being dragged. */
export function sketchLine(link: Link, from: Box, to: Box): RoutedLine {
  const label = placeLabelBetween(link, from, to);
  return {
    link,
    label,
    points: [...routeDirectly(label, from).reverse(), ...routeDirectly(label, to).slice(1)],
  };
}
