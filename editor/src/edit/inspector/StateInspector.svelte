<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { getEdgeTarget } from '../../canvas/exits.ts';
  import { listEntries, getAtPath } from '../../canvas/json.ts';
  import FormFields from '../controls/FormFields.svelte';
  import InlineFindings from '../controls/InlineFindings.svelte';
  import { createOnDemandOptions } from '../controls/on-demand.svelte.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { listNames } from '../forms/names.ts';
  import { isFinal, STATE_BASICS, STATE_EXITS, STATE_SECTIONS, STATE_TOOLS } from '../forms/state.ts';
  import { findUnplacedFindings } from '../forms/values.ts';
  import CollapsibleSection from './CollapsibleSection.svelte';
  import FormSection from './FormSection.svelte';
  import SelectionHeading from './SelectionHeading.svelte';

  let { name }: { name: string } = $props();
  const editor = getEditor();
  let target = $state<string>();

  const path = $derived(['states', name]);
  const value = $derived(getAtPath(editor.draft.definition, ...path));
  const events = $derived(listEntries(getAtPath(value, 'on')));
  const placed = $derived([
    ...STATE_BASICS,
    ...STATE_EXITS,
    ...[STATE_TOOLS, ...STATE_SECTIONS].flatMap((section) => section.fields),
    ...events.map(([event]) => ({ path: ['on', event] })),
  ]);
  const targets = $derived(listNames('targets', editor.draft.definition, editor.catalog));
  const options = createOnDemandOptions(() => targets.length);
  const onchange = (next: unknown) => editor.set(path, next);
</script>

<div class="stack padded">
  <SelectionHeading state={name} />
  <FormFields fields={STATE_BASICS} {path} {value} {onchange} />
  <InlineFindings findings={findUnplacedFindings(editor.findings, path, placed)} />
</div>
<FormSection section={STATE_TOOLS} {path} open />
{#if !isFinal(value) || events.length > 0}
  <CollapsibleSection title="Events" count={0} wanted>
    <ul class="plain">
      {#each events as [event, edges] (event)}
        <li>
          <button class="row" onclick={() => editor.select({ state: name, event })}>
            <span class="mono truncate">{event}</span><ArrowRight />
            <span class="grow truncate muted">{[edges].flat().map(getEdgeTarget).join(' or ')}</span>
          </button>
        </li>
      {/each}
    </ul>
    <div class="row">
      <select class="grow" aria-label="Connect to" bind:value={target} {...options.handlers}>
        <option value={undefined} disabled>Connect to…</option>
        {#each options.ready ? targets : [] as other (other)}<option value={other}>
            {other}
          </option>{/each}
      </select>
      <button
        class="btn"
        disabled={target === undefined}
        onclick={() => target !== undefined && editor.connect(name, target)}
      >
        Add event
      </button>
    </div>
    <FormFields fields={STATE_EXITS} {path} {value} {onchange} />
  </CollapsibleSection>
{/if}
{#each STATE_SECTIONS as section (section.title)}<FormSection {section} {path} />{/each}

<style>
  ul {
    margin: 0 -0.4rem;
  }
  ul:empty {
    display: none;
  }
  li button {
    width: 100%;
    padding: 0.25rem 0.4rem;
    border: 0;
    border-radius: 5px;
    background: none;
    text-align: left;
    cursor: pointer;
  }
  li button:hover {
    background: var(--hover);
  }
  li :global(svg) {
    color: var(--text-muted);
  }
</style>
