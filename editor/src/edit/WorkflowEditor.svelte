<script lang="ts">
  import type { WorkflowDetail } from '@statewright/api';
  import { untrack } from 'svelte';
  import { importOnce } from '../shell/import-once.ts';
  import ImportFailed from '../shell/ImportFailed.svelte';
  import { createApiQuery } from '../shell/queries.ts';
  import { route } from '../shell/router.svelte.ts';
  import SimulatorPanel from '../simulator/SimulatorPanel.svelte';
  import { SimulatedRun } from '../simulator/simulated-run.svelte.ts';
  import WhatIfPanel from '../simulator/WhatIfPanel.svelte';
  import Notice from '../ui/Notice.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';
  import Banners from './Banners.svelte';
  import Canvas from './Canvas.svelte';
  import { Editor, setEditor, type EditorTab } from './editor.svelte.ts';
  import FindingsBar from './FindingsBar.svelte';
  import Inspector from './inspector/Inspector.svelte';
  import Toolbar from './Toolbar.svelte';
  import ConflictDialog from './versions/ConflictDialog.svelte';

  let { latest }: { latest: WorkflowDetail } = $props();
  const editor = setEditor(new Editor(untrack(() => latest)));
  const simulated = new SimulatedRun(() => editor.workflow);
  const loadJsonPane = importOnce(() => import('./json/JsonPane.svelte'));

  const CHECK_DELAY_MS = 150;
  const TABS: [EditorTab, string][] = [
    ['inspect', 'Inspect'],
    ['json', 'JSON'],
    ['simulate', 'Simulate'],
    ['what-if', 'What if'],
  ];

  if (route.query('whatif')) editor.tab = 'what-if';

  $effect(() => {
    const { source } = editor.draft;
    const timer = setTimeout(() => (editor.validatedDefinition = source), CHECK_DELAY_MS);
    return () => clearTimeout(timer);
  });
  const saved = createApiQuery('GET /api/workflows/:name', () => ({ params: { name: editor.name } }));
  $effect(() => {
    const { data } = saved;
    if (data) untrack(() => editor.receive(data).catch(toastError));
  });
</script>

<svelte:window onbeforeunload={(event) => editor.draft.storageFull && event.preventDefault()} />

<div class={['workbench', { roomy: editor.tab === 'json' }]}>
  <div class="top"><Toolbar /><Banners /></div>
  <div class="stage"><Canvas {simulated} /><FindingsBar /></div>
  <aside aria-label="Details">
    <div class="tabs">
      {#each TABS as [tab, label] (tab)}
        <button aria-pressed={editor.tab === tab} onclick={() => (editor.tab = tab)}>{label}</button>
      {/each}
    </div>
    {#if editor.tab === 'inspect'}
      <Inspector />
    {:else if editor.tab === 'json'}
      {#await loadJsonPane() then { default: JsonPane }}
        <JsonPane />
      {:catch}
        <ImportFailed what="The JSON editor" />
      {/await}
    {:else if !editor.workflow}
      <div class="padded">
        <Notice tone="waiting">A workflow with errors cannot run. They are listed under the canvas.</Notice>
      </div>
    {:else if editor.tab === 'simulate'}
      <SimulatorPanel
        {simulated}
        name={editor.name}
        workflow={editor.workflow}
        tools={editor.catalog.tools}
      />
    {:else}
      <WhatIfPanel
        name={editor.name}
        workflow={editor.workflow}
        onselect={(state) => editor.select({ state })}
      />
    {/if}
  </aside>
</div>

{#if editor.conflict}<ConflictDialog />{/if}

<style>
  .workbench {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) min(23rem, 45%);
    height: 100%;
  }
  .roomy {
    grid-template-columns: minmax(0, 1fr) min(32rem, 50%);
  }
  .top {
    grid-column: 1 / -1;
  }
  .stage {
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
  }
  aside {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    border-left: 1px solid var(--border);
    background: var(--surface);
  }
  .tabs {
    padding: 0 1.125rem;
  }
  @media (width <= 47.5em) {
    .workbench {
      grid-template: auto 55vh 80vh / minmax(0, 1fr);
      height: auto;
    }
    aside {
      border-top: 1px solid var(--border);
      border-left: 0;
    }
  }
</style>
