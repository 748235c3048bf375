import { graphlib, layout } from '@dagrejs/dagre';
import type { Diagram } from '../diagram.ts';
import { indexLinks, type Link } from '../links.ts';
import { wrapIntoColumns } from './columns.ts';
import { centreBox, GRID, boxesOverlap, type Box, type Arrangement } from './geometry.ts';
import { measureCard, measureLabel } from './sizes.ts';
import { straightenMainPath, type LayoutItem } from './straighten.ts';

/** Past this many states and links, ranking them takes seconds, and states are set in rows instead. */
const MAX_RANKED_ITEMS = 700;
/** A link between states further apart than this, in the order of reaching them, is costly to rank and is only routed. */
const MAX_RANKED_SPAN = 12;
const ROW_LENGTH = 12;
export const STATE_GAP = 5 * GRID;

/** States in the order in which a run could first reach them, then the others. */
function orderByReach({ cards, links }: Diagram): Map<string, number> {
  const order = new Set(cards.filter((card) => card.initial).map((card) => card.name));
  const leaving = indexLinks('from', links);
  for (const name of order) {
    for (const link of leaving(name)) if (!link.folded) order.add(link.to);
  }
  for (const card of cards) order.add(card.name);
  return new Map([...order].map((name, index) => [name, index]));
}

function arrangeInRows({ cards }: Diagram, order: Map<string, number>): Arrangement {
  const pitch = Math.max(...cards.map((card) => measureCard(card).height)) + 140;
  const states = cards.map((card): [string, Box] => {
    const index = order.get(card.name) ?? 0;
    const row = Math.floor(index / ROW_LENGTH);
    const column = row % 2 ? ROW_LENGTH - 1 - (index % ROW_LENGTH) : index % ROW_LENGTH;
    return [card.name, centreBox({ x: column * 440, y: row * pitch }, measureCard(card))];
  });
  return { states: new Map(states), labels: new Map() };
}

export function arrangeDiagram(diagram: Diagram): Arrangement {
  const order = orderByReach(diagram);
  const drawn = diagram.links.filter((link) => !link.folded);
  if (diagram.cards.length + drawn.length > MAX_RANKED_ITEMS) return arrangeInRows(diagram, order);

  // dagre keys plain objects by id, so it is given numbers and never a name.
  const rank = (name: string) => order.get(name) ?? 0;
  const id = (name: string) => `s${rank(name)}`;
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: STATE_GAP, edgesep: 24, ranksep: 56 });
  // A failure state with no line to it goes beside the last state, where it does not bend the main path.
  const apart = diagram.cards.filter(
    ({ kind, name }) => kind === 'failure' && !drawn.some(({ from, to }) => from === name || to === name),
  );
  const cards = diagram.cards
    .filter((card) => !apart.includes(card))
    .sort((a, b) => rank(a.name) - rank(b.name));
  for (const card of cards) graph.setNode(id(card.name), measureCard(card));

  const entering = indexLinks('to', drawn);
  const ranked = drawn.filter(
    ({ from, to }) =>
      Math.abs(rank(from) - rank(to)) <= MAX_RANKED_SPAN ||
      (entering(to).every((other) => rank(other.from) >= rank(from)) && rank(from) < rank(to)),
  );
  // Links into the first state are ranked backwards, so that it stays on top even of states that it cannot reach.
  const edgeOf = ({ from, to }: Link, index: number) =>
    rank(to) === 0
      ? { v: id(to), w: id(from), name: `e${index}` }
      : { v: id(from), w: id(to), name: `e${index}` };
  ranked.forEach((link, index) => {
    const main = link.kind !== 'fallback' && rank(link.from) < rank(link.to);
    graph.setEdge(edgeOf(link, index), { ...measureLabel(link), labelpos: 'c', weight: main ? 8 : 1 });
  });
  layout(graph);

  const centres = new Map<string, LayoutItem>(cards.map((card) => [card.name, graph.node(id(card.name))]));
  const labels = new Map<string, LayoutItem>(
    ranked.map((link, index) => [link.id, graph.edge(edgeOf(link, index))]),
  );
  straightenMainPath(diagram, centres, labels);
  const states = new Map(
    cards.map((card) => [card.name, centreBox(graph.node(id(card.name)), measureCard(card))]),
  );
  const last = [...states.values()].toSorted((a, b) => a.y - b.y || a.x - b.x).at(-1) ?? {
    x: 0,
    y: 0,
    width: 0,
  };
  for (const card of apart) {
    const beside = { x: last.x + last.width + STATE_GAP, y: last.y, ...measureCard(card) };
    while ([...states.values()].some((box) => boxesOverlap(beside, box, STATE_GAP - GRID))) beside.x += GRID;
    states.set(card.name, beside);
  }
  return wrapIntoColumns({ states, labels }, drawn);
}

/** All that `arrangeDiagram` reads, as one text for each state and link. */
export const listLayoutParts = ({ cards, links }: Diagram): string[] =>
  [
    ...cards.map((card) => [card.name, card.initial, card.kind, measureCard(card).height]),
    ...links.map((link) => [link.id, link.from, link.to, link.folded, measureLabel(link)]),
  ].map((part) => JSON.stringify(part));
