import type { Node } from '@xyflow/svelte';
import type { StateView } from './diagram.ts';
import type { DiagramLayout } from './diagram-layout.svelte.ts';

export type StateNode = Node<{ card: StateView }>;

/** Svelte Flow puts ids into selectors unescaped. */
const toNodeId = (name: string) => name.replace(/[^a-z0-9]/gi, (unit) => `_${unit.charCodeAt(0)}_`);

/** The states as Svelte Flow takes them. It drags the `selected` ones together. */
export const buildNodes = ({ diagram, boxes }: DiagramLayout, group: readonly string[]): StateNode[] =>
  diagram.cards.flatMap((card) => {
    const box = boxes.get(card.name);
    if (!box) return [];
    const { x, y, ...size } = box;
    return {
      id: toNodeId(card.name),
      type: 'state',
      position: { x, y },
      ...size,
      measured: size,
      selected: group.includes(card.name),
      data: { card },
    };
  });
