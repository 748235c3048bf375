<!-- @component The whole graph in small. Svelte Flow's own has a component for each state, and checks them all at each edit. -->
<script lang="ts">
  import { Panel, useSvelteFlow, useSvelteFlowStore } from '@xyflow/svelte';
  import type { Box } from './layout/geometry.ts';

  interface Props {
    bounds: Box;
    boxes: Map<string, Box>;
    /** The person is about to pan or zoom with it. */
    onsteer: () => void;
  }
  let { bounds, boxes, onsteer }: Props = $props();
  const flow = useSvelteFlow();
  const store = useSvelteFlowStore();

  const ZOOM_PER_WHEEL_PIXEL = 2 ** -0.002;

  const formatBoxPath = ({ x, y, width, height }: Box) => `M${x} ${y}h${width}v${height}h${-width}z`;

  const states = $derived([...boxes.values()].map(formatBoxPath).join(''));
  const inView = $derived.by(() => {
    const { x, y, zoom } = store.viewport;
    return formatBoxPath({
      x: -x / zoom,
      y: -y / zoom,
      width: store.width / zoom,
      height: store.height / zoom,
    });
  });

  function centreOnPointer(event: PointerEvent & { currentTarget: SVGSVGElement }) {
    const map = event.currentTarget;
    if (event.type === 'pointerdown' && event.button === 0) map.setPointerCapture(event.pointerId);
    if (!map.hasPointerCapture(event.pointerId)) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      map.getScreenCTM()?.inverse(),
    );
    onsteer();
    void flow.setCenter(x, y, { zoom: store.viewport.zoom });
  }

  function zoomWithWheel(event: WheelEvent) {
    event.preventDefault();
    onsteer();
    void flow.setZoom(store.viewport.zoom * ZOOM_PER_WHEEL_PIXEL ** event.deltaY);
  }
</script>

<Panel position="bottom-right">
  <svg
    viewBox="{bounds.x} {bounds.y} {bounds.width} {bounds.height}"
    role="img"
    aria-label="Map of the graph"
    onpointerdown={centreOnPointer}
    onpointermove={centreOnPointer}
    onwheel={zoomWithWheel}
  >
    <path class="states" d={states} />
    <path class="in-view" d={inView} />
  </svg>
</Panel>

<style>
  svg {
    display: block;
    contain: size layout;
    width: 150px;
    height: 120px;
    padding: 5px;
    overflow-clip-margin: padding-box;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
    cursor: pointer;
    touch-action: none;
  }
  .states {
    fill: color-mix(in srgb, var(--text-muted) 60%, var(--surface));
  }
  .in-view {
    fill: color-mix(in srgb, var(--accent) 15%, transparent);
    stroke: var(--accent);
    vector-effect: non-scaling-stroke;
  }
</style>
