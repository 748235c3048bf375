import { isFailure, RETURN, type Definition } from '@statewright/engine';
import { exitsOf, guardsOf, guardText, kindOf, targetOf, type Exit } from './exits.ts';
import { entriesOf, get, isObject, keysOf, textOf, textsOf, type Path } from './json.ts';
import type { Point } from './layout/geometry.ts';
import { limitsOf, marksOf, toolsOf, type Mark } from './marks.ts';

/** A state, or one of its events. */
export interface Selection {
  state: string;
  event?: string;
}

export interface Link extends Selection {
  id: string;
  /** Where it is drawn from. That is `state`, except for a join, which leaves the end of a branch. */
  from: string;
  to: string;
  kind: 'event' | 'always' | 'branch' | 'join' | 'fallback';
  /** The event that a run's log gives for a move along it. */
  via?: string;
  title: string;
  marks: Mark[];
  /** Its place in the definition. */
  path: Path;
  /** Shown as a row inside its state, because a line has nowhere to go or would only add noise. */
  folded?: 'failure' | 'return' | 'missing';
}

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

type Draft = Omit<Link, 'id' | 'to'> & { to: unknown };

function exitLinks({ state, event, path, edge, later }: Exit): Draft[] {
  const guards = guardsOf(edge).map((guard): Mark => ({ kind: 'guard', text: guardText(guard) }));
  const marks: Mark[] = guards.length === 0 && later ? [{ kind: 'guard', text: 'otherwise' }] : guards;
  const gated = get(edge, 'requires_approval') === true;
  if (gated) marks.push({ kind: 'approval', text: 'approval' });
  const title = event ?? 'always';
  const main: Draft = {
    state,
    event,
    via: event,
    from: state,
    to: targetOf(edge),
    kind: event === undefined ? 'always' : 'event',
    title,
    marks,
    path,
  };
  const fallback = (word: 'rejected' | 'failed', ...keys: string[]): Draft => ({
    ...main,
    kind: 'fallback',
    to: get(edge, ...keys),
    via: `$${word}`,
    title: `${title} ${word}`,
    marks: [],
    path: [...path, ...keys],
  });
  const rejected = gated ? [fallback('rejected', 'on_reject')] : [];
  switch (kindOf(edge)) {
    case 'target':
      return [main, ...rejected];
    case 'invoke': {
      const invoke: Mark = { kind: 'invoke', text: textOf(get(edge, 'invoke')) ?? '' };
      return [{ ...main, marks: [...marks, invoke] }, fallback('failed', 'on_fail'), ...rejected];
    }
    case 'fork': {
      const join = `join ${textOf(get(edge, 'fork', 'join')) ?? 'all'}`;
      const branches = entriesOf(get(edge, 'fork', 'branches')).flatMap(([name, branch]): Draft[] => [
        {
          ...main,
          kind: 'branch',
          to: get(branch, 'initial'),
          marks: [...marks, { kind: 'fork', text: name }],
        },
        { ...main, kind: 'join', from: textOf(get(branch, 'terminal')) ?? state, title: join, marks: [] },
      ]);
      return [
        ...(branches.length > 0 ? branches : [main]),
        fallback('failed', 'fork', 'on_fail'),
        ...rejected,
      ];
    }
  }
}

function linksOf(definition: unknown, state: string): Draft[] {
  const fallback = (key: string, title: string): Draft => {
    const path = ['states', state, key];
    return { state, from: state, to: get(definition, ...path), kind: 'fallback', title, marks: [], path };
  };
  return [
    ...exitsOf(definition, state).flatMap(exitLinks),
    fallback('safe_next', 'any other event'),
    fallback('on_max_visits', 'too many visits'),
  ];
}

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
  return events.every((event) => isFailure({ definition: sound }, name, event)) ? 'failure' : 'success';
}

function positionOf(state: unknown): Point | undefined {
  const position = get(state, '_position');
  if (!isObject(position)) return undefined;
  const { x, y } = position;
  return typeof x === 'number' && typeof y === 'number' ? { x, y } : undefined;
}

/** Looks up the links that leave, or that enter, a state. */
export function linksBy(end: 'from' | 'to', links: Link[]): (state: string) => Link[] {
  const groups = new Map<string, Link[]>();
  for (const link of links) groups.set(link[end], [...(groups.get(link[end]) ?? []), link]);
  return (state) => groups.get(state) ?? [];
}

/** What to draw for a definition. Whatever has the wrong shape is left out, and nothing throws. */
export function diagramOf(definition: unknown): Diagram {
  const names = new Set(keysOf(get(definition, 'states')));
  const links = [...names].flatMap((name) =>
    linksOf(definition, name).flatMap(({ to, ...link }, index): Link[] =>
      typeof to === 'string' && names.has(link.from) ? [{ ...link, to, id: `${index}:${name}` }] : [],
    ),
  );
  for (const link of links) if (!names.has(link.to)) link.folded = link.to === RETURN ? 'return' : 'missing';

  const [leaving, entering] = [linksBy('from', links), linksBy('to', links)];
  const cards = [...names].map((name): Card => {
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

export interface Move {
  from: string;
  to: string;
  event?: string;
}

/** The ids of the links that these moves went along. */
export function linksTaken(links: Link[], moves: readonly Move[], visited: readonly string[]): Set<string> {
  const taken = new Set<string>();
  const distinct = new Map(moves.map((move) => [JSON.stringify([move.from, move.to, move.event]), move]));
  for (const { from, to, event } of distinct.values()) {
    const between = links.filter(
      (link) => link.state === from && (link.to === to || (link.folded === 'return' && link.event === event)),
    );
    const named = between.filter((link) => link.via === event);
    const unnamed = between.filter((link) => link.via === undefined);
    for (const link of [named, unnamed, between].find((found) => found.length > 0) ?? []) taken.add(link.id);
  }
  // Starting a branch is no move from a state.
  for (const link of links) {
    if (link.kind === 'branch' && visited.includes(link.from) && visited.includes(link.to))
      taken.add(link.id);
  }
  return taken;
}
