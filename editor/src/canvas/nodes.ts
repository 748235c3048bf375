import type { Node } from '@xyflow/svelte';
import type { Card } from './diagram.ts';
import type { Picture } from './picture.svelte.ts';

export type StateNode = Node<{ card: Card }>;

/** Svelte Flow puts ids into selectors unescaped. */
const idOf = (name: string) => name.replace(/[^a-z0-9]/gi, (unit) => `_${unit.charCodeAt(0)}_`);

/** The states as Svelte Flow takes them. It drags the `selected` ones together. */
export const nodesOf = ({ diagram, boxes }: Picture, group: readonly string[]): StateNode[] =>
  diagram.cards.flatMap((card) => {
    const box = boxes.get(card.name);
    if (!box) return [];
    const { x, y, ...size } = box;
    return {
      id: idOf(card.name),
      type: 'state',
      position: { x, y },
      ...size,
      measured: size,
      selected: group.includes(card.name),
      data: { card },
    };
  });
