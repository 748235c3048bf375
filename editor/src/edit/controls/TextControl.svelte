<script lang="ts">
  import { asString } from '../../canvas/json.ts';
  import type { ControlProps } from './props.ts';
  import Suggestions from './Suggestions.svelte';

  let { control, value, onchange, label, id, required }: ControlProps<'text'> = $props();
  const list = $props.id();

  const shared = $derived({
    id,
    'aria-label': label,
    'data-typing': true,
    class: { mono: control.code },
    spellcheck: !control.code,
    oninput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      onchange(currentTarget.value || (required ? '' : undefined)),
  });
</script>

{#if control.multiline}
  <textarea {...shared} rows="2" value={asString(value) ?? ''}></textarea>
{:else}
  <input {...shared} autocomplete="off" list={control.suggest && list} value={asString(value) ?? ''} />
  {#if control.suggest}<Suggestions id={list} of={control.suggest} />{/if}
{/if}

<style>
  textarea {
    min-height: 3.25rem;
    max-height: 16rem;
    field-sizing: content;
  }
</style>
