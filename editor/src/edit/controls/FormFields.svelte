<!-- @component Labelled controls for the fields of one object, each with its findings. -->
<script lang="ts">
  import { getAtPath, pathStartsWith, type JsonPath } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import type { FormField } from '../forms/form.ts';
  import { isFieldSet, withField } from '../forms/values.ts';
  import AnyControl from './AnyControl.svelte';
  import InlineFindings from './InlineFindings.svelte';

  interface Props {
    fields: FormField[];
    path: JsonPath;
    value: unknown;
    onchange: (value: unknown) => void;
    /** The heading above, which a field of the same name need not repeat. */
    under?: string;
  }
  let { fields, path, value, onchange, under }: Props = $props();
  const editor = getEditor();
  const prefix = $props.id();

  const NESTED = ['group', 'map', 'list', 'guard'];
  const shown = $derived(fields.filter((field) => isFieldSet(value, field) || (field.when?.(value) ?? true)));

  const asked = $derived(path.length === 2 ? editor.selection?.field : undefined);
  const reveal = (field: HTMLElement) => field.scrollIntoView({ block: 'start' });

  /** What lies deeper is shown by the nested form. */
  function filterFindings({ control, path: rest }: FormField) {
    const own = [...path, ...rest];
    const reach = own.length + (control.type === 'guard' ? 0 : 1);
    return editor.findings.filter(
      ({ segments }) =>
        pathStartsWith(segments, own) && (segments.length <= reach || !NESTED.includes(control.type)),
    );
  }
</script>

{#each shown as field (field.path.join())}
  {const { label, control, required } = $derived(field)}
  {const id = $derived(`${prefix}-${field.path.join('-')}`)}
  {const own = $derived(getAtPath(value, ...field.path))}
  {const hint = $derived('absent' in control && control.absent && own == null ? undefined : field.hint)}
  {const many = $derived(control.type === 'map' || control.type === 'list')}
  <div
    class={['field', { flag: control.type === 'flag' }]}
    role={many ? 'group' : undefined}
    aria-label={many ? label : undefined}
    {@attach field.path[0] === asked && reveal}
  >
    {#if !many}<label for={id}>{label}</label>{:else if label !== under}<span class="label">
        {label}
      </span>{/if}
    {#if many && hint}<p class="muted small">{hint}</p>{/if}
    <AnyControl
      {id}
      {label}
      {control}
      {required}
      path={[...path, ...field.path]}
      value={own}
      onchange={(next) => onchange(withField(value, field, next))}
    />
    {#if !many && hint}<p class="muted small">{hint}</p>{/if}
    <InlineFindings findings={filterFindings(field)} />
  </div>
{/each}

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem;
    scroll-margin-top: 3rem;
  }
  label,
  .label {
    font-size: var(--text-sm);
    font-weight: 550;
  }
  .flag {
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 0 0.4rem;
  }
  .flag > :global(*) {
    grid-column: 2;
  }
  .flag > :global(input) {
    grid-area: 1 / 1;
    margin: 0;
  }
</style>
