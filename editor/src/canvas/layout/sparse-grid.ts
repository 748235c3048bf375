const TILE_BITS = 5;
const TILE_MASK = 2 ** TILE_BITS - 1;

const getIndexInTile = (x: number, y: number) => ((y & TILE_MASK) << TILE_BITS) | (x & TILE_MASK);

/** An unbounded grid, kept in square tiles. Neighbouring cells are several times quicker to reach than in a `Map`. */
export class SparseGrid<T> {
  readonly #tiles = new Map<number, (T | undefined)[]>();
  #lastKey = NaN;
  #lastTile: (T | undefined)[] = [];

  get(x: number, y: number): T | undefined {
    return this.#getTile(x, y)[getIndexInTile(x, y)];
  }

  set(x: number, y: number, value: T): void {
    this.#getTile(x, y)[getIndexInTile(x, y)] = value;
  }

  #getTile(x: number, y: number): (T | undefined)[] {
    const key = (y >> TILE_BITS) * 2 ** 14 + (x >> TILE_BITS);
    if (key !== this.#lastKey) {
      this.#lastKey = key;
      this.#lastTile = this.#tiles.get(key) ?? new Array<T | undefined>(4 ** TILE_BITS);
      this.#tiles.set(key, this.#lastTile);
    }
    return this.#lastTile;
  }
}
