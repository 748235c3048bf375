import { centreOf, freePlace, GRID, overlaps, type Box } from './geometry.ts';

/** How far a label is slid sideways in search of a lane. */
const REACH = 60 * GRID;

/** A line at `x` meets the state squarely from above or below, or has room to turn into its side. */
function meetsCleanly(x: number, state: Box): boolean {
  const inside = Math.min(x - state.x, state.x + state.width - x);
  return inside >= 2 * GRID || inside <= -3 * GRID;
}

/** Places labels one by one, each on an upright lane that its line can follow without weaving. */
export class Lanes {
  readonly #boxes: Box[];
  readonly #lanes: Box[] = [];

  constructor(states: Box[]) {
    this.#boxes = [...states];
  }

  place(wanted: Box, from: Box, to: Box): Box {
    const label = this.#onLane(wanted, from, to) ?? freePlace(wanted, this.#boxes, 2 * GRID);
    this.#boxes.push(label);
    return label;
  }

  #onLane(wanted: Box, from: Box, to: Box): Box | undefined {
    const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
    const y = upper.y + upper.height;
    const height = lower.y - y;
    if (height < wanted.height + 3 * GRID) return undefined;
    const reach = { x: wanted.x - REACH, y, width: wanted.width + 2 * REACH, height };
    const near = [
      from,
      to,
      ...this.#boxes.concat(this.#lanes).filter((box) => overlaps(box, reach, 2 * GRID)),
    ];
    for (let slide = 0; slide <= REACH; slide = slide > 0 ? -slide : GRID - slide) {
      const label = { ...wanted, x: wanted.x + slide };
      const lane = { x: centreOf(label).x - 1.5 * GRID, y, width: 3 * GRID, height };
      const clean = meetsCleanly(centreOf(label).x, from) && meetsCleanly(centreOf(label).x, to);
      if (!clean || near.some((box) => overlaps(lane, box))) continue;
      if (near.some((box) => overlaps(label, box, GRID))) continue;
      this.#lanes.push({ ...lane, x: lane.x + GRID, width: GRID });
      return label;
    }
    return undefined;
  }
}
