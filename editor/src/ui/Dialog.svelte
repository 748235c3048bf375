<!-- @component A modal that is open for as long as it is mounted. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { focusField, rememberFocus } from './focus.ts';

  interface Props {
    title: string;
    /** Without it the dialog cannot be dismissed. */
    onclose?: () => void;
    width?: string;
    children: Snippet;
    footer?: Snippet;
  }
  let { title, onclose, width = '28rem', children, footer }: Props = $props();
  const id = $props.id();

  function show(dialog: HTMLDialogElement) {
    const giveBack = rememberFocus(dialog);
    dialog.showModal();
    focusField(dialog);
    return giveBack;
  }
</script>

<dialog
  {@attach show}
  aria-labelledby={id}
  style:width
  onclose={({ currentTarget }) => (onclose ? onclose() : currentTarget.showModal())}
>
  <header class="row">
    <h2 {id} class="grow">{title}</h2>
    {#if onclose}
      <button type="button" class="btn ghost icon small" aria-label="Close" onclick={onclose}><X /></button>
    {/if}
  </header>
  <div class="body stack">{@render children()}</div>
  {#if footer}<footer class="row wrap">{@render footer()}</footer>{/if}
</dialog>

<style>
  dialog {
    --hover: var(--hover-raised);
    --border: var(--border-raised);
    max-width: calc(100vw - 1.5rem);
    max-height: calc(100dvh - 3rem);
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface-raised);
    box-shadow: var(--shadow-raised);
    color: var(--text);
    text-align: left;
    white-space: normal;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  dialog::backdrop {
    background: var(--scrim);
  }
  header {
    align-items: start;
    padding: 1rem 1rem 0.5rem 1.25rem;
  }
  h2 {
    padding-top: 0.15rem;
  }
  .body {
    padding: 0.375rem 1.25rem 1.25rem;
    overflow: auto;
  }
  footer {
    justify-content: flex-end;
    padding: 0.75rem 1.25rem;
    border-top: 1px solid var(--border);
  }
</style>
