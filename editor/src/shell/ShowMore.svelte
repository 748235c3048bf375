<script lang="ts" generics="T">
  import type { PagedQuery } from './queries.ts';

  let { query }: { query: PagedQuery<T> } = $props();
</script>

{#if query.hasNextPage}<button class="btn" onclick={() => query.fetchNextPage()}>Show more</button>{/if}

<style>
  button {
    align-self: center;
  }
</style>
