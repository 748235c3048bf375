<!-- @component Shows a resource once it is there, and why not if it fails. -->
<script lang="ts" generics="T">
  import Compass from '@lucide/svelte/icons/compass';
  import type { Snippet } from 'svelte';
  import Empty from '../ui/Empty.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { Resource } from './resource.svelte.ts';

  let { resource, children }: { resource: Resource<T>; children: Snippet<[T]> } = $props();
</script>

{#if resource.missing}
  <Empty icon={Compass} title="Not found">{resource.error}</Empty>
{:else if resource.error}
  <Notice tone="danger">
    <div class="row">
      <span class="grow">{resource.error}</span>
      <button type="button" class="btn small" onclick={resource.refresh}>Try again</button>
    </div>
  </Notice>
{/if}
{#if resource.value !== undefined}
  {@render children(resource.value)}
{:else if !resource.error}
  <p class="muted" aria-busy="true">Loading…</p>
{/if}

<style>
  p {
    padding: 3rem;
    text-align: center;
    animation: late 0.4s step-end;
  }
  @keyframes late {
    from {
      visibility: hidden;
    }
  }
</style>
