import { diagramOf, type Diagram } from './diagram.ts';
import { arrange, outlineOf } from './layout/arrange.ts';
import { boundsOf, type Box } from './layout/geometry.ts';
import { placeLines, placeStates, type Line } from './layout/place.ts';
import { reuser } from './reuser.ts';
import { steady } from './steady.svelte.ts';

/** A definition laid out. */
export interface Picture {
  readonly diagram: Diagram;
  /** By the name of the state. */
  readonly boxes: Map<string, Box>;
  readonly lines: Line[];
  readonly bounds: Box | undefined;
}

/** Each stage is redone only when the text of what it reads has changed, so typing in a field lays out nothing. */
export function pictureOf(definition: () => unknown): Picture {
  const fresh = $derived(diagramOf(definition()));
  const content = steady(() => fresh);
  const outline = steady(() => fresh, outlineOf);
  const geometry = steady(
    () => fresh,
    (next) => outlineOf(next) + JSON.stringify([next.links, next.cards.map((card) => card.position)]),
  );
  const reuse = reuser<Line>((line) => line.link.id);

  const arrangement = $derived(arrange(outline.current));
  const boxes = $derived(placeStates(geometry.current, arrangement));
  const lines = $derived(reuse(placeLines(geometry.current.links, boxes, arrangement)));
  const bounds = $derived(
    boxes.size > 0 ? boundsOf([...boxes.values(), ...lines.map((line) => line.label)]) : undefined,
  );

  return {
    get diagram() {
      return content.current;
    },
    get boxes() {
      return boxes;
    },
    get lines() {
      return lines;
    },
    get bounds() {
      return bounds;
    },
  };
}
