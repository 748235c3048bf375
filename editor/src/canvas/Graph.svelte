<!-- @component Draws a workflow, whatever its shape, and fills its parent. With `editing` it can be changed. -->
<script lang="ts">
  import type { Finding } from '@statewright/engine';
  import {
    Background,
    MiniMap,
    Position,
    SvelteFlow,
    type Edge,
    type Node,
    type OnConnectEnd,
  } from '@xyflow/svelte';
  import { theme } from '../ui/theme.svelte.ts';
  import type { Tone } from '../ui/tone.ts';
  import Camera from './Camera.svelte';
  import { diagramOf, linksTaken, type Card, type Move, type Selection } from './diagram.ts';
  import './flow.css';
  import FlowEdge from './FlowEdge.svelte';
  import { arrange, outlineOf } from './layout/arrange.ts';
  import { boundsOf, GRID, snap, type Point } from './layout/geometry.ts';
  import { placeLines, placeStates, sketchLine, type Line } from './layout/place.ts';
  import { reuser } from './reuser.ts';
  import StateCard from './StateCard.svelte';
  import { steady } from './steady.svelte.ts';
  import { flowId, setView, type Editing } from './view.ts';

  interface Props {
    definition: unknown;
    current?: string[];
    waiting?: string[];
    visited?: string[];
    taken?: Move[];
    /** The colour of `visited` and `taken`. */
    pathTone?: Tone;
    selected?: Selection;
    findings?: Finding[];
    editing?: Editing;
    onselect?: (selection: Selection | undefined) => void;
  }
  let {
    definition,
    current = [],
    waiting = [],
    visited = [],
    taken = [],
    pathTone = 'active',
    selected,
    findings = [],
    editing,
    onselect,
  }: Props = $props();

  type StateNode = Node<{ card: Card }>;
  type LinkEdge = Edge<{ line: Line }>;
  const MINIMAP_FROM = 16;

  let camera = $state<Camera>();
  let following = $state(true);
  let connecting = $state(false);

  // Each stage is redone only when the text of what it reads has changed, so typing in a field lays out nothing.
  const fresh = $derived(diagramOf(definition));
  const content = steady(() => fresh);
  const outline = steady(() => fresh, outlineOf);
  const geometry = steady(
    () => fresh,
    (next) => outlineOf(next) + JSON.stringify([next.links, next.cards.map((card) => card.position)]),
  );
  const selection = steady(() => selected);
  const remarks = steady(() => findings);
  const diagram = $derived(content.current);
  const arrangement = $derived(arrange(outline.current));
  const boxes = $derived(placeStates(geometry.current, arrangement));
  const lines = $derived(placeLines(geometry.current.links, boxes, arrangement));

  const edgeOf = (line: Line): LinkEdge => ({
    id: flowId(line.link.id),
    type: 'link',
    source: flowId(line.link.from),
    target: flowId(line.link.to),
    data: { line },
    domAttributes: { 'aria-hidden': true },
  });
  const [reuseEdges, reuseNodes] = [reuser<LinkEdge>(), reuser<StateNode>()];
  const routed = $derived(reuseEdges(lines.map(edgeOf)));
  let edges = $derived(routed);
  let nodes = $derived(reuseNodes(diagram.cards.flatMap(nodeOf)));

  function nodeOf(card: Card): StateNode | [] {
    const box = boxes.get(card.name);
    if (!box) return [];
    const { x, y, ...size } = box;
    const handles: StateNode['handles'] = [
      { type: 'target', position: Position.Top, x: size.width / 2, y: 0 },
      { type: 'source', position: Position.Bottom, x: size.width / 2, y: size.height },
    ];
    return {
      id: flowId(card.name),
      type: 'state',
      position: { x, y },
      ...size,
      measured: size,
      handles,
      data: { card },
    };
  }

  const bounds = $derived(
    boxes.size > 0 ? boundsOf([...boxes.values(), ...lines.map((line) => line.label)]) : undefined,
  );
  const focus = $derived(selection.current?.state ?? waiting[0] ?? current[0]);
  const visitedNames = $derived(new Set(visited));
  const takenIds = $derived(linksTaken(diagram.links, taken, visited));

  setView({
    get current() {
      return current;
    },
    get waiting() {
      return waiting;
    },
    get visited() {
      return visitedNames;
    },
    get taken() {
      return takenIds;
    },
    get pathTone() {
      return pathTone;
    },
    get selected() {
      return selection.current;
    },
    get findings() {
      return remarks.current;
    },
    get editable() {
      return editing !== undefined;
    },
    select: (selection) => onselect?.(selection),
    nudge(state, by) {
      const box = boxes.get(state);
      following = false;
      if (box) editing?.onmove(state, { x: box.x + by.x, y: box.y + by.y });
    },
  });

  function drag({ data: { card }, position }: StateNode) {
    following = false;
    const boxOf = (name: string) => {
      const box = boxes.get(name);
      return box && name === card.name ? { ...box, ...position } : box;
    };
    edges = edges.map((edge) => {
      const link = edge.data?.line.link;
      if (!link || (link.from !== card.name && link.to !== card.name)) return edge;
      const [from, to] = [boxOf(link.from), boxOf(link.to)];
      return from && to ? edgeOf(sketchLine(link, from, to)) : edge;
    });
  }

  function drop({ data: { card }, position }: StateNode) {
    edges = routed;
    editing?.onmove(card.name, { x: snap(position.x), y: snap(position.y) });
  }

  /** Where a new state goes so that it lies under the pointer. */
  function placeAt(client: Point): Point {
    const { x, y } = camera?.pointAt(client) ?? client;
    following = false;
    return { x: snap(x - 11 * GRID), y: snap(y - 2 * GRID) };
  }

  const endConnection: OnConnectEnd = (event, { fromNode }) => {
    connecting = false;
    const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
    const from = nodes.find((node) => node.id === fromNode?.id)?.data.card.name;
    if (!pointer || from === undefined) return;
    const under = document.elementFromPoint(pointer.clientX, pointer.clientY);
    const to = under?.closest('.svelte-flow__node')?.querySelector<HTMLElement>('[data-state]')
      ?.dataset.state;
    if (to !== undefined) editing?.onconnect(from, to);
    else if (under?.closest('.svelte-flow__pane'))
      editing?.onconnect(from, placeAt({ x: pointer.clientX, y: pointer.clientY }));
  };

  function addAt({ target, clientX, clientY }: MouseEvent) {
    if (target instanceof Element && target.matches('.svelte-flow__pane'))
      editing?.onadd(placeAt({ x: clientX, y: clientY }));
  }

  function revealFocused({ target }: FocusEvent) {
    if (!camera || !(target instanceof Element) || !target.matches('.svelte-flow__viewport :focus-visible'))
      return;
    // The browser has just scrolled to the element, which would shift the pane under its own coordinates.
    for (
      let parent = target.parentElement;
      parent && !parent.matches('.graph');
      parent = parent.parentElement
    )
      parent.scrollTo(0, 0);
    camera.reveal({ ...camera.pointAt(target.getBoundingClientRect()), width: 22 * GRID, height: 6 * GRID });
  }
