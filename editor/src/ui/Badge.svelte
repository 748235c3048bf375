<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tone } from './tone.ts';

  interface Props {
    tone?: Tone;
    dot?: boolean;
    title?: string;
    children: Snippet;
  }
  let { tone = 'neutral', dot = false, title, children }: Props = $props();
</script>

<span class={['badge', { dot }]} data-tone={tone} {title}>{@render children()}</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 0.35rem;
    padding: 0.0625rem 0.5rem;
    border-radius: 1rem;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }
  .dot::before {
    content: '';
    width: 6px;
    height: 6px;
    border-radius: 50%;
    background: currentColor;
  }
</style>
