<script lang="ts" generics="T">
  import type { Pages } from './resource.svelte.ts';

  let { pages }: { pages: Pages<T> } = $props();
</script>

{#if pages.value?.next}<button class="btn" onclick={pages.more}>Show more</button>{/if}

<style>
  button {
    align-self: center;
  }
</style>
