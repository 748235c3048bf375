<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { ApprovalRequest, ApprovalDecision } from '@statewright/api';
  import { api, session } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import { formatValue } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import { UserAction } from '../ui/user-action.svelte.ts';
  import { showToast } from '../ui/toasts.svelte.ts';
  import { findContextEdits } from './edits.ts';

  let { approval, ondecided }: { approval: ApprovalRequest; ondecided?: () => void } = $props();
  const action = new UserAction();
  let note = $state('');
  let edited = $state<string>();

  const context = $derived({ ...approval.context, ...approval.claimed });
  const isOwn = $derived(!approval.self_approval && approval.owner.id === session.me?.id);

  const decide = (status: ApprovalDecision['status']) =>
    action.run(async () => {
      const edited_context =
        status === 'approved' && edited !== undefined ? findContextEdits(context, edited) : undefined;
      const body = {
        approval_id: approval.approval_id,
        status,
        review_note: note.trim() || null,
        edited_context,
      };
      const decided = await api.request('POST /api/approval-callback', { body });
      showToast(`Request ${decided.status}.`);
      ondecided?.();
    });
</script>

<textarea
  class="growing"
  aria-label="Note"
  placeholder="A note for the agent (optional)"
  rows="1"
  maxlength="4000"
  bind:value={note}></textarea>
{#if edited !== undefined}
  <Field label="Context after approval" hint="Guards are checked again with your changes.">
    <textarea class="mono" rows="6" spellcheck="false" bind:value={edited} {@attach (field) => field.focus()}
    ></textarea>
  </Field>
{/if}
{#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
{#if isOwn}<p class="muted">
    This is your own agent's request, and the workflow wants someone else to approve it.
  </p>{/if}
<div class="row wrap" aria-busy={action.busy}>
  {#if approval.kind === 'transition' && !isOwn}
    <button
      class="btn ghost"
      onclick={() => (edited = edited === undefined ? formatValue(context) : undefined)}
    >
      {edited === undefined ? 'Edit context' : 'Discard edits'}
    </button>
  {/if}
  <span class="grow"></span>
  <button class="btn danger" onclick={() => decide('rejected')}>Reject</button>
  <button class="btn primary" disabled={isOwn} onclick={() => decide('approved')}><Check />Approve</button>
</div>

<style>
  .ghost {
    margin-left: -0.5rem;
    padding-inline: 0.5rem;
  }
</style>
