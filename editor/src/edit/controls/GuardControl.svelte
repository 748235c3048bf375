<!-- @component A guard by name, a comparison, or other guards combined. -->
<script lang="ts">
  import { guardText } from '../../canvas/exits.ts';
  import { get, isObject, itemsOf, keysOf, set } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { COMPARISON, freshComparison } from '../forms/workflow.ts';
  import Choice from './Choice.svelte';
  import Fields from './Fields.svelte';
  import GuardControl from './GuardControl.svelte';
  import ListControl from './ListControl.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange, label, id, required }: ControlProps<'guard'> = $props();
  const { draft } = getEditor();

  // Symbols, so that no guard's name can be mistaken for a form.
  const FORMS = { field: Symbol(), all: Symbol(), any: Symbol(), not: Symbol() };
  const COMBINERS = ['all', 'any', 'not'] as const;

  const form = $derived(
    isObject(value) ? (COMBINERS.find((key) => get(value, key) != null) ?? 'field') : undefined,
  );
  const names = $derived(control.inPlace ? [] : keysOf(get(draft.definition, 'guards')));
  const options = $derived([
    ...names.map((name) => [name, name] as const),
    [FORMS.field, 'A condition'] as const,
    [FORMS.all, 'All of…'] as const,
    [FORMS.any, 'Any of…'] as const,
    [FORMS.not, 'Not…'] as const,
  ]);
  const named = $derived(typeof value === 'string' ? get(draft.definition, 'guards', value) : undefined);

  /** What was there becomes a part of the new form. */
  function choose(choice: unknown) {
    const own = form && form !== 'field' ? [get(value, form)].flat() : itemsOf(value == null ? [] : [value]);
    const parts = own.length > 0 ? own : [freshComparison(draft.definition)];
    if (choice === FORMS.all) onchange({ all: parts });
    else if (choice === FORMS.any) onchange({ any: parts });
    else if (choice === FORMS.not) onchange({ not: value ?? parts[0] });
    else if (choice === FORMS.field)
      onchange(parts.find((part) => get(part, 'op')) ?? freshComparison(draft.definition));
    else onchange(choice);
  }
</script>

<Choice
  {id}
  {label}
  control={{ type: 'choice', options, blank: required ? undefined : 'None' }}
  value={form ? FORMS[form] : value}
  onchange={choose}
/>
{#if named}<p class="muted mono prose">{guardText(named)}</p>{/if}
{#if form}
  <div class={['stack', { indented: !required }]}>
    {#if form === 'field'}
      <Fields fields={COMPARISON} {path} {value} {onchange} />
    {:else}
      {const inner = $derived({
        path: [...path, form],
        value: get(value, form),
        onchange: (next: unknown) => onchange(set(value, [form], next)),
        required: true,
      })}
      {#if form === 'not'}
        <GuardControl control={{ type: 'guard' }} label="Guard that must fail" {...inner} />
      {:else}
        <ListControl
          control={{ type: 'list', of: { type: 'guard' }, noun: 'guard', fresh: freshComparison }}
          {label}
          {...inner}
        />
      {/if}
    {/if}
  </div>
{/if}

<style>
  div {
    --gap: 0.5rem;
  }
  .indented {
    margin-top: 0.25rem;
    padding-left: 0.7rem;
    border-left: 2px solid var(--accent-soft);
  }
</style>
