<!-- @component Text to copy. Mostly it is a secret that was just made, so the button takes the focus. -->
<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import { showToast } from './toasts.svelte.ts';

  let { text, label, autofocus = true }: { text: string; label: string; autofocus?: boolean } = $props();
  let block = $state<HTMLElement>();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      showToast('Copied.');
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP.
      if (block) getSelection()?.selectAllChildren(block);
      showToast('Selected. Press Ctrl+C or ⌘C to copy.', 'neutral');
    }
  }
</script>

<div>
  <pre bind:this={block}>{text}</pre>
  <!-- svelte-ignore a11y_autofocus (the button that made the secret has just gone) -->
  <button {autofocus} type="button" class="btn ghost icon small" aria-label="Copy {label}" onclick={copy}>
    <Copy />
  </button>
</div>

<style>
  div {
    position: relative;
  }
  pre {
    padding-right: 2.75rem;
  }
  button {
    position: absolute;
    top: 0.4rem;
    right: 0.4rem;
  }
</style>
