<!-- @component Findings, beside what they are about. -->
<script lang="ts">
  import type { Finding } from '@statewright/engine/internal';
  import { getEditor } from '../editor.svelte.ts';
  import { SEVERITY_TONES } from '../severity.ts';

  let { findings }: { findings: Finding[] } = $props();
  const editor = getEditor();
</script>

{#each findings as finding, index (index)}
  <p
    class="small"
    data-tone={SEVERITY_TONES[finding.severity]}
    {@attach (remark) => void (finding === editor.shownFinding && remark.scrollIntoView({ block: 'center' }))}
  >
    {finding.message}
    <span class="muted">{finding.hint}</span>
  </p>
{/each}

<style>
  p {
    padding: 0.35rem 0.55rem;
    border-radius: var(--radius);
    background: var(--tone-soft);
    color: var(--tone);
    overflow-wrap: anywhere;
  }
  span {
    display: block;
  }
</style>
