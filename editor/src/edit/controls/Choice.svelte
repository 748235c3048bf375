<script lang="ts">
  import { formatTypedValue } from '../forms/values.ts';
  import type { ControlProps } from './props.ts';

  let { control, value, onchange, label, id }: Omit<ControlProps<'choice'>, 'path'> = $props();
  const chosen = $derived(control.options.findIndex(([option]) => option === value));
  const stray = $derived(chosen < 0 && value != null && value !== '');
</script>

<select
  {id}
  aria-label={label}
  aria-invalid={stray}
  value={stray ? 'stray' : String(chosen)}
  onchange={({ currentTarget }) => onchange(control.options[Number(currentTarget.value)]?.[0])}
>
  {#if control.blank}<option value="-1">{control.blank}</option>{:else if chosen < 0}<option
      value="-1"
      disabled
    >
      Choose…
    </option>{/if}
  {#if stray}<option value="stray" disabled>{formatTypedValue(value)} (unknown)</option>{/if}
  {#each control.options as [, text], index (index)}<option value={String(index)}>{text}</option>{/each}
</select>
