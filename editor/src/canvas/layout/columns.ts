import type { Link } from '../links.ts';

import {
  centreBox,
  getBounds,
  getCentre,
  GRID,
  snapToGrid,
  type Box,
  type Point,
  type Arrangement,
} from './geometry.ts';
import { measureLabel } from './sizes.ts';

/** No column is cut shorter than about this, so most workflows stay in one. */
const MIN_COLUMN_HEIGHT = 250 * GRID;
const GUTTER = 20 * GRID;
/** A column may be this much longer or shorter, so that it ends where fewer lines are cut. */
const HEIGHT_TOLERANCE = 0.15;
/** More lines than this from one column to the next are harder to follow than one long column. */
const MAX_LINES_BETWEEN_COLUMNS = 4;

/** The rows at which new columns begin. `spans` holds the rows of the two ends of each line. */
function findColumnBreaks(rows: number[], spans: number[][], height: number): number[] {
  const crossing = (row: number) =>
    spans.filter((ends) => Math.min(...ends) < row && row <= Math.max(...ends)).length;
  const cuts: number[] = [];
  for (let top = Math.min(...rows); Math.max(...rows) - top > height * (1 + 3 * HEIGHT_TOLERANCE);) {
    const miss = (row: number) => Math.abs(row - top - height) / height;
    const [cut] = rows
      .filter((row) => miss(row) <= HEIGHT_TOLERANCE && crossing(row) <= MAX_LINES_BETWEEN_COLUMNS)
      .sort((a, b) => crossing(a) - crossing(b) || miss(a) - miss(b));
    if (cut === undefined) break;
    cuts.push((top = cut));
  }
  return cuts;
}

/** Wraps a tall, thin arrangement into columns, so that a screen can show all of it. */
export function wrapIntoColumns({ states, labels }: Arrangement, links: Link[]): Arrangement {
  const rows = new Map([...states].map(([name, box]) => [name, getCentre(box).y]));
  const rowOf = (name: string) => rows.get(name) ?? 0;
  const labelled = links.flatMap((link) => {
    const centre = labels.get(link.id);
    return centre ? [{ link, box: centreBox(centre, measureLabel(link)) }] : [];
  });
  const whole = getBounds([...states.values(), ...labelled.map(({ box }) => box)]);
  const cuts = findColumnBreaks(
    [...rows.values()],
    links.map(({ from, to }) => [rowOf(from), rowOf(to)]),
    Math.max(MIN_COLUMN_HEIGHT, Math.sqrt(whole.height * (whole.width + GUTTER))),
  );
  if (cuts.length === 0) return { states, labels };

  const columnOf = (name: string) => cuts.filter((cut) => cut <= rowOf(name)).length;
  const next = { states: new Map<string, Box>(), labels: new Map<string, Point>() };
  let left = whole.x;
  for (let column = 0; column <= cuts.length; column++) {
    const own = [...states].filter(([name]) => columnOf(name) === column);
    const leaving = labelled.filter(({ link }) => columnOf(link.from) === column);
    const inner = leaving.filter(({ link }) => columnOf(link.to) === column);
    const { x, y, width } = getBounds([...own.map(([, box]) => box), ...inner.map(({ box }) => box)]);
    const [dx, dy] = [snapToGrid(left - x), snapToGrid(whole.y - y)];
    for (const [name, box] of own) next.states.set(name, { ...box, x: box.x + dx, y: box.y + dy });
    for (const { link, box } of leaving) {
      const way = Math.sign(columnOf(link.to) - column);
      // A line to another column is labelled in the gutter, near where it sets out.
      const centre = way
        ? { x: x + width / 2 + (way * (width + GUTTER)) / 2, y: rowOf(link.from) - way * 10 * GRID }
        : getCentre(box);
      next.labels.set(link.id, { x: centre.x + dx, y: centre.y + dy });
    }
    left += width + GUTTER;
  }
  return next;
}
