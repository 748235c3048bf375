<script lang="ts">
  import { itemsOf } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { raised } from '../forms/values.ts';
  import AddButton from './AddButton.svelte';
  import AnyControl from './AnyControl.svelte';
  import Entry from './Entry.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange, required }: ControlProps<'list'> = $props();
  const { draft } = getEditor();
  const items = $derived(itemsOf(value));
  const commit = (next: unknown[]) => onchange(next.length > 0 || required ? next : undefined);
</script>

{#each items as item, index (index)}
  {const label = $derived(`${control.noun} ${index + 1}`)}
  <Entry
    {label}
    onremove={() => commit(items.toSpliced(index, 1))}
    onraise={index > 0 ? () => commit(raised(items, index)) : undefined}
  >
    <AnyControl
      control={control.of}
      {label}
      required
      path={[...path, index]}
      value={item}
      onchange={(next) => commit(items.with(index, next))}
    />
  </Entry>
{/each}
<AddButton noun={control.noun} onclick={() => commit([...items, control.fresh(draft.definition)])} />
