<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Ban from '@lucide/svelte/icons/ban';
  import FileDiff from '@lucide/svelte/icons/file-diff';
  import Flag from '@lucide/svelte/icons/flag';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import Info from '@lucide/svelte/icons/info';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import User from '@lucide/svelte/icons/user';
  import Wrench from '@lucide/svelte/icons/wrench';
  import type { TimelineItem } from './rows.ts';

  const ICONS = {
    call: Wrench,
    refusal: Ban,
    move: ArrowRight,
    check: FlaskConical,
    change: FileDiff,
    wait: Hourglass,
    person: User,
    model: Sparkles,
    note: Info,
    end: Flag,
  };

  interface Props {
    row: TimelineItem;
    selected: boolean;
    onselect: () => void;
    onallow?: () => void;
  }
  let { row, selected, onselect, onallow }: Props = $props();
  const Icon = $derived(ICONS[row.kind]);
</script>

<div class={['line row', { selected }]} data-tone={row.tone}>
  <button class="row grow open" tabindex="-1" aria-current={selected} onclick={onselect}>
    <span class="disc small"><Icon /></span>
    {#if row.kind === 'refusal'}<span class="visually-hidden">Refused:</span>{/if}
    <span class="words grow">
      <span class={['truncate', { mono: row.kind === 'call' || row.kind === 'refusal' }]}>{row.title}</span>
      {#if row.detail}<span class="truncate muted small">{row.detail.slice(0, 200)}</span>{/if}
    </span>
    {#if !onallow}
      <time class="muted small">{new Date(row.entry.at).toTimeString().slice(0, 8)}</time>
    {/if}
  </button>
  {#if onallow}<button class="btn small" onclick={onallow}>Allow once</button>{/if}
</div>

<style>
  .line {
    height: 100%;
    padding-right: 1rem;
  }
  .line:hover {
    background: var(--hover);
  }
  .line.selected {
    background: var(--accent-soft);
  }
  .open {
    contain: inline-size;
    gap: 0.625rem;
    height: 100%;
    padding: 0 0 0 1rem;
    border: 0;
    background: none;
    text-align: left;
    outline: none;
    cursor: pointer;
  }
  .words {
    contain: inline-size;
    line-height: 1.35;
  }
  .words > * {
    display: block;
  }
  time {
    font-variant-numeric: tabular-nums;
  }
</style>
