<!-- @component What the engine itself saw. Nothing here rests on the agent's word. -->
<script lang="ts">
  import type { ObservedActivity } from '@statewright/engine/internal';
  import { pluralize } from '../ui/format.ts';
  import Checks from './Checks.svelte';

  const FEW = 5;

  let { witnessed }: { witnessed: ObservedActivity } = $props();
  const { checks, commands } = $derived(witnessed);
  // The files of a run that was observed are listed with their diff.
  const files = $derived(witnessed.changes ? [] : witnessed.files_edited);
</script>

<div class="stack" style:--gap="0.5rem">
  {#if checks.length > 0}<Checks {checks} />{:else}<p class="muted">No check has been seen to run.</p>{/if}
  {#if files.length > 0}
    <details open={files.length <= FEW}>
      <summary>{pluralize(files.length, 'file')} edited</summary>
      <ul class="plain mono prose">
        {#each files as file (file)}<li>{file}</li>{/each}
      </ul>
    </details>
  {/if}
  {#if commands.length > 0}
    <details open={commands.length <= FEW}>
      <summary>{pluralize(commands.length, 'recent command')}</summary>
      <ul class="plain mono">
        {#each commands as { command, exit_code }, index (index)}
          <li class="row">
            <span class="grow prose">{command}</span>
            {#if exit_code !== null}
              <span class="toned nowrap" data-tone={exit_code ? 'danger' : 'neutral'}>exit {exit_code}</span>
            {/if}
          </li>
        {/each}
      </ul>
    </details>
  {/if}
</div>

<style>
  ul {
    padding: 0.25rem 0 0 0.9rem;
  }
  li + li {
    margin-top: 0.25rem;
  }
  .row {
    align-items: baseline;
  }
</style>
