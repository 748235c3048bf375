<script lang="ts">
  import { expandShorthand, collapseShorthand } from '../model/edits.ts';
  import FormFields from './FormFields.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange }: ControlProps<'group'> = $props();
  const { fields, shorthand } = $derived(control);
</script>

<FormFields
  {fields}
  {path}
  value={shorthand ? expandShorthand(value, shorthand) : value}
  onchange={(next) => onchange(shorthand ? collapseShorthand(next, shorthand) : next)}
/>
