<!-- @component Labels the one control inside it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, hint, children }: { label: string; hint?: string | null; children: Snippet } = $props();
  const id = $props.id();

  function link(field: HTMLElement) {
    const control = field.querySelector('input, select, textarea');
    control?.setAttribute('id', id);
    if (hint) control?.setAttribute('aria-describedby', `${id}-hint`);
  }
</script>

<div {@attach link}>
  <label for={id}>{label}</label>
  {@render children()}
  {#if hint}<p id="{id}-hint" class="muted small">{hint}</p>{/if}
</div>

<style>
  div {
    display: flex;
    flex-direction: column;
    gap: 0.3rem;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  label {
    font-weight: 500;
  }
</style>
