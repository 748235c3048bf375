<!-- @component The rectangle that a drag with Shift draws on the empty canvas. -->
<script lang="ts">
  import { useSvelteFlow, useSvelteFlowStore, ViewportPortal } from '@xyflow/svelte';
  import { on } from 'svelte/events';
  import { getBounds, type Box } from './layout/geometry.ts';

  let { onenclose }: { onenclose: (area: Box) => void } = $props();
  const flow = useSvelteFlow();
  const store = useSvelteFlowStore();
  let corner: Box | undefined;
  let area = $state.raw<Box>();

  const dotAt = ({ clientX, clientY }: PointerEvent): Box => ({
    ...flow.screenToFlowPosition({ x: clientX, y: clientY }),
    width: 0,
    height: 0,
  });

  function begin(event: PointerEvent) {
    const { shiftKey, button, target, pointerId } = event;
    if (!shiftKey || button !== 0 || !(target instanceof Element) || !target.matches('.svelte-flow__pane'))
      return;
    // The pane then hears neither the press, which would pan it, nor the click, which would deselect.
    event.preventDefault();
    store.domNode?.setPointerCapture(pointerId);
    store.domNode?.closest<HTMLElement>('.graph')?.focus();
    corner = dotAt(event);
  }

  function end() {
    if (area) onenclose(area);
    corner = area = undefined;
  }

  $effect(() => (store.domNode ? on(store.domNode, 'pointerdown', begin) : undefined));
</script>

<svelte:window
  onpointermove={(event) => corner && (area = getBounds([corner, dotAt(event)]))}
  onpointerup={end}
  onpointercancel={end}
/>

{#if area}
  <ViewportPortal target="front">
    <div
      style:left="{area.x}px"
      style:top="{area.y}px"
      style:width="{area.width}px"
      style:height="{area.height}px"
    ></div>
  </ViewportPortal>
{/if}

<style>
  div {
    position: absolute;
    border: 1px solid var(--accent);
    border-radius: 4px;
    background: color-mix(in srgb, var(--accent) 10%, transparent);
  }
</style>
