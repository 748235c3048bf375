<script lang="ts">
  import Send from '@lucide/svelte/icons/send';
  import type { Webhook } from '@statewright/api';
  import { createPagedQuery } from '../shell/queries.ts';
  import { api } from '../shell/session.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { formatLabel } from '../ui/format.ts';
  import Time from '../ui/Time.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';
  import Listing from './Listing.svelte';

  const TONES = { pending: 'waiting', delivered: 'success', failed: 'danger' } as const;

  let { webhook, onclose }: { webhook: Webhook; onclose: () => void } = $props();
  const deliveries = createPagedQuery('GET /api/webhooks/:id/deliveries', () => ({
    params: { id: webhook.id },
  }));
  let resending = $state<string>();

  async function resend(delivery: string) {
    resending = delivery;
    const params = { id: webhook.id, delivery };
    await api.request('POST /api/webhooks/:id/deliveries/:delivery/resend', { params }).catch(toastError);
    resending = undefined;
  }
</script>

<Dialog title="Deliveries to “{webhook.name}”" {onclose} width="46rem">
  <Listing
    about="Newest first. A pending one is tried again."
    query={deliveries}
    empty={{ icon: Send, title: 'Nothing sent yet' }}
  >
    {#snippet head()}
      <th>Event</th>
      <th>Status</th>
      <th class="number wide-only" style:width="6rem">Attempts</th>
      <th class="wide-only" style:width="8rem">When</th>
    {/snippet}
    {#snippet row({ id, event, status, error, attempts, created_at })}
      <td>
        {formatLabel(event)}
        <div class="narrow-only muted small"><Time at={created_at} /></div>
      </td>
      <td>
        <Badge tone={TONES[status]} dot>{formatLabel(status)}</Badge>
        {#if error}<div class="muted small prose">{error}</div>{/if}
        {#if error}
          <button class="btn small" disabled={resending === id} onclick={() => resend(id)}>Send again</button>
        {/if}
      </td>
      <td class="number wide-only">{attempts}</td>
      <td class="wide-only"><Time at={created_at} /></td>
    {/snippet}
  </Listing>
</Dialog>
