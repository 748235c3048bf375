<script lang="ts">
  import Choice from './Choice.svelte';
  import Group from './Group.svelte';
  import GuardControl from './GuardControl.svelte';
  import ListControl from './ListControl.svelte';
  import MapControl from './MapControl.svelte';
  import NameChoice from './NameChoice.svelte';
  import type { ControlProps } from './props.ts';
  import Tags from './Tags.svelte';
  import TextControl from './TextControl.svelte';
  import ToolPicker from './ToolPicker.svelte';
  import ValueControl from './ValueControl.svelte';

  let { control, ...props }: ControlProps = $props();
  const { id, label, value, onchange } = $derived(props);
</script>

{#if control.type === 'text'}
  <TextControl {control} {...props} />
{:else if control.type === 'number'}
  <input
    {id}
    type="number"
    step="any"
    aria-label={label}
    data-typing
    placeholder="None"
    value={typeof value === 'number' ? value : ''}
    oninput={({ currentTarget: input }) => onchange(input.value === '' ? undefined : input.valueAsNumber)}
  />
{:else if control.type === 'flag'}
  {const { on } = $derived(control)}
  <input
    {id}
    type="checkbox"
    checked={value === on}
    onchange={({ currentTarget: box }) => onchange(box.checked ? on : undefined)}
  />
{:else if control.type === 'choice'}
  <Choice {control} {...props} />
{:else if control.type === 'name'}
  <NameChoice {control} {...props} />
{:else if control.type === 'tags'}
  <Tags {control} {...props} />
{:else if control.type === 'tools'}
  <ToolPicker {control} {...props} />
{:else if control.type === 'value'}
  <ValueControl {control} {...props} />
{:else if control.type === 'guard'}
  <GuardControl {control} {...props} />
{:else if control.type === 'group'}
  <Group {control} {...props} />
{:else if control.type === 'map'}
  <MapControl {control} {...props} />
{:else}
  <ListControl {control} {...props} />
{/if}
