import { buildDiagram, type Diagram } from './diagram.ts';
import { listLayoutParts } from './layout/arrange.ts';
import { getArrangement } from './layout/arrangement-cache.ts';
import { getBounds, type Box } from './layout/geometry.ts';
import { placeLines, placeStates, type RoutedLine } from './layout/place.ts';
import { createItemReuser } from './item-reuser.ts';
import { deriveByKey } from './derive-by-key.svelte.ts';

/** A definition laid out. */
export interface DiagramLayout {
  readonly diagram: Diagram;
  /** By the name of the state. */
  readonly boxes: Map<string, Box>;
  readonly lines: RoutedLine[];
  readonly bounds: Box | undefined;
}

/** Each stage is redone only when the text of what it reads has changed, so typing in a field lays out nothing. */
export function createDiagramLayout(definition: () => unknown): DiagramLayout {
  const fresh = $derived(buildDiagram(definition()));
  const content = deriveByKey(() => fresh);
  const layoutKey = $derived(listLayoutParts(fresh).join());
  const outline = deriveByKey(
    () => fresh,
    () => layoutKey,
  );
  const geometry = deriveByKey(
    () => fresh,
    (next) => layoutKey + JSON.stringify([next.links, next.cards.map((card) => card.position)]),
  );
  const reuse = createItemReuser<RoutedLine>();

  const arrangement = $derived(getArrangement(outline.current));
  const boxes = $derived(placeStates(geometry.current, arrangement));
  const lines = $derived(reuse(placeLines(geometry.current.links, boxes, arrangement)));
  const bounds = $derived(
    boxes.size > 0 ? getBounds([...boxes.values(), ...lines.map((line) => line.label)]) : undefined,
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
