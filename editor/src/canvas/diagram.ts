import { isFailureState, type Definition } from '@statewright/engine/internal';
import { get, isObject, keysOf, textsOf } from './json.ts';
import type { Point } from './layout/geometry.ts';
import { linksBy, linksOf, type Link } from './links.ts';
import { limitsOf, marksOf, toolsOf, type Mark } from './marks.ts';

export interface Card {
  name: string;
  kind: 'state' | 'success' | 'failure';
  initial: boolean;
  summary: string;
  limits: string;
  marks: Mark[];
  folded: Link[];
  position?: Point;
}

export interface Diagram {
  cards: Card[];
  links: Link[];
}

/** A failure state that this many states lead to is named inside them instead of being joined by lines. */
const FOLD_FROM = 3;

function kindOfState(definition: unknown, name: string, incoming: Link[]): Card['kind'] {
  const state = get(definition, 'states', name);
  if (get(state, 'type') !== 'final') return 'state';
  // The engine trusts a definition's shape, so it is given only the parts that it reads, each checked.
  const outcome = get(state, 'outcome');
  const sound: Definition = {
    initial: name,
    states: {
      [name]: { type: 'final', outcome: outcome === 'success' || outcome === 'failure' ? outcome : null },
    },
    meta: { failure_states: textsOf(get(definition, 'meta', 'failure_states')) },
  };
  const events = incoming.length > 0 ? incoming.map((link) => link.event) : [undefined];
  return events.every((event) => isFailureState({ definition: sound }, name, event)) ? 'failure' : 'success';
}

function positionOf(state: unknown): Point | undefined {
  const position = get(state, '_position');
  if (!isObject(position)) return undefined;
  const { x, y } = position;
  return typeof x === 'number' && typeof y === 'number' ? { x, y } : undefined;
}

/** What to draw for a definition. Whatever has the wrong shape is left out, and nothing throws. */
export function diagramOf(definition: unknown): Diagram {
  const links = linksOf(definition);
  const [leaving, entering] = [linksBy('from', links), linksBy('to', links)];
  const cards = keysOf(get(definition, 'states')).map((name): Card => {
    const state = get(definition, 'states', name);
    const incoming = entering(name);
    const kind = kindOfState(definition, name, incoming);
    const sources = new Set(incoming.map((link) => link.from)).size;
    const folds = kind === 'failure' && sources >= FOLD_FROM;
    if (folds) for (const link of incoming) if (link.marks.length === 0) link.folded = 'failure';
    const joins = leaving(name).some((link) => link.kind === 'join');
    const ending = joins
      ? 'End of a branch'
      : kind === 'success'
        ? 'Success'
        : folds
          ? `Failure, from ${sources} states`
          : 'Failure';
    return {
      name,
      kind,
      initial: get(definition, 'initial') === name,
      summary: kind === 'state' ? toolsOf(state) : ending,
      limits: kind === 'state' ? limitsOf(state) : '',
      marks: marksOf(definition, name),
      folded: [],
      position: positionOf(state),
    };
  });
  for (const card of cards) card.folded = leaving(card.name).filter((link) => link.folded);
  return { cards, links };
}
