<!-- @component How a request was closed, and by whom. -->
<script lang="ts">
  import type { ApprovalRequest } from '@statewright/api';
  import Time from '../ui/Time.svelte';
  import { APPROVAL_STATUSES } from './status.ts';

  let { approval }: { approval: ApprovalRequest } = $props();
  const { status, decided_by, decided_at, review_note } = $derived(approval);
  const { label, tone } = $derived(APPROVAL_STATUSES[status]);
</script>

<p>
  <strong class="toned" data-tone={tone}>
    {label}{decided_by ? ` by ${decided_by.name}` : ''}
  </strong>{#if decided_at}<span class="muted">, <Time at={decided_at} /></span>{/if}
  {#if review_note}<q class="prose">{review_note}</q>{/if}
</p>
