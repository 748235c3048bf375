<!-- @component A guard by name, a comparison, or other guards combined. -->
<script lang="ts">
  import { describeGuard } from '../../canvas/exits.ts';
  import { getAtPath, isObject, asArray, listKeys, setAtPath } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { COMPARISON, createComparison } from '../forms/workflow.ts';
  import Choice from './Choice.svelte';
  import FormFields from './FormFields.svelte';
  import GuardControl from './GuardControl.svelte';
  import ListControl from './ListControl.svelte';
  import type { ControlProps } from './props.ts';

  let { control, path, value, onchange, label, id, required }: ControlProps<'guard'> = $props();
  const { draft } = getEditor();

  // Symbols, so that no guard's name can be mistaken for a form.
  const FORMS = { field: Symbol(), all: Symbol(), any: Symbol(), not: Symbol() };
  const COMBINERS = ['all', 'any', 'not'] as const;

  const form = $derived(
    isObject(value) ? (COMBINERS.find((key) => getAtPath(value, key) != null) ?? 'field') : undefined,
  );
  const names = $derived(control.inPlace ? [] : listKeys(getAtPath(draft.definition, 'guards')));
  const options = $derived([
    ...names.map((name) => [name, name] as const),
    [FORMS.field, 'A condition'] as const,
    [FORMS.all, 'All of…'] as const,
    [FORMS.any, 'Any of…'] as const,
    [FORMS.not, 'Not…'] as const,
  ]);
  const named = $derived(
    typeof value === 'string' ? getAtPath(draft.definition, 'guards', value) : undefined,
  );

  /** What was there becomes a part of the new form. */
  function choose(choice: unknown) {
    const own =
      form && form !== 'field' ? [getAtPath(value, form)].flat() : asArray(value == null ? [] : [value]);
    const parts = own.length > 0 ? own : [createComparison(draft.definition)];
    if (choice === FORMS.all) onchange({ all: parts });
    else if (choice === FORMS.any) onchange({ any: parts });
    else if (choice === FORMS.not) onchange({ not: value ?? parts[0] });
    else if (choice === FORMS.field)
      onchange(parts.find((part) => getAtPath(part, 'op')) ?? createComparison(draft.definition));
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
{#if named}<p class="muted mono prose">{describeGuard(named)}</p>{/if}
{#if form}
  <div class={['stack', { indented: !required }]}>
    {#if form === 'field'}
      <FormFields fields={COMPARISON} {path} {value} {onchange} />
    {:else}
      {const inner = $derived({
        path: [...path, form],
        value: getAtPath(value, form),
        onchange: (next: unknown) => onchange(setAtPath(value, [form], next)),
        required: true,
      })}
      {#if form === 'not'}
        <GuardControl control={{ type: 'guard' }} label="Guard that must fail" {...inner} />
      {:else}
        <ListControl
          control={{ type: 'list', of: { type: 'guard' }, noun: 'guard', fresh: createComparison }}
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
