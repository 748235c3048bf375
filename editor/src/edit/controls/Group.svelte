<script lang="ts">
  import { longForm, shortForm } from '../model/edits.ts';
  import Fields from './Fields.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange }: ControlProps<'group'> = $props();
  const { fields, shorthand } = $derived(control);
</script>

<Fields
  {fields}
  {path}
  value={shorthand ? longForm(value, shorthand) : value}
  onchange={(next) => onchange(shorthand ? shortForm(next, shorthand) : next)}
/>
