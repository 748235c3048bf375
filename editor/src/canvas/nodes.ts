import type { Node } from '@xyflow/svelte';
import type { StateView } from './diagram.ts';
import type { DiagramLayout } from './diagram-layout.svelte.ts';

export type StateNode = Node<{ card: StateView }>;

/**
 * Gives each state a node id, which a rename keeps. Pressing on a state commits a name that is being typed, and a
 * new id would replace the element in the middle of the drag. Ids are numbers, since Svelte Flow does not escape them.
 */
export function createNodeIds(): (names: string[]) => Map<string, string> {
  let ids = new Map<string, string>();
  let count = 0;
  return (names) => {
    const present = new Set(names);
    const gone = [...ids].filter(([name]) => !present.has(name));
    const inherited = gone.length === 1 && names.length === ids.size ? gone[0]?.[1] : undefined;
    ids = new Map(names.map((name) => [name, ids.get(name) ?? inherited ?? `state${count++}`]));
    return ids;
  };
}

/** The states as Svelte Flow takes them. It drags the `selected` ones together. */
export const buildNodes = (
  { diagram, boxes }: DiagramLayout,
  ids: Map<string, string>,
  group: readonly string[],
): StateNode[] =>
  diagram.cards.flatMap((card) => {
    const box = boxes.get(card.name);
    const id = ids.get(card.name);
    if (!box || !id) return [];
    const { x, y, ...size } = box;
    return {
      id,
      type: 'state',
      position: { x, y },
      ...size,
      measured: size,
      selected: group.includes(card.name),
      // The box says where it is. Pinning a state in its place is then no change, and does not render it again.
      data: { card: { ...card, position: undefined } },
    };
  });
