<script lang="ts">
  import { asArray } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { moveItemUp } from '../forms/values.ts';
  import AddButton from './AddButton.svelte';
  import AnyControl from './AnyControl.svelte';
  import RemovableItem from './RemovableItem.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange, required }: ControlProps<'list'> = $props();
  const { draft } = getEditor();
  const items = $derived(asArray(value));
  const commit = (next: unknown[]) => onchange(next.length > 0 || required ? next : undefined);
</script>

{#each items as item, index (index)}
  {const label = $derived(`${control.noun} ${index + 1}`)}
  <RemovableItem
    {label}
    onremove={() => commit(items.toSpliced(index, 1))}
    onraise={index > 0 ? () => commit(moveItemUp(items, index)) : undefined}
  >
    <AnyControl
      control={control.of}
      {label}
      required
      path={[...path, index]}
      value={item}
      onchange={(next) => commit(items.with(index, next))}
    />
  </RemovableItem>
{/each}
<AddButton noun={control.noun} onclick={() => commit([...items, control.fresh(draft.definition)])} />
