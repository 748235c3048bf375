<!-- @component Any JSON value. Guards do not coerce, so it says which type the text was read as. -->
<script lang="ts">
  import { isSameJson } from '../../canvas/json.ts';
  import { parseTypedValue, formatTypedValue } from '../forms/values.ts';
  import type { ControlProps } from './props.ts';

  let { value, onchange, label, id }: ControlProps<'value'> = $props();
  let typed = $state<string>();

  const text = $derived(
    typed !== undefined && isSameJson(parseTypedValue(typed), value) ? typed : formatTypedValue(value),
  );
  const type = $derived.by(() => {
    if (value == null) return value === null ? 'null' : '';
    return Array.isArray(value) ? 'list' : typeof value === 'string' ? 'text' : typeof value;
  });

  function edit({ currentTarget }: { currentTarget: HTMLInputElement }) {
    typed = currentTarget.value;
    onchange(parseTypedValue(typed));
  }
</script>

<div>
  <input {id} class="mono" aria-label={label} data-typing autocomplete="off" value={text} oninput={edit} />
  <span class="muted small">{type}</span>
</div>

<style>
  div {
    position: relative;
  }
  input {
    width: 100%;
    padding-right: 4rem;
  }
  span {
    position: absolute;
    top: 50%;
    right: 0.6rem;
    translate: 0 -50%;
    pointer-events: none;
  }
</style>
