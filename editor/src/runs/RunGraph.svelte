<!-- @component The run's path on its workflow, or on one that it has invoked. -->
<script lang="ts">
  import type { RunDefinition } from '@statewright/api';
  import type { RunEvent } from '@statewright/engine/internal';
  import Graph from '../canvas/Graph.svelte';
  import { findCurrentScope, buildTrail } from './trail.ts';

  let { name, versions, events }: { name: string; versions: RunDefinition; events: RunEvent[] } = $props();

  const followed = $derived(findCurrentScope(events));
  let scope = $derived(followed);
  const invoked = $derived(
    new Set(events.flatMap((event) => (event.type === 'invoked' ? [event.child] : []))),
  );
  const definition = $derived((scope && versions.children[scope]) || versions.definition);
  const { current, waiting, visited, taken } = $derived(buildTrail(events, scope));
</script>

{#if invoked.size > 0}
  <div class="tabs" role="group" aria-label="Workflow shown">
    {#each ['', ...invoked] as option (option)}
      <button aria-pressed={scope === option} onclick={() => (scope = option)}>{option || name}</button>
    {/each}
  </div>
{/if}
<div class="graph">
  <div>
    {#key scope}<Graph {definition} {current} {waiting} {visited} {taken} />{/key}
  </div>
</div>

<style>
  .tabs {
    padding: 0 1rem;
    background: var(--surface);
  }
  .graph {
    position: relative;
    flex: 1 0 20rem;
  }
  .graph > div {
    position: absolute;
    inset: 0;
  }
</style>
