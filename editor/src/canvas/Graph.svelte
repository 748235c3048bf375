<!-- @component Draws a workflow, whatever its shape, and fills its parent. With `editing` it can be changed. -->
<script lang="ts">
  import type { Finding } from '@statewright/engine/internal';
  import { SvelteFlow } from '@xyflow/svelte';
  import { theme } from '../ui/theme.svelte.ts';
  import type { Tone } from '../ui/tone.ts';
  import Camera from './Camera.svelte';
  import Dots from './Dots.svelte';
  import type { Link, Selection } from './links.ts';
  import { findTakenLinks, type StateMove } from './taken.ts';
  import './flow.css';
  import { Gestures, type EditHandlers } from './gestures.svelte.ts';
  import Lasso from './Lasso.svelte';
  import { GRID } from './layout/geometry.ts';
  import Lines from './Lines.svelte';
  import { buildNodes, type StateNode, createNodeIds } from './nodes.ts';
  import { createDiagramLayout } from './diagram-layout.svelte.ts';
  import { createItemReuser } from './item-reuser.ts';
  import StateCard from './StateCard.svelte';
  import { deriveByKey } from './derive-by-key.svelte.ts';
  import { trackEach } from './track-each.svelte.ts';
  import {
    filterLinkFindings,
    filterStateFindings,
    getLinkSelection,
    setGraphView,
    type StateSelection,
    type StateStatus,
  } from './view.ts';

  interface Props {
    definition: unknown;
    current?: string[];
    waiting?: string[];
    visited?: string[];
    taken?: StateMove[];
    /** The colour of `visited` and `taken`. */
    pathTone?: Tone;
    /** The states whose events a click would send. */
    sending?: string[];
    selected?: Selection;
    /** States that are selected together. */
    group?: string[];
    findings?: Finding[];
    /** Pixels at the top that the parent's own controls may cover. */
    headroom?: number;
    editing?: EditHandlers;
    onselect?: (selection: Selection | undefined) => void;
  }
  let {
    definition,
    current = [],
    waiting = [],
    visited = [],
    taken = [],
    pathTone = 'active',
    sending = [],
    selected,
    group = [],
    findings = [],
    headroom = 24,
    editing,
    onselect,
  }: Props = $props();

  /** Below this zoom small text cannot be read, and is left out. */
  const FAR_ZOOM = 0.3;

  let camera = $state<Camera>();
  let far = $state(false);

  const layout = createDiagramLayout(() => definition);
  const { diagram, boxes } = $derived(layout);
  const selection = deriveByKey(() => selected);
  const stableGroup = deriveByKey(() => group);
  const stablePathTone = deriveByKey(() => pathTone);
  const stableSending = deriveByKey(() => sending);
  const stableFindings = deriveByKey(() => findings);
  const editable = deriveByKey(() => editing !== undefined);
  const chosen = $derived(
    selection.current && selection.current.event === undefined
      ? [selection.current.state]
      : stableGroup.current,
  );
  const gestures = new Gestures({
    picture: layout,
    editing: () => editing,
    camera: () => camera,
    selectedStates: () => chosen,
  });

  const reuse = createItemReuser<StateNode>();
  const assignIds = createNodeIds();
  const names = $derived(diagram.cards.map(({ name }) => name));
  const ids = $derived(assignIds(names));
  let nodes = $derived(reuse(buildNodes(layout, ids, stableGroup.current)));
  const focus = $derived(selection.current?.state ?? waiting[0] ?? current[0]);
  const takenLinks = $derived(findTakenLinks(diagram.links, taken, visited));

  const trackStates = <T,>(read: (name: string) => T, fallback: T) =>
    trackEach(() => names.map((name) => [name, read(name)]), fallback);
  const trackLinks = <T,>(read: (link: Link) => T, fallback: T) =>
    trackEach(() => diagram.links.map((link) => [link.id, read(link)]), fallback);

  function getStatus(name: string): StateStatus {
    if (waiting.includes(name)) return 'waiting';
    if (current.includes(name)) return 'current';
    return visited.includes(name) ? 'visited' : 'none';
  }

  function getSelection(name: string): StateSelection {
    if (!chosen.includes(name)) return 'none';
    return chosen.length === 1 ? 'alone' : 'grouped';
  }

  setGraphView({
    stateStatus: trackStates(getStatus, 'none'),
    stateSelection: trackStates(getSelection, 'none'),
    stateFindings: trackStates((name) => filterStateFindings(name, stableFindings.current), []),
    isTaken: trackLinks(({ id }) => takenLinks.has(id), false),
    linkSelection: trackLinks((link) => getLinkSelection(link, chosen, selection.current), 'none'),
    linkFindings: trackLinks((link) => filterLinkFindings(link, stableFindings.current), []),
    get pathTone() {
      return stablePathTone.current;
    },
    get sending() {
      return stableSending.current;
    },
    get editable() {
      return editable.current;
    },
    select: ({ state, event, field }) => onselect?.({ state, event, field }),
    toggle: (state) => gestures.toggle(state),
  });
</script>

<svelte:window onkeydown={({ key }) => key === 'Escape' && (gestures.connecting = undefined)} />

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (it hears the keys of the states inside) -->
<div
  class={['graph', { far, connecting: gestures.connecting !== undefined }]}
  role="group"
  aria-label="Workflow graph"
  tabindex="-1"
  onkeydown={(event) => gestures.moveWithArrowKey(event)}
>
  <SvelteFlow
    bind:nodes
    nodeTypes={{ state: StateCard }}
    forceColorMode={theme.current}
    minZoom={0.04}
    maxZoom={1.6}
    snapGrid={[GRID, GRID]}
    nodesDraggable={editable.current}
    nodeDragThreshold={3}
    connectionDragThreshold={6}
    elementsSelectable={false}
    nodesFocusable={false}
    disableKeyboardA11y
    clickConnect={false}
    zoomOnDoubleClick={false}
    deleteKey={[]}
    selectionKey={[]}
    panActivationKey={[]}
    onmove={(event, { zoom }) => {
      far = zoom < FAR_ZOOM;
      if (event) camera?.stopAutoFit();
    }}
    onnodedrag={({ nodes }) => gestures.drag(nodes)}
    onnodedragstop={({ nodes }) => gestures.drop(nodes)}
    onconnectstart={(event, { nodeId }) =>
      gestures.startLine(nodes.find(({ id }) => id === nodeId)?.data.card.name, event)}
    onconnectend={(event) => gestures.endLine(event)}
    onpaneclick={() => onselect?.(undefined)}
    ondblclick={(event) => gestures.addStateAtPointer(event)}
  >
    <Dots />
    <Lines lines={gestures.lines} />
    {#if editing}<Lasso onenclose={(area) => gestures.selectArea(area)} />{/if}
    <Camera
      bind:this={camera}
      bounds={layout.bounds}
      {boxes}
      readableZoom={editing ? 0.55 : 0.35}
      {headroom}
      start={boxes.get(diagram.cards.find((card) => card.initial)?.name ?? '')}
      focus={focus === undefined ? undefined : { name: focus, box: boxes.get(focus) }}
    />
  </SvelteFlow>
</div>

<style>
  .graph {
    height: 100%;
    contain: strict;
    outline: 0;
    user-select: none;
  }
  .graph:not(.connecting) :global(.svelte-flow__connectionline) {
    display: none;
  }
</style>
