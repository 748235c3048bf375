<script lang="ts">
  import type { FieldDefinition } from '@statewright/engine/internal';
  import Field from '../ui/Field.svelte';
  import { formatLabel } from '../ui/format.ts';
  import { MAX_FILE_MB } from './inputs.ts';

  interface Props {
    name: string;
    field: FieldDefinition;
    onchange: (entry: string | File | undefined) => void;
  }
  let { name, field, onchange }: Props = $props();

  const HINTS: Partial<Record<FieldDefinition['type'], string>> = {
    array: 'One item a line.',
    object: 'As JSON.',
    file: `Up to ${MAX_FILE_MB} MB.`,
  };
  const { type, required, description } = $derived(field);
  const hint = $derived(
    [description?.trim().replace(/([^.?!])$/, '$1.'), !field.enum && HINTS[type]].filter(Boolean).join(' '),
  );
  const options = $derived(
    field.enum?.map((value, index) => [String(index), String(value)]) ??
      (type === 'boolean'
        ? [
            ['true', 'Yes'],
            ['false', 'No'],
          ]
        : undefined),
  );

  const oninput = ({ currentTarget }: { currentTarget: { value: string } }) => onchange(currentTarget.value);
</script>

<Field label="{formatLabel(name)}{required ? '' : ' (optional)'}" {hint}>
  {#if options}
    <select {required} {oninput}>
      <option value="">Choose…</option>
      {#each options as [value, text] (value)}<option {value}>{text}</option>{/each}
    </select>
  {:else if type === 'file'}
    <input type="file" {required} onchange={({ currentTarget }) => onchange(currentTarget.files?.[0])} />
  {:else if type === 'number' || type === 'integer'}
    <input type="number" step={type === 'integer' ? 1 : 'any'} {required} {oninput} />
  {:else}
    <textarea rows="3" class={{ mono: type === 'object' }} {required} {oninput}></textarea>
  {/if}
</Field>
