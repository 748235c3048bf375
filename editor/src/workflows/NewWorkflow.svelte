<script lang="ts">
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { createListQuery } from '../shell/queries.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { BLANK, createWorkflow } from './create.ts';

  let { onclose }: { onclose: () => void } = $props();
  const templates = createListQuery('GET /api/templates');
  let chosen = $state('');
  let typed = $state<string>();
  const name = $derived(typed ?? (chosen && `my-${chosen}`));

  async function create(signal: AbortSignal) {
    const template = templates.data?.find((template) => template.name === chosen);
    await createWorkflow(name.trim(), template?.definition ?? BLANK);
    if (!signal.aborted) navigate(paths.workflow(name.trim()));
  }
</script>

{#snippet choice(value: string, title: string, description: string | null)}
  <label title={description}>
    <input type="radio" name="template" {value} bind:group={chosen} />
    <span><strong>{title}</strong> <span class="muted small truncate-lines">{description}</span></span>
  </label>
{/snippet}

<FormDialog title="New workflow" submit="Create" onsubmit={create} {onclose} width="46rem">
  <Field label="Name" hint="Agents load the workflow by this name.">
    <input required pattern=".*\S.*" maxlength="200" bind:value={() => name, (text) => (typed = text)} />
  </Field>
  <Loaded query={templates}>
    {#snippet children(items)}
      <fieldset>
        <legend>Start from</legend>
        {@render choice('', 'Blank', 'One working state and an end. Draw the rest yourself.')}
        {#each items as { name, description } (name)}{@render choice(name, name, description)}{/each}
      </fieldset>
    {/snippet}
  </Loaded>
  <p class="muted small">Or <a href={paths.draftFromRuns()}>draft one from runs</a> that you have watched.</p>
</FormDialog>

<style>
  fieldset {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(16rem, 100%), 1fr));
    gap: 0.5rem;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0 0 0.3rem;
    font-weight: 500;
  }
  label {
    display: flex;
    align-items: baseline;
    gap: 0.5rem;
    padding: 0.5rem 0.75rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    cursor: pointer;
  }
  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  label input {
    margin: 0;
    translate: 0 2px;
  }
</style>
