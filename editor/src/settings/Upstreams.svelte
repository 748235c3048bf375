<script lang="ts">
  import Server from '@lucide/svelte/icons/server';
  import type { Upstream } from '@statewright/api';
  import { createPagedQuery } from '../shell/queries.ts';
  import { api } from '../shell/session.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import Badge from '../ui/Badge.svelte';
  import Excerpt from '../ui/Excerpt.svelte';
  import Menu from '../ui/Menu.svelte';
  import ConfirmDialog, { type Confirmation } from './ConfirmDialog.svelte';
  import Listing from './Listing.svelte';
  import UpstreamForm from './UpstreamForm.svelte';

  const STATUSES = {
    connected: { tone: 'success', label: 'Connected' },
    down: { tone: 'danger', label: 'Down' },
    disabled: { tone: 'neutral', label: 'Disabled' },
  } as const;

  const upstreams = createPagedQuery('GET /api/upstreams');
  let editing = $state.raw<{ upstream?: Upstream }>();
  let confirmation = $state<Confirmation>();

  const remove = ({ name }: Upstream) =>
    (confirmation = {
      verb: 'Remove',
      subject: name,
      consequence: 'Its tools stop working in every workflow, and its stored credentials are deleted.',
      act: () => api.request('DELETE /api/upstreams/:name', { params: { name } }),
    });
</script>

<Listing
  about="MCP servers behind the gateway. An agent reaches their tools only in a state that lists them."
  add={{ label: 'Add server', onclick: () => (editing = {}) }}
  query={upstreams}
  empty={{ icon: Server, title: 'No upstream servers' }}
>
  {#snippet head()}
    <th>Name</th>
    <th style:width="8rem">Status</th>
    <th class="number wide-only" style:width="6rem">Tools</th>
    <ActionsHead />
  {/snippet}
  {#snippet row(upstream)}
    {const { tone, label } = $derived(STATUSES[upstream.status])}
    <td>
      <div class="truncate">{upstream.name}</div>
      <div class="muted mono truncate">
        {upstream.url ?? [upstream.command, ...(upstream.args ?? [])].join(' ')}
      </div>
      {#if upstream.error}
        <div class="small toned" data-tone="danger">
          <Excerpt lines={3}><p class="prose">{upstream.error}</p></Excerpt>
        </div>
      {/if}
    </td>
    <td><Badge {tone} dot>{label}</Badge></td>
    <td class="number wide-only">{upstream.tools}</td>
    <td class="actions">
      <Menu label="More for {upstream.name}">
        <button onclick={() => (editing = { upstream })}>Change</button>
        <button onclick={() => remove(upstream)}>Remove</button>
      </Menu>
    </td>
  {/snippet}
</Listing>

{#if editing}
  <UpstreamForm
    upstream={editing.upstream}
    taken={upstreams.data?.map(({ name }) => name) ?? []}
    onclose={() => (editing = undefined)}
  />
{/if}
<ConfirmDialog bind:confirmation />
