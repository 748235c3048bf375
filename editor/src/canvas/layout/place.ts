import type { Diagram } from '../diagram.ts';
import { linksBy, type Link } from '../links.ts';
import { STATE_GAP, type Arrangement } from './arrange.ts';
import { around, centreOf, freePlace, GRID, snap, type Box, type Point } from './geometry.ts';
import { Lanes } from './lanes.ts';
import { plainLeg, Router } from './router.ts';
import { cardSize, labelSize, ROW } from './sizes.ts';

export interface Line {
  link: Link;
  label: Box;
  points: Point[];
}

/** States placed by hand stay where they are; the others make way for them. */
export function placeStates({ cards }: Diagram, arrangement: Arrangement): Map<string, Box> {
  const boxes = new Map<string, Box>();
  for (const card of cards) {
    if (card.position)
      boxes.set(card.name, { x: snap(card.position.x), y: snap(card.position.y), ...cardSize(card) });
  }
  const byHand = boxes.size > 0;
  for (const [name, box] of arrangement.states) {
    if (!boxes.has(name))
      boxes.set(name, byHand ? freePlace(box, [...boxes.values()], STATE_GAP - GRID) : box);
  }
  return boxes;
}

/** Halfway across the gap between two states, or beside a state that leads to itself. */
function labelBetween(link: Link, from: Box, to: Box): Box {
  const size = labelSize(link);
  if (link.from === link.to) {
    return around({ x: from.x + from.width + 3 * GRID + size.width / 2, y: from.y + 2 * GRID }, size);
  }
  const x = (Math.max(from.x, to.x) + Math.min(from.x + from.width, to.x + to.width)) / 2;
  const y = (Math.max(from.y, to.y) + Math.min(from.y + from.height, to.y + to.height)) / 2;
  return around({ x, y }, size);
}

const samePlace = (a: Box, b?: Box) => a.x === b?.x && a.y === b.y;
const span = (from: Box, to: Box) => Math.abs(centreOf(from).x - centreOf(to).x) + Math.abs(from.y - to.y);

/** Gives every link that is drawn a label that covers nothing, and a line through it. */
export function placeLines(links: Link[], states: Map<string, Box>, arrangement: Arrangement): Line[] {
  const router = new Router();
  const lanes = new Lanes([...states.values()]);
  const leaving = linksBy('from', links);
  for (const [name, box] of states) {
    router.block(box, 1);
    // A line beside the row of a folded link would seem to belong to it.
    router.shunFoot(box, leaving(name).filter((link) => link.folded).length * ROW);
  }

  const ends = links.flatMap((link) => {
    const [from, to] = [states.get(link.from), states.get(link.to)];
    if (link.folded || !from || !to) return [];
    const unmoved =
      samePlace(from, arrangement.states.get(link.from)) && samePlace(to, arrangement.states.get(link.to));
    const planned = unmoved && from !== to ? arrangement.labels.get(link.id) : undefined;
    return [{ link, from, to, planned }];
  });
  // Short links choose first: they have the fewest ways to go.
  ends.sort((a, b) => Number(!a.planned) - Number(!b.planned) || span(a.from, a.to) - span(b.from, b.to));
  const labelled = ends.map((end) => {
    const wanted = end.planned
      ? around(end.planned, labelSize(end.link))
      : labelBetween(end.link, end.from, end.to);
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
export function sketchLine(link: Link, from: Box, to: Box): Line {
  const label = labelBetween(link, from, to);
  return { link, label, points: [...plainLeg(label, from).reverse(), ...plainLeg(label, to).slice(1)] };
}
