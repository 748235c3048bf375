<script lang="ts">
  import FileQuestion from '@lucide/svelte/icons/file-question-mark';
  import Empty from '../ui/Empty.svelte';
  import { errorMessage } from '../ui/errors.ts';
  import { fetchWorkflow } from './editor.svelte.ts';
  import WorkflowEditor from './WorkflowEditor.svelte';

  let { name }: { name: string } = $props();
  const stable = $derived(name);
</script>

<svelte:head><title>{name} · Statewright</title></svelte:head>

{#await fetchWorkflow(stable) then latest}
  {#key latest}<WorkflowEditor {latest} />{/key}
{:catch error}
  <h1 class="visually-hidden">{name}</h1>
  <Empty icon={FileQuestion} title="This workflow cannot be opened">
    <p class="prose">{errorMessage(error)}</p>
    <a href="/workflows">All workflows</a>
  </Empty>
{/await}
