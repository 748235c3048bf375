<!-- @component A form that shows why it failed and keeps what was typed. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Notice from './Notice.svelte';
  import { UserAction } from './user-action.svelte.ts';

  interface Props {
    submit: string;
    /** The signal aborts when the form is closed. */
    onsubmit: (signal: AbortSignal) => unknown;
    oncancel?: () => void;
    danger?: boolean;
    /** The button spans the form. */
    wide?: boolean;
    children: Snippet;
  }
  let { submit, onsubmit, oncancel, danger = false, wide = false, children }: Props = $props();
  const action = new UserAction();
  const closed = new AbortController();
  $effect(() => () => closed.abort());

  function send(event: SubmitEvent) {
    event.preventDefault();
    void action.run(() => onsubmit(closed.signal));
  }

  /** In a long form, the error would push itself and the buttons out of sight. */
  function showFailure(buttons: HTMLElement) {
    if (action.error) buttons.scrollIntoView({ block: 'nearest' });
  }
</script>

<form class="stack" onsubmit={send} aria-busy={action.busy}>
  {@render children()}
  {#if action.error}<Notice tone="danger"><span class="prose">{action.error}</span></Notice>{/if}
  <div class="row" {@attach showFailure}>
    {#if oncancel}<button type="button" class="btn" onclick={oncancel}>Cancel</button>{/if}
    <button class={['btn', danger ? 'danger' : 'primary', { grow: wide }]}>{submit}</button>
  </div>
</form>

<style>
  form {
    gap: 0.875rem;
  }
  .row {
    justify-content: flex-end;
    margin-top: 0.25rem;
    scroll-margin: 1.25rem;
  }
  .grow {
    flex: 1;
  }
  [aria-busy='true'] button {
    opacity: 0.6;
    cursor: progress;
  }
</style>
