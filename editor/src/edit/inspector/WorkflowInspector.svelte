<script lang="ts">
  import FormFields from '../controls/FormFields.svelte';
  import InlineFindings from '../controls/InlineFindings.svelte';
  import { getEditor } from '../editor.svelte.ts';
  import { findUnplacedFindings } from '../forms/values.ts';
  import { WORKFLOW_BASICS, WORKFLOW_SECTIONS } from '../forms/workflow.ts';
  import FormSection from './FormSection.svelte';

  const editor = getEditor();
  const FIELDS = [...WORKFLOW_BASICS, ...WORKFLOW_SECTIONS.flatMap((section) => section.fields)];
  const outsideStates = $derived(
    editor.findings.filter(({ segments }) => segments[0] !== 'states' || segments.length === 1),
  );
</script>

<div class="stack padded">
  <p class="muted small">Select a state or an event, or edit the workflow here.</p>
  <InlineFindings findings={findUnplacedFindings(outsideStates, [], FIELDS)} />
  <FormFields
    fields={WORKFLOW_BASICS}
    path={[]}
    value={editor.draft.definition}
    onchange={(next) => editor.set([], next)}
  />
</div>
{#each WORKFLOW_SECTIONS as section (section.title)}<FormSection {section} path={[]} />{/each}
