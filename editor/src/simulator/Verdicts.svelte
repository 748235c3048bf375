<script lang="ts">
  import Badge from '../ui/Badge.svelte';
  import { describeStep, VERDICTS } from './steps.ts';
  import type { PlayedStep } from './simulated-run.svelte.ts';

  let { played }: { played: PlayedStep[] } = $props();
</script>

<ol class="plain" aria-label="Verdicts, newest first" aria-live="polite">
  {#each [...played.entries()].reverse() as [index, { step, result }] (index)}
    {const { word, tone } = $derived(VERDICTS[result.verdict])}
    <li>
      <Badge {tone}>{word}</Badge>
      <span class="mono prose">
        {describeStep(step).trim()}{result.verdict === 'moved' ? ` → ${result.state}` : ''}
      </span>
      {#each [result.reason ?? [], result.notes ?? []].flat() as remark, at (at)}<p class="muted small prose">
          {remark}
        </p>{/each}
    </li>
  {:else}
    <li>
      <p class="muted small">
        Send an event or try a call to see the engine's verdict. Nothing is run or stored, and the steps are
        judged again when you edit the workflow.
      </p>
    </li>
  {/each}
</ol>

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 0.3rem 0.5rem;
    padding: 0.6rem 1.125rem;
    border-top: 1px solid var(--border);
  }
  li p {
    grid-column: 1 / -1;
  }
</style>
