<script lang="ts">
  import FileQuestion from '@lucide/svelte/icons/file-question-mark';
  import Empty from '../ui/Empty.svelte';
  import { messageOf } from '../ui/errors.ts';
  import { fetchWorkflow } from './editor.svelte.ts';
  import Workbench from './Workbench.svelte';

  let { name }: { name: string } = $props();
  const stable = $derived(name);
</script>

<svelte:head><title>{name} · Statewright</title></svelte:head>

{#await fetchWorkflow(stable) then latest}
  {#key latest}<Workbench {latest} />{/key}
{:catch error}
  <h1 class="visually-hidden">{name}</h1>
  <Empty icon={FileQuestion} title="This workflow cannot be opened">
    <p class="prose">{messageOf(error)}</p>
    <a href="/workflows">All workflows</a>
  </Empty>
{/await}
