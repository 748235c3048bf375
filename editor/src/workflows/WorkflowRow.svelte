<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import Archive from '@lucide/svelte/icons/archive';
  import ChartBar from '@lucide/svelte/icons/chart-bar';
  import Copy from '@lucide/svelte/icons/copy';
  import Download from '@lucide/svelte/icons/download';
  import type { WorkflowSummary } from '@statewright/api';
  import { paths } from '../shell/paths.ts';
  import { api } from '../shell/session.svelte.ts';
  import { downloadJson } from '../ui/download.ts';
  import { pluralize } from '../ui/format.ts';
  import Menu from '../ui/Menu.svelte';
  import Time from '../ui/Time.svelte';
  import { showToast, toastError } from '../ui/toasts.svelte.ts';
  import DuplicateWorkflow from './DuplicateWorkflow.svelte';
  import WorkflowStatus from './WorkflowStatus.svelte';

  let { workflow }: { workflow: WorkflowSummary } = $props();
  const { name, archived } = $derived(workflow);
  let duplicating = $state(false);

  async function exportFile() {
    const { definition } = await api.request('GET /api/workflows/:name', { params: { name } });
    downloadJson(`${name}.json`, definition);
  }

  async function toggleArchived() {
    const done = archived ? `“${name}” is back.` : `Archived “${name}”. No new run starts in it.`;
    await api.request('PATCH /api/workflows/:name', { params: { name }, body: { archived: !archived } });
    showToast(done);
  }
</script>

<tr class="linked">
  <td>
    <div class="truncate"><a class="whole" href={paths.workflow(name)}>{name}</a></div>
    <div class="muted small truncate">{workflow.description || pluralize(workflow.states, 'state')}</div>
    <div class="narrow-only muted small truncate">
      <Time at={workflow.updated_at} /> · {workflow.updated_by.name}
    </div>
  </td>
  <td><WorkflowStatus {workflow} /></td>
  <td class="wide-only">
    <Time at={workflow.updated_at} />
    <div class="muted small truncate">{workflow.updated_by.name}</div>
  </td>
  <td class="actions">
    <Menu label="More for {name}">
      <a href={paths.runsOf(name)}><Activity />Runs</a>
      <a href={paths.insights(name)}><ChartBar />Insights</a>
      <button onclick={() => (duplicating = true)}><Copy />Duplicate</button>
      <button onclick={() => exportFile().catch(toastError)}><Download />Export</button>
      <button onclick={() => toggleArchived().catch(toastError)}>
        <Archive />{archived ? 'Bring back' : 'Archive'}
      </button>
    </Menu>
    {#if duplicating}<DuplicateWorkflow source={name} onclose={() => (duplicating = false)} />{/if}
  </td>
</tr>
