<script lang="ts">
  import type { Definition } from '@statewright/engine/internal';
  import { paths } from '../shell/paths.ts';
  import { createListQuery } from '../shell/queries.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Field from '../ui/Field.svelte';
  import { pluralize } from '../ui/format.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import { showToast } from '../ui/toasts.svelte.ts';
  import { saveDraft, withName } from './create.ts';
  import { readFile, type ReadFile } from './read-file.ts';

  let { onclose }: { onclose: () => void } = $props();
  const inUse = createListQuery('GET /api/workflows');
  const archived = createListQuery('GET /api/workflows', () => ({ query: { archived: 'true' } }));
  let files = $state.raw<ReadFile[]>([]);
  let drafts = $state<{ name: string; definition: () => Definition }[]>([]);

  const findVersion = (name: string) =>
    [...(inUse.data ?? []), ...(archived.data ?? [])].find((other) => other.name === name.trim())?.version;

  async function read(chosen: FileList | null) {
    files = await Promise.all([...(chosen ?? [])].map(readFile));
    // Behind a function, a definition is not made reactive and so keeps every key as it was read.
    drafts = files.flatMap(({ workflows }) =>
      workflows.map(({ name, definition }) => ({ name, definition: () => definition })),
    );
  }

  async function save(signal: AbortSignal) {
    const names = drafts.map(({ name }) => name.trim());
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (names.length === 0) throw new Error('Choose a file that holds a workflow.');
    if (twice) throw new Error(`Two of these are named “${twice}”. Rename one.`);
    for (const { name, definition } of [...drafts]) {
      signal.throwIfAborted();
      await saveDraft(name.trim(), withName(definition(), name.trim()), findVersion(name));
      drafts.shift();
    }
    showToast(`Imported ${pluralize(names.length, 'draft')}.`);
    if (names.length === 1 && names[0] && !signal.aborted) navigate(paths.workflow(names[0]));
  }
</script>

<FormDialog title="Import workflows" submit="Import" onsubmit={save} {onclose} width="34rem">
  <Field label="Files" hint="JSON or YAML. Each workflow comes in as a draft, until a person publishes it.">
    <input
      type="file"
      accept=".json,.jsonc,.yaml,.yml"
      multiple
      onchange={({ currentTarget: { files } }) => read(files)}
    />
  </Field>
  {#each files as { fileName, findings }, file (file)}
    {#each findings.slice(0, 5) as { severity, line, message, hint }, index (index)}
      <Notice tone={severity === 'error' ? 'danger' : 'waiting'}>
        <strong>{fileName}{line ? `, line ${line}` : ''}:</strong>
        {message}
        {hint}
      </Notice>
    {/each}
  {/each}
  {#if drafts.length > 0}<h3>Import as</h3>{/if}
  {#each drafts as draft (draft)}
    {const version = $derived(findVersion(draft.name))}
    <div class="row">
      <input
        class="grow"
        aria-label="Workflow name"
        required
        pattern=".*\S.*"
        maxlength="200"
        bind:value={draft.name}
      />
      <Badge tone={version ? 'waiting' : 'neutral'}>
        {version ? `Exists: adds version ${version + 1}` : 'New'}
      </Badge>
    </div>
  {/each}
</FormDialog>
