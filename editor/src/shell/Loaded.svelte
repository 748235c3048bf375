<!-- @component Shows a query's data once it is there, and why not if it fails. -->
<script lang="ts" generics="T">
  import Compass from '@lucide/svelte/icons/compass';
  import type { Snippet } from 'svelte';
  import Empty from '../ui/Empty.svelte';
  import Notice from '../ui/Notice.svelte';
  import { live } from './live.svelte.ts';
  import { isNotFound } from './query-client.ts';

  interface Props {
    query: { data: T | undefined; error: Error | null; refetch: () => unknown };
    children: Snippet<[T]>;
  }
  let { query, children }: Props = $props();
  // During an outage the shell's banner already says that what is shown may be behind.
  const error = $derived(live.lost && query.data !== undefined ? null : query.error);
</script>

{#if isNotFound(error)}
  <Empty icon={Compass} title="Not found">{error?.message}</Empty>
{:else if error}
  <Notice tone="danger">
    <div class="row">
      <span class="grow">{error.message}</span>
      <button type="button" class="btn small" onclick={() => query.refetch()}>Try again</button>
    </div>
  </Notice>
{/if}
{#if query.data !== undefined}
  {@render children(query.data)}
{:else if !error}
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
