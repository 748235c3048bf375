<script lang="ts">
  import { getAtPath, isObject, listKeys, pathStartsWith, type JsonPath } from '../../canvas/json.ts';
  import FormFields from '../controls/FormFields.svelte';
  import { getEditor } from '../editor.svelte.ts';
  import type { FormField, FormSectionSpec } from '../forms/form.ts';
  import { isFieldSet } from '../forms/values.ts';
  import { SEVERITY_TONES } from '../severity.ts';
  import CollapsibleSection from './CollapsibleSection.svelte';

  let {
    section,
    path,
    open = false,
  }: { section: FormSectionSpec; path: JsonPath; open?: boolean } = $props();
  const editor = getEditor();
  const { title, fields, when } = $derived(section);
  const owner = $derived(getAtPath(editor.draft.definition, ...path));

  function countEntries(field: FormField): number {
    const value = getAtPath(owner, ...field.path);
    if (field.control.type === 'list' && Array.isArray(value)) return value.length;
    return isObject(value) ? listKeys(value).length : Number(isFieldSet(owner, field));
  }

  const count = $derived(fields.reduce((sum, field) => sum + countEntries(field), 0));
  const holds = (segments: JsonPath) =>
    fields.some((field) => pathStartsWith(segments, [...path, ...field.path]));
  const asked = $derived(fields.some((field) => field.path[0] === editor.selection?.field));
  const worstFinding = $derived(editor.findings.find(({ segments }) => holds(segments)));
</script>

{#if count > 0 || (when?.(owner) ?? true)}
  <CollapsibleSection
    {title}
    count={open ? 0 : count}
    tone={worstFinding && SEVERITY_TONES[worstFinding.severity]}
    wanted={open || asked || holds(editor.shownFinding?.segments ?? [])}
  >
    <FormFields {fields} {path} under={title} value={owner} onchange={(next) => editor.set(path, next)} />
  </CollapsibleSection>
{/if}
