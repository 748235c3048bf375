<script lang="ts">
  import Field from '../ui/Field.svelte';

  let { value = $bindable() }: { value: string } = $props();
</script>

<Field label="URL">
  <input
    type="url"
    required
    pattern="https?://.+"
    title="It begins with https:// or http://"
    placeholder="https://…"
    bind:value
  />
</Field>
