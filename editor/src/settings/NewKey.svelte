<script lang="ts">
  import type { IssuedApiKey, KeyRole } from '@statewright/api';
  import { KEY_ROLES } from '@statewright/api/client';
  import { createListQuery } from '../shell/queries.ts';
  import { api, session } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  const ROLES: Record<KeyRole, string> = {
    agent: 'Follows workflows and drafts them. It can never publish or approve.',
    runner: 'Takes the runs that people begin on the Start page.',
    ci: 'Reads runs and receipts, and publishes workflows from a repository. It can never approve.',
    approver: 'Lists and decides approvals, for a chat bot or another outside reviewer.',
    metrics: 'Reads /metrics and nothing else, for Prometheus.',
  };

  let { onmade, onclose }: { onmade: (key: IssuedApiKey) => void; onclose: () => void } = $props();
  const workflows = createListQuery('GET /api/workflows');
  let name = $state('');
  let role = $state<KeyRole>('agent');
  let pin = $state('');

  async function make() {
    const workflow = role === 'agent' && pin ? pin : undefined;
    onmade(await api.request('POST /api/keys', { body: { name, role, workflow } }));
  }
</script>

<FormDialog title="New key" submit="Make key" onsubmit={make} {onclose}>
  <Field label="Name"><input required maxlength="200" bind:value={name} /></Field>
  {#if session.isAdmin}
    <Field label="Role" hint={ROLES[role]}>
      <select bind:value={role}>
        {#each KEY_ROLES as value (value)}<option>{value}</option>{/each}
      </select>
    </Field>
  {/if}
  {#if role === 'agent'}
    <Field label="Pinned workflow" hint="Each session of a pinned key starts in that workflow, locked.">
      <select bind:value={pin}>
        <option value="">None</option>
        {#each workflows.data?.filter(({ internal }) => !internal) ?? [] as { name } (name)}
          <option value={name}>{name}</option>
        {/each}
      </select>
    </Field>
  {/if}
</FormDialog>
