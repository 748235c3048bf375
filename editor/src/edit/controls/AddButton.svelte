<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';

  let { noun, onclick }: { noun: string; onclick: () => void } = $props();
</script>

<button type="button" class="btn small" {onclick}><Plus /> Add {noun}</button>

<style>
  button {
    place-self: start;
  }
</style>
