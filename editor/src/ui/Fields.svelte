<!-- @component Named values of any kind, as text. Undefined ones are left out. -->
<script lang="ts">
  import { show } from './format.ts';

  let { values }: { values: Record<string, unknown> } = $props();
</script>

<dl>
  {#each Object.entries(values).filter(([, value]) => value !== undefined) as [name, value] (name)}
    <dt class="muted">{name}</dt>
    <dd class={['prose', { mono: typeof value !== 'string' }]}>{show(value)}</dd>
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
</style>
