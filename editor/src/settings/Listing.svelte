<!-- @component A settings section: a sentence, a button, and a table of what there is. -->
<script lang="ts" generics="T">
  import Plus from '@lucide/svelte/icons/plus';
  import type { ListPage } from '@statewright/api';
  import type { Component, Snippet } from 'svelte';
  import Loaded from '../shell/Loaded.svelte';
  import ShowMore from '../shell/ShowMore.svelte';
  import type { Pages } from '../shell/resource.svelte.ts';
  import Empty from '../ui/Empty.svelte';

  interface Props {
    about: string;
    add?: { label: string; onclick: () => void };
    pages: Pages<T>;
    empty: { icon: Component; title: string };
    head: Snippet;
    row: Snippet<[T]>;
  }
  let { about, add, pages, empty, head, row }: Props = $props();
</script>

<div class="row wrap">
  <p class="muted">{about}</p>
  {#if add}<button class="btn primary" onclick={add.onclick}><Plus />{add.label}</button>{/if}
</div>
<Loaded resource={pages}>
  {#snippet children({ items }: ListPage<T>)}
    <div class="card">
      {#if items.length > 0}
        <table class="fixed">
          <thead><tr>{@render head()}</tr></thead>
          <tbody>
            {#each items as item, index (index)}<tr>{@render row(item)}</tr>{/each}
          </tbody>
        </table>
      {:else}
        <Empty {...empty} />
      {/if}
    </div>
    <ShowMore {pages} />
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
