<script lang="ts">
  import LayoutGrid from '@lucide/svelte/icons/network';
  import Plus from '@lucide/svelte/icons/plus';
  import type { Selection } from '../canvas/links.ts';
  import Graph from '../canvas/Graph.svelte';
  import type { EditHandlers } from '../canvas/gestures.svelte.ts';
  import type { SimulatedRun } from '../simulator/simulated-run.svelte.ts';
  import { highlightTrace } from '../simulator/highlight.ts';
  import { toastError } from '../ui/toasts.svelte.ts';
  import { getEditor } from './editor.svelte.ts';
  import { forgetPositions, moveStates, listStateNames } from './model/edits.ts';

  let { simulated }: { simulated: SimulatedRun } = $props();
  const editor = getEditor();
  const { draft } = editor;

  const editing: EditHandlers = {
    onadd: (at) => editor.addState(at),
    onmove: (places) =>
      draft.change(
        moveStates(draft.definition, places),
        document.querySelector(':focus-visible') ?? undefined,
      ),
    onconnect: (from, to) => (typeof to === 'string' ? editor.connect(from, to) : editor.addState(to, from)),
    ongroup: (states) => editor.selectStates(states),
  };

  const MANY_STATES = 12;
  const names = $derived(listStateNames(draft.definition));
  const locked = $derived(draft.invalidJson !== undefined);
  const simulating = $derived(editor.tab === 'simulate');
  const tidied = $derived(forgetPositions(draft.definition));
  /** The path of the assertion that was asked for, for as long as it stays broken. */
  const brokenAssertion = $derived(
    editor.findings.find(({ path, trace }) => trace && path === editor.shownFinding?.path),
  );
  const highlight = $derived.by(() => {
    if (simulating) return simulated.highlight;
    return (
      brokenAssertion?.trace && { ...highlightTrace(brokenAssertion.trace), pathTone: 'danger' as const }
    );
  });
  const sending = $derived(simulating ? simulated.sendingStates : []);

  function send(event: string, from: string) {
    try {
      simulated.sendEvent(event, from);
    } catch (error) {
      toastError(error);
    }
  }

  /** While simulating, an event of the current state is sent; anything else is opened for editing. */
  function choose(selection: Selection | undefined) {
    if (simulating && selection) {
      const { state, event } = selection;
      if (event !== undefined && sending.includes(state)) return send(event, state);
      editor.tab = 'inspect';
    }
    editor.select(selection);
  }
</script>

<div class="canvas">
  <div class="tools row">
    <button class="btn" disabled={locked} onclick={() => editor.addState()}><Plus /> Add state</button>
    {#if tidied !== draft.definition}
      <button
        class="btn"
        disabled={locked}
        title="Forget the positions set by hand"
        onclick={() => draft.change(tidied)}
      >
        <LayoutGrid /> Tidy up
      </button>
    {/if}
    {#if names.length >= MANY_STATES}
      <select
        aria-label="Go to a state"
        value={editor.selection?.state ?? ''}
        onchange={({ currentTarget }) => choose({ state: currentTarget.value })}
      >
        <option value="" disabled>Go to a state…</option>
        {#each names as name (name)}<option value={name}>{name}</option>{/each}
      </select>
    {/if}
  </div>
  <Graph
    definition={draft.definition}
    selected={simulating ? undefined : editor.selection}
    group={simulating ? [] : editor.group}
    findings={editor.findings}
    editing={locked ? undefined : editing}
    onselect={choose}
    {sending}
    headroom={62}
    {...highlight}
  />
  {#if names.length === 0}
    <p class="tip empty muted">There are no states yet. Double-click here to add the first.</p>
  {:else if names.length <= 2}
    <p class="tip muted small wide-only">
      Double-click to add a state. Drag from the dot under a state to connect it.
    </p>
  {/if}
</div>

<style>
  .canvas {
    position: relative;
  }
  .tools {
    position: absolute;
    z-index: 1;
    top: 15px;
    left: 15px;
  }
  select {
    width: 10rem;
    /* Or each edit would measure every name. */
    contain: inline-size;
  }
  .tip {
    position: absolute;
    inset: auto 8rem 1.3rem;
    text-align: center;
    pointer-events: none;
  }
  .empty {
    inset: 45% 2rem auto;
  }
</style>
