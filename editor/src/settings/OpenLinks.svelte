<!-- @component The invitations and password links that nobody has used yet. One that closes keeps its row. -->
<script lang="ts">
  import type { Invitation } from '@statewright/api';
  import { createListQuery } from '../shell/queries.ts';
  import { isNotFound } from '../shell/query-client.ts';
  import { api } from '../shell/session.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import Badge from '../ui/Badge.svelte';
  import { getReactiveTime } from '../ui/clock.ts';
  import { formatDuration } from '../ui/format.ts';
  import { createPlaceKeeper } from '../ui/keep-in-place.ts';
  import { toastError } from '../ui/toasts.svelte.ts';

  const links = createListQuery('GET /api/invitations');
  const keepPlaces = createPlaceKeeper<Invitation>(({ id }) => id);
  const rows = $derived(keepPlaces(links.data ?? []));

  /** A link that a second click or a colleague has withdrawn already is no failure. */
  const withdraw = (id: string) =>
    api
      .request('DELETE /api/invitations/:id', { params: { id } })
      .catch((error) => isNotFound(error) || toastError(error));
</script>

{#if rows.length > 0}
  <h2>Open links</h2>
  <p class="muted">Invitations and password links that have not been used yet.</p>
  <div class="card">
    <table class="fixed">
      <thead>
        <tr>
          <th>Email</th>
          <th class="wide-only" style:width="7.5rem">Expires in</th>
          <ActionsHead width="7rem" />
        </tr>
      </thead>
      <tbody>
        {#each rows as { id, item: { email, kind, role, expires_at }, gone } (id)}
          <tr class={{ muted: gone }}>
            <td>
              <div class="truncate">{email ?? 'Anyone'}</div>
              <div class="muted small">{kind === 'reset' ? 'A new password' : `Joining as ${role}`}</div>
            </td>
            <td class="wide-only">
              {gone ? '–' : formatDuration(Date.parse(expires_at) - getReactiveTime())}
            </td>
            <td class="actions">
              {#if gone}<Badge>Closed</Badge>{:else}<button
                  class="btn ghost small"
                  onclick={() => withdraw(id)}
                >
                  Withdraw
                </button>{/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
{/if}

<style>
  h2 {
    margin-top: 1rem;
  }
</style>
