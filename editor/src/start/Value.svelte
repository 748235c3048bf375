<script lang="ts">
  import { show } from '../ui/format.ts';
  import Markdown from '../ui/Markdown.svelte';
  import Sandbox from '../ui/Sandbox.svelte';
  import type { Format } from './results.ts';

  let { value, format, title }: { value: unknown; format: Format; title: string } = $props();
</script>

{#if Array.isArray(value) && value.every((item) => typeof item === 'string')}
  <ul>
    {#each value as item, index (index)}<li class="prose">{item}</li>{/each}
  </ul>
{:else if typeof value === 'boolean'}
  <p>{value ? 'Yes' : 'No'}</p>
{:else if typeof value === 'object'}
  <pre>{show(value)}</pre>
{:else if format === 'html'}
  <Sandbox {title} html={show(value)} />
{:else if format === 'markdown'}
  <Markdown text={show(value)} />
{:else}
  <p class="prose">{show(value)}</p>
{/if}

<style>
  ul {
    margin: 0;
    padding-left: 1.25rem;
  }
</style>
