import { buildDiagram } from '../../canvas/diagram.ts';
import { getAtPath } from '../../canvas/json.ts';
import { getArrangement } from '../../canvas/layout/arrangement-cache.ts';
import { placeStates } from '../../canvas/layout/place.ts';
import { moveStates, listStateNames } from './edits.ts';

/** Gives every state the place that it has now, so that the next change moves none. */
export function pinAllPositions(definition: unknown): unknown {
  const diagram = buildDiagram(definition);
  const loose = diagram.cards.filter((card) => !card.position);
  if (loose.length === 0) return definition;
  const boxes = placeStates(diagram, getArrangement(diagram));
  const names = new Set(loose.map(({ name }) => name));
  return moveStates(
    definition,
    [...boxes].filter(([name]) => names.has(name)),
  );
}

/** Once any state is placed by hand, pins the rest too: a new automatic layout would move them away from it. */
export const pinIfPlacedByHand = (definition: unknown): unknown =>
  listStateNames(definition).some((name) => getAtPath(definition, 'states', name, '_position'))
    ? pinAllPositions(definition)
    : definition;
