<script lang="ts">
  import type { WorkflowSummary } from '@statewright/api';
  import Badge from '../ui/Badge.svelte';
  import { pluralize } from '../ui/format.ts';

  let { workflow }: { workflow: WorkflowSummary } = $props();
  const { published, version, needs_review, errors, internal } = $derived(workflow);
</script>

<div class="row wrap" style:gap="0.25rem">
  {#if published}<Badge tone="success" dot>Published v{published.version}</Badge>{/if}
  {#if !published || (workflow.unpublished_changes && version > published.version)}
    <Badge>Draft v{version}</Badge>
  {/if}
  {#if needs_review.length > 0}
    <Badge tone="waiting" title="It still uses the earlier version of {needs_review.join(', ')}">
      Needs review
    </Badge>
  {/if}
  {#if errors > 0}<Badge tone="danger">{pluralize(errors, 'error')}</Badge>{/if}
  {#if internal}<Badge title="It can be invoked but not loaded">Internal</Badge>{/if}
</div>
