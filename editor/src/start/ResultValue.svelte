<script lang="ts">
  import { formatValue } from '../ui/format.ts';
  import Markdown from '../ui/Markdown.svelte';
  import Sandbox from '../ui/Sandbox.svelte';
  import type { ResultFormat } from './results.ts';

  let { value, format, title }: { value: unknown; format: ResultFormat; title: string } = $props();
</script>

{#if Array.isArray(value) && value.every((item) => typeof item === 'string')}
  <ul>
    {#each value as item, index (index)}<li class="prose">{item}</li>{/each}
  </ul>
{:else if typeof value === 'boolean'}
  <p>{value ? 'Yes' : 'No'}</p>
{:else if typeof value === 'object'}
  <pre>{formatValue(value)}</pre>
{:else if format === 'html'}
  <Sandbox {title} html={formatValue(value)} />
{:else if format === 'markdown'}
  <Markdown text={formatValue(value)} />
{:else}
  <p class="prose">{formatValue(value)}</p>
{/if}

<style>
  ul {
    margin: 0;
    padding-left: 1.25rem;
  }
</style>
