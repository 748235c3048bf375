import { graphlib, layout } from '@dagrejs/dagre';
import type { Diagram, Link } from '../diagram.ts';
import { around, type Box, type Point } from './geometry.ts';
import { cardSize, labelSize } from './sizes.ts';

/** Where states, by name, and labels, by link id, go when nothing has been placed by hand. */
export interface Arrangement {
  states: Map<string, Box>;
  labels: Map<string, Point>;
}

/** Past this many states and links, ranking them takes seconds, and states are set in rows instead. */
const MOST_RANKED = 700;
const ROW_LENGTH = 12;

/** States in the order in which a run could first reach them, then the others. */
function reachOrder({ cards, links }: Diagram): Map<string, number> {
  const order = new Set(cards.filter((card) => card.initial).map((card) => card.name));
  for (const name of order) {
    for (const link of links) if (link.from === name && !link.folded) order.add(link.to);
  }
  for (const card of cards) order.add(card.name);
  return new Map([...order].map((name, index) => [name, index]));
}

function inRows({ cards }: Diagram, order: Map<string, number>): Arrangement {
  const pitch = Math.max(...cards.map((card) => cardSize(card).height)) + 140;
  const states = cards.map((card): [string, Box] => {
    const index = order.get(card.name) ?? 0;
    const row = Math.floor(index / ROW_LENGTH);
    const column = row % 2 ? ROW_LENGTH - 1 - (index % ROW_LENGTH) : index % ROW_LENGTH;
    return [card.name, around({ x: column * 440, y: row * pitch }, cardSize(card))];
  });
  return { states: new Map(states), labels: new Map() };
}

export function arrange(diagram: Diagram): Arrangement {
  const order = reachOrder(diagram);
  const drawn = diagram.links.filter((link) => !link.folded);
  if (diagram.cards.length + drawn.length > MOST_RANKED) return inRows(diagram, order);

  // dagre keys plain objects by id, so it is given numbers and never a name.
  const rank = (name: string) => order.get(name) ?? 0;
  const id = (name: string) => `s${rank(name)}`;
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 50, edgesep: 24, ranksep: 56 });
  const cards = diagram.cards.toSorted((a, b) => rank(a.name) - rank(b.name));
  for (const card of cards) graph.setNode(id(card.name), cardSize(card));

  const edgeOf = (link: Link, index: number) => ({ v: id(link.from), w: id(link.to), name: `e${index}` });
  drawn.forEach((link, index) => {
    const main = link.kind !== 'fallback' && rank(link.from) < rank(link.to);
    graph.setEdge(edgeOf(link, index), { ...labelSize(link), labelpos: 'c', weight: main ? 8 : 1 });
  });
  // A failure state with no line to it goes at the end, below the last state that leads to it.
  for (const card of cards.filter((card) => card.kind === 'failure')) {
    const sources = diagram.links.filter((link) => link.to === card.name).map((link) => rank(link.from));
    if (sources.length > 0 && !drawn.some((link) => link.to === card.name)) {
      graph.setEdge(`s${Math.max(...sources)}`, id(card.name), { weight: 1 }, 'failure');
    }
  }
  layout(graph);

  return {
    states: new Map(cards.map((card) => [card.name, around(graph.node(id(card.name)), cardSize(card))])),
    labels: new Map(drawn.map((link, index) => [link.id, graph.edge(edgeOf(link, index))])),
  };
}

/** Equal for two diagrams that `arrange` treats alike. */
export const outlineOf = ({ cards, links }: Diagram): string =>
  JSON.stringify([
    cards.map((card) => [card.name, card.initial, card.kind, cardSize(card).height]),
    links.map((link) => [link.id, link.from, link.to, link.kind, link.folded, labelSize(link)]),
  ]);
