<!-- @component Fits the graph to the view until the person pans or zooms, and keeps the focused state in view. -->
<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize';
  import Minus from '@lucide/svelte/icons/minus';
  import Plus from '@lucide/svelte/icons/plus';
  import { getViewportForBounds, Panel, useSvelteFlow, useSvelteFlowStore } from '@xyflow/svelte';
  import { untrack } from 'svelte';
  import { on } from 'svelte/events';
  import { getCentre, type Box, type Point } from './layout/geometry.ts';
  import { CARD_WIDTH } from './layout/sizes.ts';
  import Minimap from './Minimap.svelte';

  interface Props {
    bounds?: Box;
    /** Of the states, by name. */
    boxes: Map<string, Box>;
    readableZoom: number;
    /** Pixels to keep free above the graph. */
    headroom: number;
    /** Where to begin when the whole fits only below `readableZoom`. */
    start?: Box;
    /** A state to bring into view whenever its name changes. */
    focus?: { name: string; box?: Box };
  }
  let { bounds, boxes, readableZoom, headroom, start, focus }: Props = $props();
  const flow = useSvelteFlow();
  const store = useSvelteFlowStore();

  let autoFit = $state(true);
  let fitted = false;

  const CLOSE_ZOOM = 0.8;
  const MARGIN = '24px';
  const MINIMAP_FROM = 16;

  const ready = $derived(store.viewportInitialized && store.width > 0 && store.height > 0);
  const focusName = $derived(focus?.name);
  const fullViewport = $derived(
    bounds &&
      getViewportForBounds(bounds, store.width, store.height, store.minZoom, 1, {
        x: MARGIN,
        bottom: MARGIN,
        top: `${headroom}px`,
      }),
  );
  const zoomedIn = $derived(fullViewport !== undefined && store.viewport.zoom > fullViewport.zoom);

  export const toCanvasPoint = (client: Point): Point => flow.screenToFlowPosition(client);

  export const stopAutoFit = (): void => void (autoFit = false);

  function reveal(box: Box) {
    const { x, y, zoom } = flow.getViewport();
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    const inView =
      left >= 0 &&
      top >= 0 &&
      left + box.width * zoom <= store.width &&
      top + box.height * zoom <= store.height;
    if (!inView) void flow.setCenter(getCentre(box).x, getCentre(box).y, { zoom });
  }

  $effect(() => {
    if (!ready || !autoFit || !fullViewport) return;
    const viewport = fullViewport;
    untrack(() => {
      const box = focus?.box ?? start;
      // Once it has been shown whole, a bar that opens or one more state is no reason to jump closer.
      fitted = viewport.zoom >= readableZoom * (fitted ? 0.6 : 1);
      if (fitted || !box) return void flow.setViewport(viewport);
      const top = box === start ? headroom : store.height / 3;
      void flow.setViewport({
        x: store.width / 2 - getCentre(box).x * CLOSE_ZOOM,
        y: top - box.y * CLOSE_ZOOM,
        zoom: CLOSE_ZOOM,
      });
      autoFit = false;
    });
  });

  $effect(() => {
    if (ready && focusName !== undefined) untrack(() => focus?.box && reveal(focus.box));
  });

  function revealFocused({ target }: FocusEvent) {
    if (!(target instanceof Element) || !target.matches('.svelte-flow__viewport :focus-visible')) return;
    // The browser has just scrolled to the element, which would shift the pane under its own coordinates.
    store.domNode?.scrollTo(0, 0);
    reveal({ ...toCanvasPoint(target.getBoundingClientRect()), width: CARD_WIDTH, height: 60 });
  }

  $effect(() => (store.domNode ? on(store.domNode, 'focusin', revealFocused) : undefined));

  function zoom(change: () => unknown) {
    autoFit = false;
    change();
  }

  function fit() {
    if (!fullViewport) return;
    autoFit = fitted = fullViewport.zoom >= readableZoom;
    void flow.setViewport(fullViewport);
  }
</script>

<Panel position="bottom-left">
  <div class="card zoom">
    <button
      class="btn ghost icon small"
      aria-label="Zoom out"
      title="Zoom out"
      onclick={() => zoom(flow.zoomOut)}
    >
      <Minus />
    </button>
    <button
      class="btn ghost icon small"
      aria-label="Zoom in"
      title="Zoom in"
      onclick={() => zoom(flow.zoomIn)}
    >
      <Plus />
    </button>
    <button class="btn ghost icon small" aria-label="Show everything" title="Show everything" onclick={fit}>
      <Maximize />
    </button>
  </div>
</Panel>
{#if bounds && boxes.size >= MINIMAP_FROM}
  <div hidden={!zoomedIn}><Minimap {bounds} {boxes} onsteer={stopAutoFit} /></div>
{/if}

<style>
  .zoom {
    display: flex;
    padding: 2px;
    border-radius: 9px;
  }
</style>
