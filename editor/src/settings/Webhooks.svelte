<script lang="ts">
  import WebhookIcon from '@lucide/svelte/icons/webhook';
  import type { Webhook } from '@statewright/api';
  import { createPagedQuery } from '../shell/queries.ts';
  import { api } from '../shell/session.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import Badge from '../ui/Badge.svelte';
  import Menu from '../ui/Menu.svelte';
  import { showToast, toastError } from '../ui/toasts.svelte.ts';
  import ConfirmDialog, { type Confirmation } from './ConfirmDialog.svelte';
  import Deliveries from './Deliveries.svelte';
  import Listing from './Listing.svelte';
  import SecretDialog, { type RevealedSecret } from './SecretDialog.svelte';
  import { EVENTS, FORMATS } from './webhook-words.ts';
  import WebhookForm from './WebhookForm.svelte';

  const webhooks = createPagedQuery('GET /api/webhooks');
  let editing = $state.raw<{ webhook?: Webhook }>();
  let inspected = $state.raw<Webhook>();
  let revealed = $state<RevealedSecret>();
  let confirmation = $state<Confirmation>();

  function saved({ secret, format }: Webhook & { secret?: string }) {
    if (secret && format === 'standard')
      revealed = {
        title: 'Signing secret',
        about: 'Your receiver checks each message with it.',
        texts: [['The secret', secret]],
      };
  }

  async function test({ id, name }: Webhook) {
    const { status, error } = await api.request('POST /api/webhooks/:id/test', { params: { id } });
    if (status === 'delivered') showToast(`${name} took the test message.`);
    else showToast(`${name} did not take the test message. ${error ?? ''}`, 'danger');
  }

  const rotate = ({ id, name }: Webhook) =>
    (confirmation = {
      verb: 'Rotate',
      subject: `the secret of ${name}`,
      consequence: 'You get a new secret. For 24 hours, messages are signed with the old one too.',
      act: () => api.request('POST /api/webhooks/:id/rotate-secret', { params: { id } }).then(saved),
    });

  const remove = ({ id, name }: Webhook) =>
    (confirmation = {
      verb: 'Remove',
      subject: name,
      consequence: 'Nothing more is sent to it.',
      act: () => api.request('DELETE /api/webhooks/:id', { params: { id } }),
    });
</script>

<Listing
  about="Tell a chat channel or your own service when a run needs a person or ends."
  add={{ label: 'Add webhook', onclick: () => (editing = {}) }}
  query={webhooks}
  empty={{ icon: WebhookIcon, title: 'No webhooks' }}
>
  {#snippet head()}
    <th>Name</th>
    <th class="wide-only" style:width="13rem">Sends when</th>
    <th style:width="8rem">Format</th>
    <ActionsHead />
  {/snippet}
  {#snippet row(webhook)}
    <td>
      <div class="row">
        <span class="truncate">{webhook.name}</span>{#if !webhook.enabled}<Badge>Disabled</Badge>{/if}
      </div>
      <div class="muted mono truncate">{URL.parse(webhook.url)?.host}</div>
      {#if webhook.disabled_reason}<div class="muted small">{webhook.disabled_reason}</div>{/if}
    </td>
    <td class="wide-only muted small">
      {#each webhook.events as event (event)}<div>{EVENTS[event]}</div>{/each}
    </td>
    <td>{FORMATS[webhook.format]}</td>
    <td class="actions">
      <Menu label="More for {webhook.name}">
        <button onclick={() => test(webhook).catch(toastError)}>Send a test</button>
        <button onclick={() => (inspected = webhook)}>Deliveries</button>
        <button onclick={() => (editing = { webhook })}>Change</button>
        {#if webhook.format === 'standard'}
          <button onclick={() => rotate(webhook)}>Rotate the secret</button>
        {/if}
        <button onclick={() => remove(webhook)}>Remove</button>
      </Menu>
    </td>
  {/snippet}
</Listing>

{#if editing}<WebhookForm
    webhook={editing.webhook}
    onsaved={saved}
    onclose={() => (editing = undefined)}
  />{/if}
{#if inspected}<Deliveries webhook={inspected} onclose={() => (inspected = undefined)} />{/if}
<SecretDialog bind:revealed />
<ConfirmDialog bind:confirmation />
