<!-- @component A settings section: a sentence, a button, and a table of what there is. -->
<script lang="ts" generics="T extends { id: string } | { name: string }">
  import Plus from '@lucide/svelte/icons/plus';
  import type { Component, Snippet } from 'svelte';
  import Loaded from '../shell/Loaded.svelte';
  import type { PagedQuery } from '../shell/queries.ts';
  import ShowMore from '../shell/ShowMore.svelte';
  import Empty from '../ui/Empty.svelte';

  interface Props {
    about: string;
    add?: { label: string; onclick: () => void };
    query: PagedQuery<T>;
    empty: { icon: Component; title: string };
    head: Snippet;
    row: Snippet<[T]>;
  }
  let { about, add, query, empty, head, row }: Props = $props();
</script>

<div class="row wrap">
  <p class="muted">{about}</p>
  {#if add}<button class="btn primary" onclick={add.onclick}><Plus />{add.label}</button>{/if}
</div>
<Loaded {query}>
  {#snippet children(items: T[])}
    <div class="card">
      {#if items.length > 0}
        <table class="fixed">
          <thead><tr>{@render head()}</tr></thead>
          <tbody>
            {#each items as item ('id' in item ? item.id : item.name)}<tr>{@render row(item)}</tr>{/each}
          </tbody>
        </table>
      {:else}
        <Empty {...empty} />
      {/if}
    </div>
    <ShowMore {query} />
  {/snippet}
</Loaded>

<style>
  p {
    flex: 1 1 18rem;
  }
  .row {
    min-height: var(--control);
  }
</style>
