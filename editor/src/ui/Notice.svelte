<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tone } from './tone.ts';

  let { tone = 'neutral', children }: { tone?: Tone; children: Snippet } = $props();
</script>

<div data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>{@render children()}</div>

<style>
  div {
    padding: 0.55rem 0.75rem;
    border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
    border-radius: var(--radius);
    background: var(--tone-soft);
    overflow-wrap: anywhere;
  }
</style>
