<script lang="ts">
  import type { ApprovalRequest, ApprovalStatus } from '@statewright/api';
  import { getProjectName } from '../runs/status.ts';
  import { paths } from '../shell/paths.ts';
  import Badge from '../ui/Badge.svelte';
  import { getReactiveTime } from '../ui/clock.ts';
  import Excerpt from '../ui/Excerpt.svelte';
  import ValueList from '../ui/ValueList.svelte';
  import { formatDuration } from '../ui/format.ts';
  import Prompt from '../ui/Prompt.svelte';
  import Time from '../ui/Time.svelte';
  import type { Tone } from '../ui/tone.ts';
  import Checks from './Checks.svelte';
  import DecisionForm from './DecisionForm.svelte';
  import EvidenceAndClaims from './EvidenceAndClaims.svelte';

  const STATUSES: Record<ApprovalStatus, [string, Tone]> = {
    pending: ['Waiting', 'waiting'],
    approved: ['Approved', 'success'],
    rejected: ['Rejected', 'danger'],
    expired: ['Expired', 'neutral'],
    withdrawn: ['Withdrawn by the agent', 'neutral'],
    voided: ['Void: the run changed', 'neutral'],
  };

  interface Props {
    approval: ApprovalRequest;
    /** For the run's own page, which says the rest. */
    compact?: boolean;
    ondecided?: () => void;
  }
  let { approval, compact = false, ondecided }: Props = $props();
  const { status, from_state, to_state, event, leave, call, project, expires_at } = $derived(approval);
  const [label, tone] = $derived(STATUSES[status]);
  const pending = $derived(status === 'pending');
  let opened = $state(false);
</script>

<article class={['card padded stack', { compact }]}>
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
    <Excerpt lines={compact ? 4 : 12}><Prompt text={approval.message} /></Excerpt>
    <p class="muted">
      {#if call}
        One call of <strong>{call.tool}</strong> in <strong>{from_state}</strong>.
      {:else if !leave}
        <strong>{from_state}</strong> → <strong>{to_state}</strong> on {event}.
      {/if}
      {#if pending && expires_at}Counts as rejected in {formatDuration(
          Date.parse(expires_at) - getReactiveTime(),
        )}.{/if}
    </p>
  </div>
  {#if call?.input}<div class="call mono">
      <ValueList values={call.input} />
    </div>{:else if call}<pre>{call.summary}</pre>{/if}
  {#if pending && !compact}
    <EvidenceAndClaims {approval} />
  {:else}
    {#if pending && !opened}<Checks checks={approval.witnessed.checks} />{/if}
    <details bind:open={opened}>
      <summary>Evidence and claims</summary>
      {#if opened}<EvidenceAndClaims {approval} />{/if}
    </details>
  {/if}
  {#if pending}
    <DecisionForm {approval} {ondecided} />
  {:else if approval.decided_by && approval.decided_at}
    <p>
      <span class="muted">{label} by {approval.decided_by.name}, <Time at={approval.decided_at} /></span>
      {#if approval.review_note}<br /><q class="prose">{approval.review_note}</q>{/if}
    </p>
  {/if}
</article>

<style>
  article {
    overflow-wrap: anywhere;
  }
  .compact {
    gap: 0.5rem;
    padding: 0.75rem 0.875rem;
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
