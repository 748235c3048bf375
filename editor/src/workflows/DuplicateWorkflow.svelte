<script lang="ts">
  import { paths } from '../shell/paths.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { createWorkflow } from './create.ts';

  let { source, onclose }: { source: string; onclose: () => void } = $props();
  let name = $derived(`${source}-copy`);

  async function duplicate(signal: AbortSignal) {
    const { definition } = await api.request('GET /api/workflows/:name', {
      params: { name: source },
      signal,
    });
    await createWorkflow(name.trim(), definition);
    if (!signal.aborted) navigate(paths.workflow(name.trim()));
  }
</script>

<FormDialog title="Duplicate “{source}”" submit="Duplicate" onsubmit={duplicate} {onclose}>
  <Field label="Name" hint="The copy is a draft of the latest version.">
    <input required pattern=".*\S.*" maxlength="200" bind:value={name} />
  </Field>
</FormDialog>
