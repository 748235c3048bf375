<script lang="ts">
  import { classifyEdge, type EdgeKind } from '../../canvas/exits.ts';
  import { getAtPath, asString, type JsonPath } from '../../canvas/json.ts';
  import { paths } from '../../shell/paths.ts';
  import Group from '../controls/Group.svelte';
  import InlineFindings from '../controls/InlineFindings.svelte';
  import { getEditor } from '../editor.svelte.ts';
  import { EDGE_FORMS } from '../forms/edge.ts';
  import { findUnplacedFindings } from '../forms/values.ts';
  import { changeEdgeKind } from '../model/edits.ts';

  let { path, edge }: { path: JsonPath; edge: unknown } = $props();
  const editor = getEditor();

  const KINDS: [EdgeKind, string][] = [
    ['target', 'Move'],
    ['fork', 'Fork'],
    ['invoke', 'Invoke'],
  ];
  const kind = $derived(classifyEdge(edge));
  const fields = $derived(EDGE_FORMS[kind]);
  const invoked = $derived(asString(getAtPath(edge, 'invoke')));
</script>

<div class="kinds" role="group" aria-label="What the event does">
  {#each KINDS as [other, label] (other)}
    <button
      class="btn ghost small"
      aria-pressed={other === kind}
      onclick={() => other !== kind && editor.set(path, changeEdgeKind(edge, other))}
    >
      {label}
    </button>
  {/each}
</div>
<Group
  control={{ type: 'group', fields, shorthand: 'target' }}
  label="Edge"
  {path}
  value={edge}
  onchange={(next) => editor.set(path, next)}
/>
<InlineFindings findings={findUnplacedFindings(editor.findings, path, fields)} />
{#if invoked && editor.catalog.workflows.includes(invoked)}<a class="truncate" href={paths.workflow(invoked)}>
    Open {invoked}
  </a>{/if}

<style>
  .kinds {
    display: flex;
    padding: 2px;
    border: 1px solid var(--border);
    border-radius: 9px;
  }
  button {
    flex: 1;
  }
</style>
