import FlatQueue from 'flatqueue';
import { getCentre, GRID, type Box, type Point } from './geometry.ts';
import { SparseGrid } from './sparse-grid.ts';

/** What a step costs beyond its length, in grid cells. */
const COST = { bend: 9, sideways: 4, crossing: 5, sharing: 12, wall: 60 };
/** Weighted A*: overestimating the remaining distance makes the search much faster and the line slightly longer. */
const HEURISTIC_WEIGHT = { near: 1.15, far: 2 };
const NEAR = 50;
/** Steps tried for one line, and for all lines together. Past either limit, a line ignores obstacles. */
const MAX_STEPS = { line: 12_000, all: 250_000 };
/** Cells that a line keeps from a state's corners. */
const CORNER = 2;

const HEADINGS = [
  { heading: 0, dx: 0, dy: 1 },
  { heading: 1, dx: 0, dy: -1 },
  { heading: 2, dx: 1, dy: 0 },
  { heading: 3, dx: -1, dy: 0 },
];
const [VERTICAL, HORIZONTAL] = [1, 2];
const getAxis = (heading: number) => (heading < 2 ? VERTICAL : HORIZONTAL);

interface SearchNode extends Point {
  heading: number;
  cost: number;
  before?: SearchNode;
}

const getCellKey = (x: number, y: number) => y * 2 ** 14 + x;
const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

const toGridCells = (box: Box, margin: number) => ({
  left: Math.round(box.x / GRID) - margin,
  top: Math.round(box.y / GRID) - margin,
  right: Math.round((box.x + box.width) / GRID) + margin,
  bottom: Math.round((box.y + box.height) / GRID) + margin,
});

/** Finds right-angled lines with A* on the grid. They go round states and labels, and avoid the lines found before. */
export class LineRouter {
  #walls = new SparseGrid<Box>();
  /** The axes along which lines already run through each cell. */
  #lines = new SparseGrid<number>();
  #stepsLeft = MAX_STEPS.all;

  /** Keeps lines `margin` cells away from the box. */
  block(box: Box, margin: number): void {
    const { left, top, right, bottom } = toGridCells(box, margin);
    for (let row = 0; row <= bottom - top; row++) {
      for (let column = 0; column <= right - left; column++) this.#walls.set(left + column, top + row, box);
    }
  }

  /** Makes it costly for a line to meet the bottom `height` pixels of a state, where its folded links are listed. */
  avoidFoldedRows(state: Box, height: number): void {
    const { left, right, bottom } = toGridCells(state, 1);
    for (let row = 1; row <= height / GRID + 1; row++) {
      for (const x of [left, right]) this.#lines.set(x, bottom - row, HORIZONTAL);
    }
  }

  /** The corners of a line from one state, through the middle of its label, to another. */
  route(from: Box, label: Box, to: Box): Point[] {
    return [...this.#leg(label, from).reverse(), ...this.#leg(label, to).slice(1)];
  }

  #leg(label: Box, state: Box): Point[] {
    const end = this.#search(label, state);
    if (!end) return routeDirectly(label, state);
    const corners: Point[] = [];
    let heading: number | undefined;
    for (let step: SearchNode | undefined = end; step; step = step.before) {
      const axes = getAxis(step.heading) | getAxis(heading ?? step.heading);
      this.#lines.set(step.x, step.y, (this.#lines.get(step.x, step.y) ?? 0) | axes);
      if (step.heading !== heading || !step.before) corners.unshift({ x: step.x * GRID, y: step.y * GRID });
      heading = step.heading;
    }
    return corners;
  }

  #search(label: Box, state: Box): SearchNode | undefined {
    const { left, top, right, bottom } = toGridCells(state, 0);
    const open = new FlatQueue<SearchNode>();
    const best = new Map<number, number>();
    const centre = getCentre(label);
    const start = { x: Math.round(centre.x / GRID), y: Math.round(centre.y / GRID) };
    const away =
      Math.abs(clamp(start.x, left, right) - start.x) + Math.abs(clamp(start.y, top, bottom) - start.y);
    const weight = away > NEAR ? HEURISTIC_WEIGHT.far : HEURISTIC_WEIGHT.near;
    for (const heading of HEADINGS.keys())
      open.push({ ...start, heading, cost: getAxis(heading) === VERTICAL ? 0 : COST.sideways }, 0);

    for (let tried = 0; tried < MAX_STEPS.line && this.#stepsLeft-- > 0; tried++) {
      const step = open.pop();
      if (!step || (step.x >= left && step.x <= right && step.y >= top && step.y <= bottom)) return step;
      const mayTurn = !this.#walls.get(step.x, step.y);
      for (const { heading, dx, dy } of HEADINGS) {
        const turns = heading !== step.heading;
        if (turns && (!mayTurn || getAxis(heading) === getAxis(step.heading))) continue;
        const x = step.x + dx;
        const y = step.y + dy;
        const key = getCellKey(x, y);
        const wall = this.#walls.get(x, y);
        const facesSide = dx
          ? y >= top + CORNER && y <= bottom - CORNER
          : x >= left + CORNER && x <= right - CORNER;
        const lines = this.#lines.get(x, y) ?? 0;
        let cost = step.cost + 1 + (turns ? COST.bend : 0);
        if (wall && wall !== label && !(wall === state && facesSide)) cost += COST.wall;
        if (lines) cost += lines & getAxis(heading) ? COST.sharing : COST.crossing;
        if (cost >= (best.get(key * 4 + heading) ?? Infinity)) continue;
        best.set(key * 4 + heading, cost);
        const across = clamp(x, left, right) - x;
        const down = clamp(y, top, bottom) - y;
        const mustBend = !facesSide || across * dx < 0 || down * dy < 0;
        const score = cost + weight * (Math.abs(across) + Math.abs(down)) + (mustBend ? COST.bend : 0);
        open.push({ x, y, heading, cost, before: step }, score);
      }
    }
    return undefined;
  }
}

/** From the middle of a label to the nearest side of a state, with one corner at most, whatever lies between. */
export function routeDirectly(label: Box, state: Box): Point[] {
  const start = getCentre(label);
  const x = clamp(start.x, state.x, state.x + state.width);
  const y = clamp(start.y, state.y, state.y + state.height);
  if (x === start.x || y === start.y) return [start, { x, y }];
  const middle = getCentre(state).y;
  return [start, { x: start.x, y: middle }, { x, y: middle }];
}
