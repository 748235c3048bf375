import { findFreePlace, GRID, boxesOverlap, snapToGrid, type Box, type Point } from './layout/geometry.ts';
import { sketchLine, type RoutedLine } from './layout/place.ts';
import { CARD_WIDTH } from './layout/sizes.ts';
import type { StateNode } from './nodes.ts';
import type { DiagramLayout } from './diagram-layout.svelte.ts';

/** Where states go, by name. */
export type StatePositions = [string, Point][];

export interface EditHandlers {
  onadd: (at: Point) => void;
  onmove: (places: StatePositions) => void;
  /** `to` is a point where the line was let go over no state. */
  onconnect: (from: string, to: string | Point) => void;
  /** These states are now selected together. */
  ongroup: (states: string[]) => void;
}

interface CameraControls {
  toCanvasPoint: (client: Point) => Point;
  /** Stops fitting the graph to the view, which would move it during a drag. */
  stopAutoFit: () => void;
}

interface GestureContext {
  picture: DiagramLayout;
  editing: () => EditHandlers | undefined;
  camera: () => CameraControls | undefined;
  /** The states that are selected, one or several. */
  selectedStates: () => readonly string[];
}

const ARROWS = new Map([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
]);

/** In pixels. A shorter drag is taken for an accident. */
const MIN_LINE_LENGTH = 24;

const getPointer = (event: MouseEvent | TouchEvent) =>
  'changedTouches' in event ? event.changedTouches[0] : event;

const findEnclosingState = (element: Element | null) =>
  element?.closest('.svelte-flow__node')?.querySelector<HTMLElement>('[data-state]')?.dataset.state;

const getSnappedPositions = (nodes: StateNode[]): StatePositions =>
  nodes.map(({ data, position }) => [
    data.card.name,
    { x: snapToGrid(position.x), y: snapToGrid(position.y) },
  ]);

/** Turns what the pointer and the keys do on the canvas into edits. */
export class Gestures {
  /** The state from which a line is being drawn. */
  connecting = $state<string>();
  #lineStart: MouseEvent | Touch | undefined;
  #dragged = $state.raw<StatePositions>([]);
  readonly #context: GestureContext;

  constructor(scene: GestureContext) {
    this.#context = scene;
  }

  /** The picture's lines, with those of the dragged states following them. */
  get lines(): RoutedLine[] {
    const { lines, boxes } = this.#context.picture;
    const placeOf = (state: string) => this.#dragged.find(([name]) => name === state)?.[1];
    return lines.map((line) => {
      const { link } = line;
      const [from, to] = [boxes.get(link.from), boxes.get(link.to)];
      const [start, end] = [placeOf(link.from), placeOf(link.to)];
      return from && to && (start || end) ? sketchLine(link, { ...from, ...start }, { ...to, ...end }) : line;
    });
  }

  drag(nodes: StateNode[]): void {
    this.#context.camera()?.stopAutoFit();
    this.#dragged = getSnappedPositions(nodes);
  }

  drop(nodes: StateNode[]): void {
    this.#dragged = [];
    this.#context.editing()?.onmove(getSnappedPositions(nodes));
  }

  /** An arrow key moves the focused state, or all the selected ones unless it is outside them. */
  moveWithArrowKey(event: KeyboardEvent): void {
    const { picture, editing, camera: lens, selectedStates: chosen } = this.#context;
    const [x, y] = ARROWS.get(event.key) ?? [];
    if (!editing() || x === undefined || y === undefined) return;
    const focused = findEnclosingState(document.activeElement);
    const states = focused === undefined || chosen().includes(focused) ? chosen() : [focused];
    const step = event.shiftKey ? 5 * GRID : GRID;
    const places: StatePositions = [...picture.boxes]
      .filter(([name]) => states.includes(name))
      .map(([name, box]) => [name, { x: box.x + x * step, y: box.y + y * step }]);
    if (places.length === 0) return;
    event.preventDefault();
    lens()?.stopAutoFit();
    editing()?.onmove(places);
  }

  startLine(from: string | undefined, event: MouseEvent | TouchEvent): void {
    this.connecting = from;
    this.#lineStart = getPointer(event);
  }

  endLine(event: MouseEvent | TouchEvent): void {
    const [from, start, pointer] = [this.connecting, this.#lineStart, getPointer(event)];
    this.connecting = undefined;
    if (!start || !pointer || from === undefined) return;
    if (Math.hypot(pointer.clientX - start.clientX, pointer.clientY - start.clientY) < MIN_LINE_LENGTH)
      return;
    const under = document.elementFromPoint(pointer.clientX, pointer.clientY);
    const to =
      findEnclosingState(under) ??
      (under?.closest('.svelte-flow__pane') ? this.#placeUnder(pointer) : undefined);
    if (to !== undefined) this.#context.editing()?.onconnect(from, to);
  }

  addStateAtPointer(event: MouseEvent): void {
    if (event.target instanceof Element && event.target.matches('.svelte-flow__pane'))
      this.#context.editing()?.onadd(this.#placeUnder(event));
  }

  /** Adds the state to the selected ones, or takes it out. */
  toggle(state: string): void {
    const chosen = this.#context.selectedStates();
    const others = chosen.filter((name) => name !== state);
    this.#context.editing()?.ongroup(others.length < chosen.length ? others : [...others, state]);
  }

  selectArea(area: Box): void {
    const touched = [...this.#context.picture.boxes].filter(([, box]) => boxesOverlap(box, area));
    this.#context.editing()?.ongroup(touched.map(([name]) => name));
  }

  /** Where a new state goes so that it lies under the pointer, or beside a state that it would cover. */
  #placeUnder({ clientX, clientY }: MouseEvent | Touch): Point {
    const lens = this.#context.camera();
    const client = { x: clientX, y: clientY };
    const { x, y } = lens?.toCanvasPoint(client) ?? client;
    lens?.stopAutoFit();
    const wanted = {
      x: snapToGrid(x - CARD_WIDTH / 2),
      y: snapToGrid(y - 2 * GRID),
      width: CARD_WIDTH,
      height: 6 * GRID,
    };
    return findFreePlace(wanted, [...this.#context.picture.boxes.values()], 2 * GRID);
  }
}
