<script lang="ts" module>
  export interface Confirmation {
    /** Such as "Revoke", which also names the button. */
    verb: string;
    subject: string;
    consequence: string;
    act: () => Promise<unknown>;
  }
</script>

<script lang="ts">
  import FormDialog from '../ui/FormDialog.svelte';

  let { confirmation = $bindable() }: { confirmation?: Confirmation } = $props();
</script>

{#if confirmation}
  <FormDialog
    title="{confirmation.verb} “{confirmation.subject}”?"
    submit={confirmation.verb}
    danger
    onsubmit={confirmation.act}
    onclose={() => (confirmation = undefined)}
  >
    <p>{confirmation.consequence}</p>
  </FormDialog>
{/if}
