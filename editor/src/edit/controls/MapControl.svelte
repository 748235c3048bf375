<script lang="ts">
  import { entriesOf, freeName, keysOf, set } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import AddButton from './AddButton.svelte';
  import AnyControl from './AnyControl.svelte';
  import Entry from './Entry.svelte';
  import NameInput from './NameInput.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange, required }: ControlProps<'map'> = $props();
  const { draft } = getEditor();
  let added = $state<string>();

  function commit(name: string, entry: unknown) {
    const next = set(value, [name], entry);
    onchange(keysOf(next).length > 0 || required ? next : undefined);
  }

  function add() {
    added = freeName(control.noun, keysOf(value));
    commit(added, control.fresh(draft.definition));
  }
</script>

<!-- Keyed by place, so that the focus survives a rename. -->
{#each entriesOf(value) as [name, entry], index (index)}
  {const label = $derived(`${control.noun} ${name}`)}
  <Entry {label} onremove={() => commit(name, undefined)}>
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
  </Entry>
{/each}
<AddButton noun={control.noun} onclick={add} />
