<script lang="ts">
  import type { ApprovalRequest } from '@statewright/api';
  import { getQuestion } from '@statewright/api/evidence-text';
  import { untrack } from 'svelte';
  import Concerns from '../changes/Concerns.svelte';
  import { getProjectName } from '../runs/status.ts';
  import { paths } from '../shell/paths.ts';
  import { createApiQuery } from '../shell/queries.ts';
  import Badge from '../ui/Badge.svelte';
  import { getReactiveTime } from '../ui/clock.ts';
  import Excerpt from '../ui/Excerpt.svelte';
  import ValueList from '../ui/ValueList.svelte';
  import { formatDuration } from '../ui/format.ts';
  import Prompt from '../ui/Prompt.svelte';
  import Time from '../ui/Time.svelte';
  import Checks from './Checks.svelte';
  import Decision from './Decision.svelte';
  import DecisionForm from './DecisionForm.svelte';
  import EvidenceAndClaims from './EvidenceAndClaims.svelte';
  import { APPROVAL_STATUSES } from './status.ts';

  interface Props {
    approval: ApprovalRequest;
    /** For the run's own page, which says the rest. */
    compact?: boolean;
    /** It links to the request's own page in place of the buttons. */
    readonly?: boolean;
    /** It has left the list of waiting requests that `approval` came from. */
    closed?: boolean;
  }
  let { approval: listed, compact = false, readonly = false, closed = false }: Props = $props();

  const reread = createApiQuery(
    'GET /api/approvals/:id',
    () => closed && { params: { id: listed.approval_id } },
  );
  let answered = $state.raw<ApprovalRequest>();
  const approval = $derived(answered ?? reread.data ?? listed);
  /** A card that is decided while it is on screen keeps its layout, so that nothing below it moves. */
  const wasPending = untrack(() => listed.status === 'pending' && !readonly);
  const { status, from_state, to_state, event, leave, call, project, expires_at } = $derived(approval);
  const { label, tone } = $derived(APPROVAL_STATUSES[status]);
  const pending = $derived(status === 'pending');
  /** Nobody should approve a weakened test without its diff on the screen. */
  let opened = $state(
    untrack(() => wasPending && !!listed.witnessed.changes?.concerns.some(({ accepted }) => !accepted)),
  );
</script>

<article class={['card padded stack', { compact, pending }]}>
  {#if !compact}
    <header class="row">
      <div class="grow">
        <div class="row">
          <a class="truncate" href={paths.run(approval.run_id)}>Run of {approval.workflow}</a>
        </div>
        <div class="muted small truncate">
          <Time at={approval.requested_at} /> · {approval.owner.name}
          {#if project}· {getProjectName(project)}{/if}
        </div>
      </div>
      <Badge {tone} dot>{label}</Badge>
    </header>
  {/if}
  <div class="stack" style:--gap="0.25rem">
    <Excerpt lines={compact ? 4 : 12}><Prompt text={getQuestion(approval)} /></Excerpt>
    <p class="muted">
      {#if call}
        One call of <strong>{call.tool}</strong> in <strong>{from_state}</strong>.
      {:else if !leave}
        <strong>{from_state}</strong> → <strong>{to_state}</strong> on {event}.
      {/if}
      {#if expires_at && (pending || wasPending)}
        <span style:visibility={pending ? null : 'hidden'}>
          Counts as rejected in {formatDuration(Date.parse(expires_at) - getReactiveTime())}.
        </span>
      {/if}
    </p>
  </div>
  {#if approval.task && !compact}
    <Excerpt lines={4}><p class="prose"><span class="muted">Task:</span> {approval.task}</p></Excerpt>
  {/if}
  <Concerns concerns={approval.witnessed.changes?.concerns ?? []} />
  {#if call?.input}<div class="call mono">
      <ValueList values={call.input} />
    </div>{:else if call}<pre>{call.summary}</pre>{/if}
  {#if wasPending && !compact}
    <EvidenceAndClaims {approval} />
  {:else}
    {#if wasPending && !opened}<Checks checks={approval.witnessed.checks} />{/if}
    <details bind:open={opened}>
      <summary>{approval.witnessed.changes ? 'Evidence, claims and changes' : 'Evidence and claims'}</summary>
      {#if opened}<EvidenceAndClaims {approval} />{/if}
    </details>
  {/if}
  {#if wasPending}
    <DecisionForm {approval} onanswer={(latest) => (answered = latest)} />
  {:else if pending}
    <div><a class="btn" href={paths.approval(approval.approval_id)}>Review</a></div>
  {:else}
    <Decision {approval} />
  {/if}
</article>

<style>
  article {
    overflow-wrap: anywhere;
  }
  .compact {
    gap: 0.5rem;
    padding: 0.75rem 0.875rem;
  }

  .compact.pending {
    border-color: var(--waiting-solid);
    background: color-mix(in srgb, var(--waiting-soft) 45%, var(--surface));
  }
  header {
    align-items: start;
  }
  strong {
    color: var(--text);
    font-weight: 500;
  }
  .call {
    padding: 0.625rem 0.75rem;
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }
  [open] > summary {
    margin-bottom: 0.5rem;
  }
</style>
