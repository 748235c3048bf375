<script lang="ts">
  import type { Snippet } from 'svelte';
  import Notice from '../ui/Notice.svelte';

  let { children }: { children: Snippet } = $props();
</script>

<Notice tone="waiting">
  {@render children()} Whoever operates this stack can start one with
  <code class="nowrap">statewright up --runner</code>.
</Notice>
