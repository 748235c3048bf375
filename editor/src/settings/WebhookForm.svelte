<script lang="ts">
  import type { Webhook, WebhookEvent } from '@statewright/api';
  import { untrack } from 'svelte';
  import { api } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import UrlField from './UrlField.svelte';
  import { EVENTS, FORMATS } from './webhook-words.ts';

  interface Props {
    /** Absent for a new one. */
    webhook?: Webhook;
    onsaved: (saved: Webhook & { secret?: string }) => void;
    onclose: () => void;
  }
  let { webhook, onsaved, onclose }: Props = $props();

  const before = untrack(() => webhook);
  const body = $state({
    name: before?.name ?? '',
    url: before?.url ?? '',
    format: before?.format ?? 'standard',
    events: before?.events ?? (Object.keys(EVENTS) as WebhookEvent[]),
    enabled: before?.enabled ?? true,
  });

  async function save() {
    if (body.events.length === 0) throw new Error('Choose at least one event.');
    onsaved(
      await (before
        ? api.request('PUT /api/webhooks/:id', { params: { id: before.id }, body })
        : api.request('POST /api/webhooks', { body })),
    );
  }
</script>

<FormDialog
  title={before ? `Change “${before.name}”` : 'Add a webhook'}
  submit="Save"
  onsubmit={save}
  {onclose}
  width="32rem"
>
  <Field label="Name"><input required maxlength="200" bind:value={body.name} /></Field>
  <UrlField bind:value={body.url} />
  <Field label="Format" hint={body.format === 'standard' ? 'Signed as Standard Webhooks specifies.' : null}>
    <select bind:value={body.format}>
      {#each Object.entries(FORMATS) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  </Field>
  <div class="stack" style:--gap="0.3rem" role="group" aria-label="Send when">
    <h3>Send when</h3>
    {#each Object.entries(EVENTS) as [value, label] (value)}
      <label class="row"><input type="checkbox" {value} bind:group={body.events} />{label}</label>
    {/each}
  </div>
  {#if before}<label class="row"><input type="checkbox" bind:checked={body.enabled} />Enabled</label>{/if}
</FormDialog>
