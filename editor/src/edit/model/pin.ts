import { diagramOf } from '../../canvas/diagram.ts';
import { get } from '../../canvas/json.ts';
import { arrange } from '../../canvas/layout/arrange.ts';
import { placeStates } from '../../canvas/layout/place.ts';
import { moveState, stateNames } from './edits.ts';

/** Gives every state the place that it has now, so that the next change moves none. */
export function pinAll(definition: unknown): unknown {
  const diagram = diagramOf(definition);
  const loose = diagram.cards.filter((card) => !card.position);
  if (loose.length === 0) return definition;
  const boxes = placeStates(diagram, arrange(diagram));
  return loose.reduce(
    (next, { name }) => moveState(next, name, boxes.get(name) ?? { x: 0, y: 0 }),
    definition,
  );
}

/** A new layout would strand the states that were placed by hand, so then the others stay too. */
export const steadied = (definition: unknown): unknown =>
  stateNames(definition).some((name) => get(definition, 'states', name, '_position'))
    ? pinAll(definition)
    : definition;
