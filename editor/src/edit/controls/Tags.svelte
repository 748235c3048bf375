<!-- @component A list of short texts. With `absent`, having no list differs from having an empty one. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { asArray } from '../../canvas/json.ts';
  import { formatValue } from '../../ui/format.ts';
  import { parseTypedValue, formatTypedValue } from '../forms/values.ts';
  import type { ControlProps } from './props.ts';
  import Suggestions from './Suggestions.svelte';

  let {
    control,
    value,
    onchange,
    label,
    id,
    required,
    children,
  }: ControlProps<'tags'> & { children?: Snippet } = $props();
  const list = $props.id();
  const items = $derived(asArray(value));
  const textOf = $derived(control.values ? formatTypedValue : formatValue);

  const commit = (next: unknown[]) =>
    onchange(next.length > 0 || required || control.absent ? next : undefined);

  function add(input: HTMLInputElement) {
    const text = input.value.trim();
    const item = control.values ? parseTypedValue(text) : text;
    input.value = '';
    if (text && !items.includes(item)) commit([...items, item]);
  }

  function press({
    key,
    isComposing,
    currentTarget: input,
  }: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (key === 'Enter' && !isComposing) add(input);
  }
</script>

{#if control.absent}
  <label class="row small">
    <input
      type="checkbox"
      checked={value == null}
      onchange={({ currentTarget: box }) => onchange(box.checked ? undefined : [])}
    />
    {control.absent}
  </label>
{/if}
{#if !control.absent || value != null}
  <div class="tags">
    {#each items as item, index (index)}
      <span class="tag mono">
        {textOf(item)}
        <button
          type="button"
          aria-label="Remove {textOf(item)}"
          onclick={() => commit(items.toSpliced(index, 1))}
        >
          <X />
        </button>
      </span>
    {/each}
    <input
      {id}
      class="mono"
      aria-label={label}
      autocomplete="off"
      list={control.suggest && list}
      placeholder={items.length === 0 && control.placeholder ? `such as ${control.placeholder}` : 'Add…'}
      onkeydown={press}
      onchange={({ currentTarget }) => add(currentTarget)}
    />
    {@render children?.()}
  </div>
  {#if control.suggest}<Suggestions id={list} of={control.suggest} />{/if}
{/if}

<style>
  label input {
    margin: 0;
  }
  .tags {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 3px;
    padding: 3px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
  }
  .tags:has(input:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  .tags input {
    flex: 1 1 3.5rem;
    width: 0;
    min-height: 24px;
    padding: 0 0.35rem;
    border: 0;
    outline: 0;
  }
  .tag {
    display: inline-flex;
    align-items: center;
    padding-left: 0.45rem;
    border-radius: 5px;
    background: var(--hover);
    overflow-wrap: anywhere;
  }
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 22px;
    height: 24px;
    padding: 0;
    border: 0;
    background: none;
    color: var(--text-muted);
    cursor: pointer;
  }
  button:hover {
    color: var(--danger);
  }
</style>
