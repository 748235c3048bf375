<script lang="ts" module>
  export interface Shown {
    title: string;
    about: string;
    texts: [label: string, text: string][];
  }
</script>

<script lang="ts">
  import CopyText from '../ui/CopyText.svelte';
  import Dialog from '../ui/Dialog.svelte';

  let { shown = $bindable() }: { shown?: Shown } = $props();
  const onclose = () => (shown = undefined);
</script>

{#if shown}
  <Dialog title={shown.title} {onclose} width="36rem">
    <p class="prose">{shown.about} Copy it now: it is not shown again.</p>
    {#each shown.texts as [label, text] (label)}
      {#if shown.texts.length > 1}<h3>{label}</h3>{/if}
      <CopyText label={label.toLowerCase()} {text} />
    {/each}
    {#snippet footer()}<button class="btn primary" onclick={onclose}>Done</button>{/snippet}
  </Dialog>
{/if}
