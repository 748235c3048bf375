<!-- @component What a reviewer has to go on, with evidence kept apart from claims. -->
<script lang="ts">
  import MessageSquareQuote from '@lucide/svelte/icons/message-square-quote';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import type { ApprovalRequest } from '@statewright/api';
  import ChangedFiles from '../changes/ChangedFiles.svelte';
  import Excerpt from '../ui/Excerpt.svelte';
  import ValueList from '../ui/ValueList.svelte';
  import Evidence from './Evidence.svelte';

  let { approval }: { approval: ApprovalRequest } = $props();
  const { witnessed, claimed, context } = $derived(approval);
</script>

<div class="grounds">
  <div class="stack" role="group" aria-label="Evidence">
    <h3 class="row"><ShieldCheck />Evidence <span class="muted small">seen by Statewright</span></h3>
    <Evidence {witnessed} />
  </div>
  <div class="stack claims" role="group" aria-label="Claims">
    <h3 class="row">
      <MessageSquareQuote />Claims <span class="muted small">the agent's word, unchecked</span>
    </h3>
    {#if Object.keys(claimed).length > 0}
      <Excerpt lines={12}><ValueList values={claimed} /></Excerpt>
    {:else}
      <p class="muted">It sent nothing with this request.</p>
    {/if}
    {#if Object.keys(context).length > 0}
      <details>
        <summary>Context so far</summary>
        <ValueList values={context} />
      </details>
    {/if}
  </div>
</div>
{#if witnessed.changes}
  <div class="changes">
    <ChangedFiles changes={witnessed.changes} route="GET /api/approvals/:id/diff" id={approval.approval_id} />
  </div>
{/if}

<style>
  :global(details) > .changes {
    margin-top: 0.75rem;
  }
  .grounds {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr));
    gap: 0.625rem;
  }
  .stack {
    gap: 0.5rem;
    padding: 0.75rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg);
  }
  .claims {
    border: 1px dashed var(--border-strong);
    background: none;
  }
  h3 {
    gap: 0.375rem;
  }
  h3 span {
    font-weight: 400;
  }
</style>
