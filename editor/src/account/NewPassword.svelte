<script lang="ts">
  import Field from '../ui/Field.svelte';

  let { label, value = $bindable() }: { label: string; value: string } = $props();
</script>

<Field {label} hint="At least 10 characters.">
  <input type="password" autocomplete="new-password" minlength="10" required bind:value />
</Field>
