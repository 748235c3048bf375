<!-- @component Weakened tests and broken rules: what to look at before anything else. -->
<script lang="ts">
  import type { ChangeSummary } from '@statewright/engine/internal';
  import Excerpt from '../ui/Excerpt.svelte';
  import Notice from '../ui/Notice.svelte';

  let { concerns }: { concerns: ChangeSummary['concerns'] } = $props();
</script>

{#if concerns.length > 0}
  <Notice tone={concerns.every(({ accepted }) => accepted) ? 'neutral' : 'waiting'}>
    <Excerpt lines={10}>
      <ul aria-label="Concerns">
        {#each concerns as { text, accepted }, index (index)}
          <li>
            {text}{#if accepted}<span class="muted">&nbsp;Approved.</span>{/if}
          </li>
        {/each}
      </ul>
    </Excerpt>
  </Notice>
{/if}

<style>
  ul {
    margin: 0;
    padding-left: 1rem;
  }
</style>
