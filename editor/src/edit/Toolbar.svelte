<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Download from '@lucide/svelte/icons/download';
  import History from '@lucide/svelte/icons/history';
  import List from '@lucide/svelte/icons/list';
  import Play from '@lucide/svelte/icons/play';
  import Redo from '@lucide/svelte/icons/redo-2';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import Undo from '@lucide/svelte/icons/undo-2';
  import type { WorkflowDetail } from '@statewright/api';
  import { navigate } from '../shell/router.svelte.ts';
  import { paths } from '../shell/paths.ts';
  import Badge from '../ui/Badge.svelte';
  import { downloadJson } from '../ui/download.ts';
  import Menu from '../ui/Menu.svelte';
  import { toastError, showToast } from '../ui/toasts.svelte.ts';
  import IconButton from './controls/IconButton.svelte';
  import { fetchWorkflow, getEditor } from './editor.svelte.ts';
  import Shortcuts from './Shortcuts.svelte';
  import PublishDialog from './versions/PublishDialog.svelte';
  import VersionsDialog from './versions/VersionsDialog.svelte';

  const editor = getEditor();
  const { name, draft } = editor;
  const latest = $derived(editor.latest);
  let dialog = $state<'versions' | 'publish'>();
  let published = $state.raw<WorkflowDetail>();

  async function save(then?: () => unknown) {
    if (editor.saving) return;
    try {
      if (await editor.save()) await then?.();
    } catch (error) {
      toastError(error);
    }
  }

  async function review() {
    await editor.refresh();
    published = editor.latest.published ? await fetchWorkflow(name, 'published') : undefined;
    const { version, definition, updated_by } = editor.latest;
    if (version > draft.base.version) {
      if (draft.dirty) return void (editor.conflict = true);
      editor.continueWith(definition);
      showToast(
        `${updated_by.name} has saved version ${version}. That is the one to publish, so it is open now.`,
        'neutral',
      );
    }
    dialog = 'publish';
  }
</script>

<Shortcuts onsave={() => save()} />

<header class="row wrap">
  <div class="title row">
    <a class="muted wide-only" href="/workflows">Workflows</a><span class="muted wide-only">/</span>
    <h1 class="truncate" title={name}>{name}</h1>
    <span class="row" role="status">
      {#if draft.dirty}
        <Badge tone="waiting" dot>Unsaved changes</Badge>
      {:else if latest.published && !latest.unpublished_changes}
        <Badge tone="success" dot>Published</Badge>
      {:else}
        <Badge>Draft {draft.base.version}</Badge>
        {#if latest.published}<span class="muted small nowrap wide-only">
            Runs use version {latest.published.version}
          </span>{/if}
      {/if}
    </span>
  </div>
  <div class="row">
    <IconButton
      icon={Undo}
      label="Undo"
      title="Undo (Ctrl+Z)"
      disabled={!draft.canUndo}
      onclick={() => draft.undo()}
    />
    <IconButton
      icon={Redo}
      label="Redo"
      title="Redo (Ctrl+Shift+Z)"
      disabled={!draft.canRedo}
      onclick={() => draft.redo()}
    />
    <IconButton icon={History} label="Versions" onclick={() => (dialog = 'versions')} />
    <Menu label="More">
      <a href={paths.start(name)}><Play /> Start a run</a>
      <button onclick={() => save(() => navigate(`${paths.start(name)}?model=echo`))}>
        <Play /> Try with the echo model
      </button>
      <a href={paths.runsOf(name)}><List /> Runs</a>
      <a href={paths.insights(name)}><ChartColumn /> Insights</a>
      <button onclick={() => downloadJson(`${name}.json`, draft.source)}><Download /> Export</button>
      {#if draft.dirty}<button onclick={() => draft.changeSource(draft.base.definition)}>
          <RotateCcw /> Discard changes
        </button>{/if}
    </Menu>
    <button class="btn" title="Save a draft (Ctrl+S)" aria-busy={editor.saving} onclick={() => save()}>
      Save
    </button>
    <button class="btn primary" onclick={() => save(review)}>Publish</button>
  </div>
</header>

{#if dialog === 'versions'}
  <VersionsDialog onclose={() => (dialog = undefined)} />
{:else if dialog === 'publish'}
  <PublishDialog {published} onclose={() => (dialog = undefined)} />
{/if}

<style>
  header {
    padding: 0.55rem 1rem;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .title {
    flex: 1 1 14rem;
  }
  .title > span {
    flex: none;
  }
  h1 {
    font-size: var(--text-lg);
  }
</style>
