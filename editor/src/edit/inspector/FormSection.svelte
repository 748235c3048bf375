<script lang="ts">
  import { get, isObject, keysOf, startsWith, type Path } from '../../canvas/json.ts';
  import Fields from '../controls/Fields.svelte';
  import { getEditor } from '../editor.svelte.ts';
  import type { Field, Section } from '../forms/form.ts';
  import { isSet } from '../forms/values.ts';
  import { SEVERITY_TONES } from '../severity.ts';
  import Fold from './Fold.svelte';

  let { section, path, open = false }: { section: Section; path: Path; open?: boolean } = $props();
  const editor = getEditor();
  const { title, fields, when } = $derived(section);
  const owner = $derived(get(editor.draft.definition, ...path));

  function sizeOf(field: Field): number {
    const value = get(owner, ...field.path);
    if (field.control.type === 'list' && Array.isArray(value)) return value.length;
    return isObject(value) ? keysOf(value).length : Number(isSet(owner, field));
  }

  const count = $derived(fields.reduce((sum, field) => sum + sizeOf(field), 0));
  const holds = (segments: Path) => fields.some((field) => startsWith(segments, [...path, ...field.path]));
  const asked = $derived(fields.some((field) => field.path[0] === editor.selection?.field));
  const gravest = $derived(editor.findings.find(({ segments }) => holds(segments)));
</script>

{#if count > 0 || (when?.(owner) ?? true)}
  <Fold
    {title}
    count={open ? 0 : count}
    tone={gravest && SEVERITY_TONES[gravest.severity]}
    wanted={open || asked || holds(editor.shown?.segments ?? [])}
  >
    <Fields {fields} {path} under={title} value={owner} onchange={(next) => editor.set(path, next)} />
  </Fold>
{/if}
