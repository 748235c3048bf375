<!-- @component Named values of any kind, as text. Undefined ones are left out. -->
<script lang="ts">
  import { formatValue } from './format.ts';

  const LONG = 120;

  let { values }: { values: Record<string, unknown> } = $props();
</script>

<dl>
  {#each Object.entries(values).filter(([, value]) => value !== undefined) as [name, value] (name)}
    {const text = $derived(formatValue(value))}
    {const long = $derived(text.length > LONG)}
    <dt class={['muted', { long }]}>{name}</dt>
    <dd class={['prose', { long, mono: typeof value !== 'string' }]}>{text}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
    align-items: baseline;
    gap: 0.3rem 1rem;
  }
  dt {
    overflow-wrap: anywhere;
  }
  .long {
    grid-column: 1 / -1;
  }
</style>
