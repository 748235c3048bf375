<script lang="ts" module>
  export interface Doubt {
    /** Such as "Revoke", which also names the button. */
    verb: string;
    subject: string;
    consequence: string;
    act: () => Promise<unknown>;
  }
</script>

<script lang="ts">
  import FormDialog from '../ui/FormDialog.svelte';

  let { doubt = $bindable(), ondone }: { doubt?: Doubt; ondone: () => Promise<void> } = $props();

  async function act() {
    await doubt?.act();
    await ondone();
  }
</script>

{#if doubt}
  <FormDialog
    title="{doubt.verb} “{doubt.subject}”?"
    submit={doubt.verb}
    danger
    onsubmit={act}
    onclose={() => (doubt = undefined)}
  >
    <p>{doubt.consequence}</p>
  </FormDialog>
{/if}
