<script lang="ts">
  import type { Definition } from '@statewright/engine/internal';
  import { paths } from '../shell/paths.ts';
  import { Resource } from '../shell/resource.svelte.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Field from '../ui/Field.svelte';
  import { pluralize } from '../ui/format.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import { showToast } from '../ui/toasts.svelte.ts';
  import { saveDraft } from './create.ts';
  import { readFile, type ReadFile } from './read-file.ts';

  let { onclose }: { onclose: () => void } = $props();
  const existing = new Resource(async () => [
    ...(await api.all('GET /api/workflows')),
    ...(await api.all('GET /api/workflows', { query: { archived: 'true' } })),
  ]);
  let files = $state.raw<ReadFile[]>([]);
  let drafts = $state<{ name: string; definition: () => Definition }[]>([]);

  const versionOf = (name: string) => existing.value?.find((other) => other.name === name)?.version;

  async function read(chosen: FileList | null) {
    files = await Promise.all([...(chosen ?? [])].map(readFile));
    // Behind a function, a definition is not made reactive and so keeps every key as it was read.
    drafts = files.flatMap(({ workflows }) =>
      workflows.map(({ name, definition }) => ({ name, definition: () => definition })),
    );
  }

  async function save() {
    const names = drafts.map(({ name }) => name);
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (names.length === 0) throw new Error('Choose a file that holds a workflow.');
    if (twice) throw new Error(`Two of these are named “${twice}”. Rename one.`);
    for (const { name, definition } of [...drafts]) {
      await saveDraft(name, definition(), versionOf(name));
      drafts.shift();
    }
    showToast(`Imported ${pluralize(names.length, 'draft')}.`);
    if (names.length === 1 && names[0]) navigate(paths.workflow(names[0]));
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
    {const version = $derived(versionOf(draft.name))}
    <div class="row">
      <input class="grow" aria-label="Workflow name" required maxlength="200" bind:value={draft.name} />
      <Badge tone={version ? 'waiting' : 'neutral'}>
        {version ? `Exists: adds version ${version + 1}` : 'New'}
      </Badge>
    </div>
  {/each}
</FormDialog>
