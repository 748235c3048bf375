<script lang="ts">
  import { applyExtension } from '@statewright/engine/internal';
  import type { RunnerSummary, WorkflowDetail } from '@statewright/api';
  import { SvelteMap } from 'svelte/reactivity';
  import { paths } from '../shell/paths.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Notice from '../ui/Notice.svelte';
  import InputField from './InputField.svelte';
  import { readInputs } from './inputs.ts';
  import NoRunner from './NoRunner.svelte';

  interface Props {
    workflow: WorkflowDetail;
    /** It is not the published version, which only echo may run. */
    draft: boolean;
    model: string;
    runners?: RunnerSummary[];
  }
  let { workflow, draft, model, runners }: Props = $props();
  let task = $state('');
  // By name, since a colleague may publish other inputs while the form is being filled in.
  const entries = new SvelteMap<string, string | File | undefined>();

  const fields = $derived(Object.entries(applyExtension(workflow.definition, workflow.base).inputs ?? {}));
  const models = $derived(
    new Set(runners?.flatMap(({ models }) => models).filter((name) => name !== 'echo')),
  );

  async function start() {
    const given = await readInputs(fields.map(([name, field]) => [name, field, entries.get(name)]));
    const body = {
      workflow: workflow.name,
      ...given,
      task: task || undefined,
      model: model || undefined,
      draft,
    };
    navigate(paths.run((await api.request('POST /api/runs', { body })).id));
  }
</script>

<Form submit="Start" onsubmit={start}>
  {#each fields as [name, field] (name)}
    <InputField {name} {field} onchange={(entry) => entries.set(name, entry)} />
  {:else}
    <Field label="Task" hint="What should be done?">
      <textarea rows="4" maxlength="20000" required={model !== 'echo'} bind:value={task}></textarea>
    </Field>
  {/each}
  <Field
    label="Model"
    hint={model === 'echo'
      ? 'echo is no real model. It fills each output with a placeholder, so you can try the flow at no cost.'
      : null}
  >
    <select bind:value={model}>
      {#if !draft}
        <option value="">As the workflow says</option>
        {#each models as name (name)}<option value={name}>{name}</option>{/each}
      {/if}
      <option value="echo">echo (no real model)</option>
    </select>
  </Field>
  {#if draft}<Notice>
      Version {workflow.version} is a draft. Until it is published, only echo can run it.
    </Notice>{/if}
  {#if runners?.length === 0}
    <NoRunner>No runner is connected, so the run will wait for one.</NoRunner>
  {/if}
</Form>
