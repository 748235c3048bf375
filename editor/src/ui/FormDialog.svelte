<!-- @component A dialog with one form. It closes once `onsubmit` has succeeded. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Dialog from './Dialog.svelte';
  import Form from './Form.svelte';

  interface Props {
    title: string;
    submit: string;
    onsubmit: (signal: AbortSignal) => unknown;
    onclose: () => void;
    danger?: boolean;
    width?: string;
    children: Snippet;
  }
  let { title, submit, onsubmit, onclose, danger, width, children }: Props = $props();

  async function send(signal: AbortSignal) {
    await onsubmit(signal);
    // After Cancel, `onclose` would close whichever dialog the parent has opened since.
    if (!signal.aborted) onclose();
  }
</script>

<Dialog {title} {onclose} {width}>
  <Form {submit} {danger} onsubmit={send} oncancel={onclose} {children} />
</Dialog>
