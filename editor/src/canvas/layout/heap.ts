/** Gives back the item with the lowest score first. */
export class Heap<T extends { score: number }> {
  #items: T[] = [];

  push(item: T): void {
    let at = this.#items.length;
    for (let parent = this.#items[(at - 1) >> 1]; parent && parent.score > item.score;) {
      this.#items[at] = parent;
      at = (at - 1) >> 1;
      parent = this.#items[(at - 1) >> 1];
    }
    this.#items[at] = item;
  }

  pop(): T | undefined {
    const [lowest] = this.#items;
    const last = this.#items.pop();
    if (!last || last === lowest) return lowest;
    let at = 0;
    for (;;) {
      const [left, right] = [this.#items[2 * at + 1], this.#items[2 * at + 2]];
      const child = left && right && right.score < left.score ? right : left;
      if (!child || child.score >= last.score) break;
      this.#items[at] = child;
      at = 2 * at + (child === left ? 1 : 2);
    }
    this.#items[at] = last;
    return lowest;
  }
}