</script>

<div class={['graph', { connecting }]} role="group" aria-label="Workflow graph" onfocusin={revealFocused}>
  <SvelteFlow
    bind:nodes
    bind:edges
    nodeTypes={{ state: StateCard }}
    edgeTypes={{ link: FlowEdge }}
    forceColorMode={theme.current}
    minZoom={0.04}
    maxZoom={1.6}
    snapGrid={[GRID, GRID]}
    nodesDraggable={editing !== undefined}
    nodeDragThreshold={3}
    connectionDragThreshold={6}
    elementsSelectable={false}
    nodesFocusable={false}
    edgesFocusable={false}
    disableKeyboardA11y
    clickConnect={false}
    zoomOnDoubleClick={false}
    deleteKey={[]}
    selectionKey={[]}
    panActivationKey={[]}
    onmove={(event) => event && (following = false)}
    onnodedrag={({ targetNode }) => targetNode && drag(targetNode)}
    onnodedragstop={({ targetNode }) => targetNode && drop(targetNode)}
    onconnectstart={() => (connecting = true)}
    onconnectend={endConnection}
    onedgeclick={({ edge: { data } }) =>
      data && onselect?.({ state: data.line.link.state, event: data.line.link.event })}
    onpaneclick={() => onselect?.(undefined)}
    ondblclick={editing && addAt}
  >
    <Background gap={2 * GRID} />
    <Camera
      bind:this={camera}
      bind:following
      {bounds}
      readableZoom={editing ? 0.55 : 0.35}
      start={boxes.get(diagram.cards.find((card) => card.initial)?.name ?? '')}
      focus={focus === undefined ? undefined : { name: focus, box: boxes.get(focus) }}
    />
    {#if boxes.size >= MINIMAP_FROM}<MiniMap width={120} height={150} pannable zoomable />{/if}
  </SvelteFlow>
</div>

<style>
  .graph {
    height: 100%;
  }
</style>
