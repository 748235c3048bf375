<script lang="ts">
  import DatabaseBackup from '@lucide/svelte/icons/database-backup';
  import type { Backup } from '@statewright/api';
  import { createPagedQuery } from '../shell/queries.ts';
  import { api } from '../shell/session.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import { downloadFile } from '../ui/download.ts';
  import { formatBytes } from '../ui/format.ts';
  import Menu from '../ui/Menu.svelte';
  import { UserAction } from '../ui/user-action.svelte.ts';
  import Time from '../ui/Time.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';
  import ConfirmDialog, { type Confirmation } from './ConfirmDialog.svelte';
  import Listing from './Listing.svelte';

  const backups = createPagedQuery('GET /api/backups');
  const making = new UserAction();
  let confirmation = $state<Confirmation>();

  const make = () => making.run(() => api.request('POST /api/backups').catch(toastError));
  const save = ({ name }: Backup) =>
    api
      .request('GET /api/backups/:name', { params: { name } })
      .then((zip) => downloadFile(name, zip), toastError);
  const remove = ({ name }: Backup) =>
    (confirmation = {
      verb: 'Delete',
      subject: name,
      consequence: 'This cannot be undone.',
      act: () => api.request('DELETE /api/backups/:name', { params: { name } }),
    });
</script>

<Listing
  about="A backup holds all stored data, credentials included. Download it to keep it on another machine."
  add={{ label: making.busy ? 'Backing up…' : 'Back up now', onclick: make }}
  query={backups}
  empty={{ icon: DatabaseBackup, title: 'No backups yet' }}
>
  {#snippet head()}
    <th>Name</th>
    <th class="number wide-only" style:width="8rem">Size</th>
    <th style:width="min(11rem, 30vw)">Made</th>
    <ActionsHead />
  {/snippet}
  {#snippet row(backup)}
    <td class="truncate">{backup.name}</td>
    <td class="number wide-only">{formatBytes(backup.size)}</td>
    <td><Time at={backup.created_at} /></td>
    <td class="actions">
      <Menu label="More for {backup.name}">
        <button onclick={() => save(backup)}>Download</button>
        <button onclick={() => remove(backup)}>Delete</button>
      </Menu>
    </td>
  {/snippet}
</Listing>

<ConfirmDialog bind:confirmation />
