<!-- @component An edge shown as a row at the foot of its state. -->
<script lang="ts">
  import type { Link } from './links.ts';
  import FindingDot from './FindingDot.svelte';
  import { getGraphView } from './view.ts';

  let { link }: { link: Link } = $props();
  const view = getGraphView();
  const taken = $derived(view.isTaken(link.id));
  const selection = $derived(view.linkSelection(link.id));
  const selected = $derived(selection === 'selected');
  const findings = $derived(view.linkFindings(link.id));
</script>

<button
  type="button"
  class={[
    'folded',
    link.folded,
    { lit: taken || selected || selection === 'entering', dotted: findings.length > 0 },
  ]}
  data-tone={link.folded === 'return' ? 'accent' : 'danger'}
  data-taken={taken || undefined}
  aria-pressed={selected}
  title="{link.title} → {link.to}"
  onclick={() => view.select(link)}
>
  <span class="truncate">{link.title}</span>
  <span class="spoken">from {link.from} to</span>
  <!-- Text, because an icon in every state makes each frame slower to paint. -->
  <span class="arrow" aria-hidden="true">{link.folded === 'return' ? '←' : '→'}</span>
  <span class="truncate to">{link.folded === 'return' ? 'back' : link.to}</span>
  <FindingDot {findings} />
</button>

<style>
  .folded {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 20px;
    padding: 0 12px;
    border: 0;
    border-top: 1px solid var(--border);
    background: none;
    color: var(--text-muted);
    font: 10.5px var(--mono);
    outline-offset: -2px;
    cursor: pointer;
  }
  .spoken {
    margin-left: -4px;
  }
  .dotted {
    --dot-top: 1px;
    position: relative;
  }
  .folded:last-of-type {
    border-radius: 0 0 9px 9px;
  }
  .arrow {
    color: var(--tone);
    font: 12px var(--font);
  }
  .folded:hover,
  .lit {
    background: var(--tone-soft);
    color: var(--tone);
  }
  .missing .to {
    color: var(--danger);
    text-decoration: underline wavy;
  }
</style>
