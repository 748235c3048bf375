<!-- @component How many errors and warnings a state or an edge has, on its corner. -->
<script lang="ts">
  import type { Finding } from '@statewright/engine/internal';

  let { findings }: { findings: Finding[] } = $props();
  const serious = $derived(findings.filter((finding) => finding.severity !== 'notice'));
  const text = $derived(serious.map((finding) => finding.message).join('\n'));
  const tone = $derived(serious.some((finding) => finding.severity === 'error') ? 'danger' : 'waiting');
</script>

{#if serious.length > 0}
  <span class="dot" data-tone={tone} role="img" aria-label={text} title={text}>{serious.length}</span>
{/if}

<style>
  .dot {
    position: absolute;
    top: var(--dot-top, -8px);
    right: -8px;
    min-width: 17px;
    padding: 0 4px;
    border: 1px solid var(--tone);
    border-radius: 9px;
    background: var(--tone-soft);
    color: var(--tone);
    font: 600 10px / 15px var(--font);
    text-align: center;
  }
</style>
