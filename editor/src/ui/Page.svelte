<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    lead?: string | null;
    back?: { href: string; label: string };
    narrow?: boolean;
    actions?: Snippet;
    children: Snippet;
  }
  let { title, lead, back, narrow = false, actions, children }: Props = $props();
</script>

<svelte:head><title>{title} · Statewright</title></svelte:head>

<div class={['page stack', { narrow }]}>
  <header class="row wrap">
    <div class="titles stack">
      {#if back}<a class="muted truncate" href={back.href}>← {back.label}</a>{/if}
      <h1>{title}</h1>
      {#if lead}<p class="muted prose">{lead}</p>{/if}
    </div>
    {@render actions?.()}
  </header>
  {@render children()}
</div>

<style>
  .page {
    gap: 1rem;
    max-width: 72rem;
    margin: 0 auto;
    padding: 2rem clamp(0.875rem, 3vw, 2.5rem) 4rem;
  }
  .narrow {
    max-width: 52rem;
  }
  a {
    max-width: 100%;
  }
  header {
    row-gap: 0.75rem;
    margin-bottom: 0.375rem;
  }
  .titles {
    flex: 1 1 18rem;
    align-items: start;
    gap: 0.25rem;
  }
  @media (width <= 47.5em) {
    .page {
      padding-top: 1.125rem;
    }
  }
</style>
