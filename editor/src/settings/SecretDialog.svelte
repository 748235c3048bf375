<script lang="ts" module>
  export interface RevealedSecret {
    title: string;
    about: string;
    texts: [label: string, text: string][];
  }
</script>

<script lang="ts">
  import CopyText from '../ui/CopyText.svelte';
  import Dialog from '../ui/Dialog.svelte';

  let { revealed = $bindable() }: { revealed?: RevealedSecret } = $props();
  const onclose = () => (revealed = undefined);
</script>

{#if revealed}
  <Dialog title={revealed.title} {onclose} width="36rem">
    <p class="prose">{revealed.about} Copy it now: it is not shown again.</p>
    {#each revealed.texts as [label, text] (label)}
      {#if revealed.texts.length > 1}<h3>{label}</h3>{/if}
      <CopyText label={label.toLowerCase()} {text} />
    {/each}
    {#snippet footer()}<button class="btn primary" onclick={onclose}>Done</button>{/snippet}
  </Dialog>
{/if}
