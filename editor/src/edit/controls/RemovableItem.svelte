<!-- @component One removable item of a list or a map. -->
<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Snippet } from 'svelte';
  import IconButton from './IconButton.svelte';

  interface Props {
    label: string;
    onremove: () => void;
    onraise?: () => void;
    heading?: Snippet;
    children: Snippet;
  }
  let { label, onremove, onraise, heading, children }: Props = $props();
</script>

<div class="entry stack" role="group" aria-label={label}>
  <div class="row">
    {#if heading}{@render heading()}{:else}<span class="title grow muted small">{label}</span>{/if}
    {#if onraise}
      <IconButton icon={ArrowUp} label="Move {label} up" title="Move up" class="small" onclick={onraise} />
    {/if}
    <IconButton icon={Trash} label="Remove {label}" title="Remove" class="small" onclick={onremove} />
  </div>
  {@render children()}
</div>

<style>
  .entry {
    --gap: 0.55rem;
    padding: 0.55rem 0.65rem 0.65rem;
    border: 1px solid var(--border);
    border-radius: 9px;
    background: var(--bg);
  }
  .title::first-letter {
    text-transform: uppercase;
  }
</style>
