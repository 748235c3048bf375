export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
export type Box = Point & Size;

/** The boxes of states, by name, and the centres of labels, by link id, when nothing has been placed by hand. */
export interface Arrangement {
  states: Map<string, Box>;
  labels: Map<string, Point>;
}

/** States, labels and lines all lie on a grid with cells of this many pixels. */
export const GRID = 10;

export const snapToGrid = (value: number): number => Math.round(value / GRID) * GRID || 0;

export const getCentre = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** The box of this size whose centre is the grid point nearest to `centre`. */
export const centreBox = (centre: Point, { width, height }: Size): Box => ({
  x: snapToGrid(centre.x) - width / 2,
  y: snapToGrid(centre.y) - height / 2,
  width,
  height,
});

export const boxesOverlap = (a: Box, b: Box, gap = 0): boolean =>
  a.x < b.x + b.width + gap &&
  b.x < a.x + a.width + gap &&
  a.y < b.y + b.height + gap &&
  b.y < a.y + a.height + gap;

export function getBounds(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** The place nearest to `box` that keeps `gap` from every obstacle, looked for in widening rings. */
export function findFreePlace(box: Box, obstacles: Box[], gap: number): Box {
  if (!obstacles.some((obstacle) => boxesOverlap(box, obstacle, gap))) return box;
  for (let radius = 2 * GRID; ; radius += Math.max(2 * GRID, radius / 8)) {
    const near = obstacles.filter((obstacle) => boxesOverlap(box, obstacle, radius + gap + GRID));
    for (let spoke = 0; spoke < 16; spoke++) {
      const angle = (spoke * Math.PI) / 8;
      const place = {
        ...box,
        x: box.x + snapToGrid(radius * Math.cos(angle)),
        y: box.y + snapToGrid(radius * Math.sin(angle)),
      };
      if (!near.some((obstacle) => boxesOverlap(place, obstacle, gap))) return place;
    }
  }
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function moveToward(from: Point, to: Point, length: number): Point {
  const share = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** SVG path data for a line through these points, with rounded corners. */
export function formatLinePath(points: Point[]): string {
  return points
    .map((point, at) => {
      const [before, after] = [points[at - 1], points[at + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
      const radius = Math.min(GRID, distance(before, point) / 2, distance(point, after) / 2);
      const [enter, leave] = [moveToward(point, before, radius), moveToward(point, after, radius)];
      return `L${enter.x} ${enter.y}Q${point.x} ${point.y} ${leave.x} ${leave.y}`;
    })
    .join('');
}

/** SVG path data for the arrowhead at the line's end. */
export function formatArrowPath(points: Point[]): string {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return '';
  const base = moveToward(tip, before, 8);
  const [dx, dy] = [(tip.y - base.y) / 2, (base.x - tip.x) / 2];
  return `M${tip.x} ${tip.y}L${base.x + dx} ${base.y + dy}L${base.x - dx} ${base.y - dy}Z`;
}
