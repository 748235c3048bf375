<script lang="ts">
  import { formatTypedValue } from '../forms/values.ts';
  import { createOnDemandOptions } from './on-demand.svelte.ts';
  import type { ControlProps } from './props.ts';

  let { control, value, onchange, label, id }: Omit<ControlProps<'choice'>, 'path'> = $props();
  const chosen = $derived(control.options.findIndex(([option]) => option === value));
  const stray = $derived(chosen < 0 && value != null && value !== '');
  const options = createOnDemandOptions(() => control.options.length);
</script>

<select
  {id}
  aria-label={label}
  aria-invalid={stray}
  value={stray ? 'stray' : String(chosen)}
  {...options.handlers}
  onchange={({ currentTarget }) => onchange(control.options[Number(currentTarget.value)]?.[0])}
>
  {#if control.blank}<option value="-1">{control.blank}</option>{:else if chosen < 0}<option
      value="-1"
      disabled
    >
      Choose…
    </option>{/if}
  {#if stray}<option value="stray" disabled>{formatTypedValue(value)} (unknown)</option>{/if}
  {#each options.ready ? control.options.keys() : [chosen].filter((index) => index >= 0) as index (index)}
    <option value={String(index)}>{control.options[index]?.[1]}</option>
  {/each}
</select>
