import { freePlace, GRID, overlaps, snap, type Box, type Point } from './layout/geometry.ts';
import { sketchLine, type Line } from './layout/place.ts';
import { CARD_WIDTH } from './layout/sizes.ts';
import type { StateNode } from './nodes.ts';
import type { Picture } from './picture.svelte.ts';

/** Where states go, by name. */
export type Places = [string, Point][];

export interface Editing {
  onadd: (at: Point) => void;
  onmove: (places: Places) => void;
  /** `to` is a point where the line was let go over no state. */
  onconnect: (from: string, to: string | Point) => void;
  /** These states are now selected together. */
  ongroup: (states: string[]) => void;
}

interface Lens {
  pointAt: (client: Point) => Point;
  /** Stops fitting the graph to the view, which would move it under the person's hand. */
  hold: () => void;
}

interface Scene {
  picture: Picture;
  editing: () => Editing | undefined;
  lens: () => Lens | undefined;
  /** The states that are selected, one or several. */
  chosen: () => readonly string[];
}

const ARROWS = new Map([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
]);

/** In pixels. A shorter line is a slip of the hand. */
const SHORTEST_LINE = 24;

const pointerOf = (event: MouseEvent | TouchEvent) =>
  'changedTouches' in event ? event.changedTouches[0] : event;

const stateAt = (element: Element | null) =>
  element?.closest('.svelte-flow__node')?.querySelector<HTMLElement>('[data-state]')?.dataset.state;

const placesOf = (nodes: StateNode[]): Places =>
  nodes.map(({ data, position }) => [data.card.name, { x: snap(position.x), y: snap(position.y) }]);

/** Turns what the pointer and the keys do on the canvas into edits. */
export class Gestures {
  /** The state from which a line is being drawn. */
  connecting = $state<string>();
  #lineStart: MouseEvent | Touch | undefined;
  #dragged = $state.raw<Places>([]);
  readonly #scene: Scene;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** The picture's lines, with those of the dragged states following them. */
  get lines(): Line[] {
    const { lines, boxes } = this.#scene.picture;
    const placeOf = (state: string) => this.#dragged.find(([name]) => name === state)?.[1];
    return lines.map((line) => {
      const { link } = line;
      const [from, to] = [boxes.get(link.from), boxes.get(link.to)];
      const [start, end] = [placeOf(link.from), placeOf(link.to)];
      return from && to && (start || end) ? sketchLine(link, { ...from, ...start }, { ...to, ...end }) : line;
    });
  }

  drag(nodes: StateNode[]): void {
    this.#scene.lens()?.hold();
    this.#dragged = placesOf(nodes);
  }

  drop(nodes: StateNode[]): void {
    this.#dragged = [];
    this.#scene.editing()?.onmove(placesOf(nodes));
  }

  /** An arrow key moves the focused state, or all the selected ones unless it is outside them. */
  nudge(event: KeyboardEvent): void {
    const { picture, editing, lens, chosen } = this.#scene;
    const [x, y] = ARROWS.get(event.key) ?? [];
    if (!editing() || x === undefined || y === undefined) return;
    const focused = stateAt(document.activeElement);
    const states = focused === undefined || chosen().includes(focused) ? chosen() : [focused];
    const step = event.shiftKey ? 5 * GRID : GRID;
    const places: Places = [...picture.boxes]
      .filter(([name]) => states.includes(name))
      .map(([name, box]) => [name, { x: box.x + x * step, y: box.y + y * step }]);
    if (places.length === 0) return;
    event.preventDefault();
    lens()?.hold();
    editing()?.onmove(places);
  }

  startLine(from: string | undefined, event: MouseEvent | TouchEvent): void {
    this.connecting = from;
    this.#lineStart = pointerOf(event);
  }

  endLine(event: MouseEvent | TouchEvent): void {
    const [from, start, pointer] = [this.connecting, this.#lineStart, pointerOf(event)];
    this.connecting = undefined;
    if (!start || !pointer || from === undefined) return;
    if (Math.hypot(pointer.clientX - start.clientX, pointer.clientY - start.clientY) < SHORTEST_LINE) return;
    const under = document.elementFromPoint(pointer.clientX, pointer.clientY);
    const to =
      stateAt(under) ?? (under?.closest('.svelte-flow__pane') ? this.#placeUnder(pointer) : undefined);
    if (to !== undefined) this.#scene.editing()?.onconnect(from, to);
  }

  add(event: MouseEvent): void {
    if (event.target instanceof Element && event.target.matches('.svelte-flow__pane'))
      this.#scene.editing()?.onadd(this.#placeUnder(event));
  }

  /** Adds the state to the selected ones, or takes it out. */
  toggle(state: string): void {
    const chosen = this.#scene.chosen();
    const others = chosen.filter((name) => name !== state);
    this.#scene.editing()?.ongroup(others.length < chosen.length ? others : [...others, state]);
  }

  enclose(area: Box): void {
    const touched = [...this.#scene.picture.boxes].filter(([, box]) => overlaps(box, area));
    this.#scene.editing()?.ongroup(touched.map(([name]) => name));
  }

  /** Where a new state goes so that it lies under the pointer, or beside a state that it would cover. */
  #placeUnder({ clientX, clientY }: MouseEvent | Touch): Point {
    const lens = this.#scene.lens();
    const client = { x: clientX, y: clientY };
    const { x, y } = lens?.pointAt(client) ?? client;
    lens?.hold();
    const wanted = {
      x: snap(x - CARD_WIDTH / 2),
      y: snap(y - 2 * GRID),
      width: CARD_WIDTH,
      height: 6 * GRID,
    };
    return freePlace(wanted, [...this.#scene.picture.boxes.values()], 2 * GRID);
  }
}
