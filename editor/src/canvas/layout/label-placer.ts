import { getCentre, findFreePlace, GRID, boxesOverlap, type Box } from './geometry.ts';

/** How far a label is slid sideways in search of a lane. */
const MAX_SLIDE = 60 * GRID;

/** A line at `x` meets the state squarely from above or below, or has room to turn into its side. */
function meetsCleanly(x: number, state: Box): boolean {
  const inside = Math.min(x - state.x, state.x + state.width - x);
  return inside >= 2 * GRID || inside <= -3 * GRID;
}

/** Places labels one by one. Each reserves a free vertical strip (a lane), so that its line can run straight. */
export class LabelPlacer {
  readonly #boxes: Box[];
  readonly #lanes: Box[] = [];

  constructor(states: Box[]) {
    this.#boxes = [...states];
  }

  place(wanted: Box, from: Box, to: Box): Box {
    const label = this.#onLane(wanted, from, to) ?? findFreePlace(wanted, this.#boxes, 2 * GRID);
    this.#boxes.push(label);
    return label;
  }

  #onLane(wanted: Box, from: Box, to: Box): Box | undefined {
    const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
    const y = upper.y + upper.height;
    const height = lower.y - y;
    if (height < wanted.height + 3 * GRID) return undefined;
    const reach = { x: wanted.x - MAX_SLIDE, y, width: wanted.width + 2 * MAX_SLIDE, height };
    const near = [
      from,
      to,
      ...this.#boxes.concat(this.#lanes).filter((box) => boxesOverlap(box, reach, 2 * GRID)),
    ];
    for (let slide = 0; slide <= MAX_SLIDE; slide = slide > 0 ? -slide : GRID - slide) {
      const label = { ...wanted, x: wanted.x + slide };
      const lane = { x: getCentre(label).x - 1.5 * GRID, y, width: 3 * GRID, height };
      const clean = meetsCleanly(getCentre(label).x, from) && meetsCleanly(getCentre(label).x, to);
      if (!clean || near.some((box) => boxesOverlap(lane, box))) continue;
      if (near.some((box) => boxesOverlap(label, box, GRID))) continue;
      this.#lanes.push({ ...lane, x: lane.x + GRID, width: GRID });
      return label;
    }
    return undefined;
  }
}
