<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import X from '@lucide/svelte/icons/x';
  import { dismissToast, toasts } from './toasts.svelte.ts';
</script>

<div class="toasts stack" role="status">
  {#each toasts as { id, text, tone } (id)}
    <div class="toast row card" data-tone={tone}>
      {#if tone === 'success'}<CircleCheck class="toned" />{:else}<CircleAlert class="toned" />{/if}
      <span class="grow prose">{text}</span>
      <button class="btn ghost icon small" aria-label="Dismiss" onclick={() => dismissToast(id)}>
        <X />
      </button>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    bottom: 1rem;
    left: 50%;
    z-index: 100;
    align-items: center;
    gap: 0.5rem;
    width: min(30rem, 100vw - 2rem);
    translate: -50%;
    pointer-events: none;
  }
  .toast {
    padding: 0.5rem 0.5rem 0.5rem 0.875rem;
    background: var(--surface-raised);
    box-shadow: var(--shadow-raised);
    pointer-events: auto;
  }
</style>
