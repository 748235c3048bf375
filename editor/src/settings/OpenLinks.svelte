<!-- @component The invitations and password links that nobody has used yet. -->
<script lang="ts">
  import Link from '@lucide/svelte/icons/link';
  import type { Invitation } from '@statewright/api';
  import type { Pages } from '../shell/resource.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import { getReactiveTime } from '../ui/clock.ts';
  import { formatDuration } from '../ui/format.ts';
  import { toastError } from '../ui/toasts.svelte.ts';
  import Listing from './Listing.svelte';

  let { links }: { links: Pages<Invitation> } = $props();

  const withdraw = (id: string) =>
    api.request('DELETE /api/invitations/:id', { params: { id } }).then(links.refresh, toastError);
</script>

<h2>Open links</h2>
<Listing
  about="Invitations and password links that have not been used yet."
  pages={links}
  empty={{ icon: Link, title: 'No open links' }}
>
  {#snippet head()}
    <th>Email</th>
    <th class="wide-only" style:width="7.5rem">Expires in</th>
    <ActionsHead width="7rem" />
  {/snippet}
  {#snippet row({ id, email, kind, role, expires_at })}
    <td>
      <div class="truncate">{email ?? 'Anyone'}</div>
      <div class="muted small">{kind === 'reset' ? 'A new password' : `Joining as ${role}`}</div>
    </td>
    <td class="wide-only">{formatDuration(Date.parse(expires_at) - getReactiveTime())}</td>
    <td class="actions"><button class="btn ghost small" onclick={() => withdraw(id)}>Withdraw</button></td>
  {/snippet}
</Listing>

<style>
  h2 {
    margin: 1rem 0 -1rem;
  }
</style>
