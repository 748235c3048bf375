<!-- @component The note and the buttons. Once the request is closed it says how, in exactly the same space. -->
<script lang="ts">
  import { innerWidth } from 'svelte/reactivity/window';
  import Check from '@lucide/svelte/icons/check';
  import type { ApprovalDecision, ApprovalRequest } from '@statewright/api';
  import { ApiError } from '@statewright/api/client';
  import { untrack } from 'svelte';
  import { Remembered } from '../shell/remembered.svelte.ts';
  import { api, session } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import { formatValue } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import { UserAction } from '../ui/user-action.svelte.ts';
  import Decision from './Decision.svelte';
  import { findContextEdits } from './edits.ts';

  let { approval, onanswer }: { approval: ApprovalRequest; onanswer: (latest: ApprovalRequest) => void } =
    $props();

  const approval_id = untrack(() => approval.approval_id);
  const action = new UserAction();
  const note = new Remembered<string>(`note.${approval_id}`);
  const edited = new Remembered<string>(`context.${approval_id}`);
  let attempt = $state.raw<{ status: ApprovalDecision['status']; applied: boolean }>();
  let form = $state<HTMLElement>();
  /** Keeps what is below in its place, until the window's width changes and moves everything anyway. */
  let frozen = $state<{ height?: number; windowWidth?: number }>();

  const pending = $derived(approval.status === 'pending');
  const context = $derived({ ...approval.context, ...approval.claimed });
  const isOwn = $derived(!approval.self_approval && approval.owner.id === session.me?.id);
  const isNoteLost = $derived(!!note.current?.trim() && note.current.trim() !== approval.review_note);
  const lost = $derived(
    [
      attempt && !attempt.applied && (attempt.status === 'approved' ? 'approval' : 'rejection'),
      isNoteLost && 'note',
      edited.current !== undefined && 'edit',
    ].filter((part) => typeof part === 'string'),
  );

  $effect.pre(() => {
    if (!pending)
      frozen ??= { height: form?.getBoundingClientRect().height, windowWidth: innerWidth.current };
  });

  async function send(status: ApprovalDecision['status']) {
    const isEdited = status === 'approved' && edited.current !== undefined;
    const edited_context = isEdited ? findContextEdits(context, edited.current ?? '') : undefined;
    const body = { approval_id, status, review_note: note.current?.trim() || null, edited_context };
    try {
      return await api.request('POST /api/approval-callback', { body });
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'already_decided')) throw error;
      return {
        ...(await api.request('GET /api/approvals/:id', { params: { id: approval_id } })),
        applied: false,
      };
    }
  }

  const decide = (status: ApprovalDecision['status']) =>
    action.run(async () => {
      const { applied, ...latest } = await send(status);
      attempt = { status, applied };
      onanswer(latest);
      // The button that had the focus is about to go.
      form?.focus({ preventScroll: true });
      if (applied) note.current = edited.current = undefined;
    });
</script>

<div
  bind:this={form}
  tabindex="-1"
  class={['stack', { frozen: !pending }]}
  style:height={frozen?.height && frozen.windowWidth === innerWidth.current
    ? `${frozen.height}px`
    : undefined}
>
  <div role="status" class={{ 'visually-hidden': pending }}>
    {#if !pending}
      <Decision {approval} />
      {#if lost.length > 0 && !action.busy}
        <p class="small toned" data-tone="danger">
          {approval.decided_by ? `${approval.decided_by.name} decided first` : 'It closed first'}, so your
          {new Intl.ListFormat('en').format(lost)}
          {lost.length > 1 ? 'were' : 'was'} not applied.
        </p>
      {/if}
    {/if}
  </div>
  {#if pending || (isNoteLost && !action.busy)}
    <textarea
      class="growing"
      aria-label="Note"
      placeholder="A note for the agent (optional)"
      rows="1"
      maxlength="4000"
      readonly={!pending}
      bind:value={() => note.current ?? '', (text) => (note.current = text || undefined)}></textarea>
  {/if}
  {#if edited.current !== undefined}
    <Field label="Context after approval" hint="Guards are checked again with your changes.">
      <textarea
        class="mono"
        rows="6"
        spellcheck="false"
        readonly={!pending}
        bind:value={edited.current}
        {@attach (field) => field.focus()}></textarea>
    </Field>
  {/if}
  {#if pending}
    {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
    {#if isOwn}
      <p class="muted">
        This is your own agent's request, and the workflow wants someone else to approve it.
      </p>
    {/if}
    <div class="row wrap" aria-busy={action.busy}>
      {#if approval.kind === 'transition' && !isOwn}
        <button
          class="btn ghost"
          onclick={() => (edited.current = edited.current === undefined ? formatValue(context) : undefined)}
        >
          {edited.current === undefined ? 'Edit context' : 'Discard edits'}
        </button>
      {/if}
      <span class="grow"></span>
      <button class="btn danger" onclick={() => decide('rejected')}>Reject</button>
      <button class="btn primary" disabled={isOwn} onclick={() => decide('approved')}>
        <Check />Approve
      </button>
    </div>
  {/if}
</div>

<style>
  [tabindex] {
    outline: none;
  }

  .ghost {
    margin-left: -0.5rem;
    padding-inline: 0.5rem;
  }

  .frozen {
    flex: none;
    gap: 0.25rem;
    overflow: auto;
  }

  .frozen textarea {
    flex: none;
    min-height: 0;
    padding-block: 0;
  }
</style>
