<script lang="ts">
  import SkipBack from '@lucide/svelte/icons/skip-back';
  import SkipForward from '@lucide/svelte/icons/skip-forward';
  import { formatCount } from '../ui/format.ts';

  interface Props {
    last: number;
    /** The entries at which the run moved or waited. */
    moves: number[];
    finished: boolean;
    /** Undefined follows the run. */
    seq?: number;
    /** Its first stop for the keyboard. */
    first?: HTMLElement;
  }
  let { last, moves, finished, seq = $bindable(), first = $bindable() }: Props = $props();
  const at = $derived(seq ?? last);

  const go = (to = last) => (seq = to >= last ? undefined : to);
</script>

<div class="bar">
  <div class="row">
    <button
      bind:this={first}
      class="btn ghost icon small"
      aria-label="Previous move"
      onclick={() => go(moves.findLast((move) => move < at) ?? 1)}
    >
      <SkipBack />
    </button>
    <button
      class="btn ghost icon small"
      aria-label="Next move"
      onclick={() => go(moves.find((move) => move > at))}
    >
      <SkipForward />
    </button>
    <input
      class="grow"
      type="range"
      aria-label="Replay"
      aria-valuetext="Event {at} of {last}"
      min="1"
      max={last}
      value={at}
      style:background-size="{last > 1 ? (100 * (at - 1)) / (last - 1) : 0}% 4px, 100% 4px"
      oninput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
    />
    <span class="muted small number nowrap" style:min-width="{2 * formatCount(last).length + 2}ch">
      {formatCount(at)} / {formatCount(last)}
    </span>
    <button class="btn small" disabled={seq === undefined} onclick={() => go()}>
      {finished ? 'End' : 'Live'}
    </button>
  </div>
</div>

<style>
  /* Contained, so that a scrub does not lay out the page around it. */
  .row {
    height: 2.75rem;
    padding: 0 0.75rem;
    contain: size layout;
  }
  .bar {
    border-top: 1px solid var(--border);
    background: var(--surface);
  }
  input {
    height: 1.5rem;
    appearance: none;
    background:
      linear-gradient(var(--accent-solid) 0 0) left no-repeat,
      linear-gradient(var(--border-strong) 0 0) left no-repeat;
    cursor: pointer;
  }
</style>
