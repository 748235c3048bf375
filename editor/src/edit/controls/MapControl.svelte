<script lang="ts">
  import { listEntries, pickUnusedName, listKeys, setAtPath } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import AddButton from './AddButton.svelte';
  import AnyControl from './AnyControl.svelte';
  import RemovableItem from './RemovableItem.svelte';
  import NameInput from './NameInput.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange, required }: ControlProps<'map'> = $props();
  const { draft } = getEditor();
  let added = $state<string>();

  function commit(name: string, entry: unknown) {
    const next = setAtPath(value, [name], entry);
    onchange(listKeys(next).length > 0 || required ? next : undefined);
  }

  function add() {
    added = pickUnusedName(control.noun, listKeys(value));
    commit(added, control.fresh(draft.definition));
  }
</script>

<!-- Keyed by place, so that the focus survives a rename. -->
{#each listEntries(value) as [name, entry], index (index)}
  {const label = $derived(`${control.noun} ${name}`)}
  <RemovableItem {label} onremove={() => commit(name, undefined)}>
    {#snippet heading()}<NameInput
        {path}
        {name}
        label="Name of the {control.noun}"
        offered={name === added}
      />{/snippet}
    <AnyControl
      control={control.of}
      {label}
      required
      path={[...path, name]}
      value={entry}
      onchange={(next) => commit(name, next)}
    />
  </RemovableItem>
{/each}
<AddButton noun={control.noun} onclick={add} />
