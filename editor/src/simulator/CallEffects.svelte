<!-- @component What a simulated call does beyond its words: the files that it changes and its test summary. -->
<script lang="ts">
  import Field from '../ui/Field.svelte';
  import type { CallEffects } from './steps.ts';

  let { effects = $bindable(), isCommand }: { effects: CallEffects; isCommand: boolean } = $props();

  const COUNTS = [
    ['passed', 'Tests passed'],
    ['failed', 'Tests failed'],
    ['skipped', 'Tests skipped'],
  ] as const;
</script>

<details class="small">
  <summary>What it does to files and tests</summary>
  <div class="stack">
    {#if isCommand}
      <Field label="Files that it changes">
        <input
          class="mono"
          placeholder="src/app.ts, README.md"
          spellcheck="false"
          bind:value={effects.files}
        />
      </Field>
    {/if}
    <Field label="Effect on existing tests">
      <select bind:value={effects.weakens}>
        <option value="">None</option>
        <option value="changed">Changes one</option>
        <option value="skipped">Skips one</option>
        <option value="removed">Removes one</option>
        <option value="settings">Changes which ones run</option>
      </select>
    </Field>
    {#if isCommand}
      <div class="counts">
        {#each COUNTS as [count, label] (count)}
          <Field {label}><input type="number" min="0" bind:value={effects[count]} /></Field>
        {/each}
      </div>
    {/if}
  </div>
</details>

<style>
  .stack {
    --gap: 0.5rem;
    padding-block: 0.5rem;
  }
  .counts {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 0.5rem;
  }
</style>
