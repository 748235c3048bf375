<!-- @component The frame of the pages that come before a sign-in. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { focusField } from '../ui/focus.ts';

  let { title, lead, children }: { title: string; lead?: string; children: Snippet } = $props();
</script>

<svelte:head><title>{title} · Statewright</title></svelte:head>

<main {@attach focusField}>
  <div class="card stack">
    <img src="/icon.svg" alt="Statewright" />
    <div class="stack" style:--gap="0.375rem">
      <h1>{title}</h1>
      {#if lead}<p class="muted">{lead}</p>{/if}
    </div>
    {@render children()}
  </div>
</main>

<style>
  main {
    display: grid;
    place-items: center;
    min-height: 100dvh;
    padding: 1rem;
    background: radial-gradient(var(--border) 1px, transparent 1.5px) 0 0 / 20px 20px;
  }
  .card {
    --control: 2.25rem;
    gap: 1.25rem;
    width: min(25rem, 100%);
    padding: 2rem;
    box-shadow: var(--shadow-raised);
  }
  img {
    width: 2.25rem;
    height: 2.25rem;
  }
</style>
