import { isFailureState, type Definition } from '@statewright/engine/internal';
import { getAtPath, isObject, listKeys, listStrings } from './json.ts';
import type { Point } from './layout/geometry.ts';
import { indexLinks, buildLinks, type Link } from './links.ts';
import { describeLimits, buildStateMarks, describeTools, type Mark } from './marks.ts';

/** What the box of one state shows. */
export interface StateView {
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
  cards: StateView[];
  links: Link[];
}

/** A failure state that this many states lead to is named inside them instead of being joined by lines. */
const MIN_SOURCES_TO_FOLD = 3;

function classifyState(definition: unknown, name: string, incoming: Link[]): StateView['kind'] {
  const state = getAtPath(definition, 'states', name);
  if (getAtPath(state, 'type') !== 'final') return 'state';
  // The engine trusts a definition's shape, so it is given only the parts that it reads, each checked.
  const outcome = getAtPath(state, 'outcome');
  const sound: Definition = {
    initial: name,
    states: {
      [name]: { type: 'final', outcome: outcome === 'success' || outcome === 'failure' ? outcome : null },
    },
    meta: { failure_states: listStrings(getAtPath(definition, 'meta', 'failure_states')) },
  };
  const events = incoming.length > 0 ? incoming.map((link) => link.event) : [undefined];
  return events.every((event) => isFailureState({ definition: sound }, name, event)) ? 'failure' : 'success';
}

function readPosition(state: unknown): Point | undefined {
  const position = getAtPath(state, '_position');
  if (!isObject(position)) return undefined;
  const { x, y } = position;
  return typeof x === 'number' && typeof y === 'number' ? { x, y } : undefined;
}

/** What to draw for a definition. Whatever has the wrong shape is left out, and nothing throws. */
export function buildDiagram(definition: unknown): Diagram {
  const links = buildLinks(definition);
  const [leaving, entering] = [indexLinks('from', links), indexLinks('to', links)];
  const cards = listKeys(getAtPath(definition, 'states')).map((name): StateView => {
    const state = getAtPath(definition, 'states', name);
    const incoming = entering(name);
    const kind = classifyState(definition, name, incoming);
    const sources = new Set(incoming.map((link) => link.from)).size;
    const folds = kind === 'failure' && sources >= MIN_SOURCES_TO_FOLD;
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
      initial: getAtPath(definition, 'initial') === name,
      summary: kind === 'state' ? describeTools(state) : ending,
      limits: kind === 'state' ? describeLimits(state) : '',
      marks: buildStateMarks(definition, name),
      folded: [],
      position: readPosition(state),
    };
  });
  for (const card of cards) card.folded = leaving(card.name).filter((link) => link.folded);
  return { cards, links };
}
