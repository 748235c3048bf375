<script lang="ts">
  import { createListQuery } from '../../shell/queries.ts';
  import Badge from '../../ui/Badge.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { downloadJson } from '../../ui/download.ts';
  import { errorMessage } from '../../ui/errors.ts';
  import Notice from '../../ui/Notice.svelte';
  import Time from '../../ui/Time.svelte';
  import { showToast, toastError } from '../../ui/toasts.svelte.ts';
  import { fetchWorkflow, getEditor } from '../editor.svelte.ts';
  import Diff from './Diff.svelte';

  let { onclose }: { onclose: () => void } = $props();
  const editor = getEditor();
  const { name, draft } = editor;
  const versions = createListQuery('GET /api/workflows/:name/versions', () => ({ params: { name } }));
  let chosen = $state(draft.base.version);
  let against = $state<'previous' | 'editor'>('previous');

  const definitionOf = async (version: number) =>
    version > 0 ? (await fetchWorkflow(name, version)).definition : undefined;
  const pair = $derived(
    Promise.all([definitionOf(chosen), against === 'editor' ? draft.source : definitionOf(chosen - 1)]),
  );

  async function restore(version: number) {
    onclose();
    const keptAs = await editor.restore(version);
    showToast(
      `Version ${version} is the draft again.${keptAs ? ` Your changes are kept as version ${keptAs}.` : ''}`,
    );
  }
</script>

<Dialog title="Versions" width="58rem" {onclose}>
  <div class="versions">
    <ul class="plain">
      {#each versions.data ?? [] as { version, created_at, created_by, by_agent, published } (version)}
        <li>
          <button aria-pressed={version === chosen} onclick={() => (chosen = version)}>
            <span class="row">
              <strong>Version {version}</strong>
              {#if published}<Badge tone="success">Published</Badge>{/if}
              {#if by_agent}<Badge>By an agent</Badge>{/if}
            </span>
            <span class="row muted small">
              <span class="truncate">{created_by.name}</span>
              <Time at={created_at} />
            </span>
          </button>
        </li>
      {/each}
      {#if versions.error}<li><Notice tone="danger">{versions.error.message}</Notice></li>{/if}
    </ul>
    <div class="stack">
      <select aria-label="Compare" bind:value={against}>
        <option value="previous">What version {chosen} changed</option>
        <option value="editor">What restoring version {chosen} would change</option>
      </select>
      {#await pair then [definition, other]}
        <Diff before={other} after={definition} />
        <div class="actions row">
          <button class="btn" onclick={() => downloadJson(`${name}.v${chosen}.json`, definition)}>
            Export
          </button>
          <button
            class="btn primary"
            disabled={chosen === editor.latest.version && !draft.dirty}
            onclick={() => restore(chosen).catch(toastError)}
          >
            Restore version {chosen}
          </button>
        </div>
      {:catch error}
        <Notice tone="danger">{errorMessage(error)}</Notice>
      {/await}
    </div>
  </div>
</Dialog>

<style>
  .versions {
    --diff-height: calc(64vh - 6rem);
    display: grid;
    grid-template-columns: 15rem minmax(0, 1fr);
    gap: 1rem;
    height: 64vh;
  }
  .actions {
    justify-content: end;
    margin-top: auto;
  }
  ul {
    overflow-y: auto;
  }
  li button {
    width: 100%;
    padding: 0.45rem 0.6rem;
    border: 0;
    border-radius: var(--radius);
    background: none;
    outline-offset: -2px;
    cursor: pointer;
  }
  li button:hover {
    background: var(--hover);
  }
  li button[aria-pressed='true'] {
    background: var(--accent-soft);
  }
  @media (width <= 47.5em) {
    .versions {
      grid-template: 8rem auto / minmax(0, 1fr);
      height: auto;
    }
  }
</style>
