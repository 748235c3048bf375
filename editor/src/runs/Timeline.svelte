<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { LogEntry, RunDetail } from '@statewright/api';
  import { getRefusal } from '@statewright/engine/internal';
  import { paths } from '../shell/paths.ts';
  import { api } from '../shell/session.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import { showToast } from '../ui/toasts.svelte.ts';
  import VirtualList from '../ui/VirtualList.svelte';
  import EntryDetail from './EntryDetail.svelte';
  import AllowedCalls from './AllowedCalls.svelte';
  import type { RunLog } from './run-log.svelte.ts';
  import type { TimelineItem } from './rows.ts';
  import TimelineRow from './TimelineRow.svelte';

  const DATE_AND_TIME = new Intl.DateTimeFormat([], { dateStyle: 'medium', timeStyle: 'medium' });
  /** Two lines of text, which grow with the browser's font size. */
  const ROW_HEIGHT = Math.round(2.875 * parseFloat(getComputedStyle(document.documentElement).fontSize));
  const FILTERS: Record<string, (row: TimelineItem) => boolean> = {
    Everything: () => true,
    Refusals: ({ kind }) => kind === 'refusal',
    Moves: ({ kind }) => kind === 'move' || kind === 'end',
  };

  let { run, history, seq = $bindable() }: { run: RunDetail; history: RunLog; seq?: number } = $props();
  let filter = $state('Everything');
  let allowing = $state.raw<LogEntry>();

  const rows = $derived(history.rows.filter((row) => FILTERS[filter]?.(row)));
  const selected = $derived(seq === undefined ? undefined : history.entries[seq - 1]);
  const reveal = $derived.by(() => {
    // Read once: the search may pass thousands of rows at each frame of a scrub.
    const last = selected?.seq;
    return (
      last &&
      Math.max(
        0,
        rows.findLastIndex(({ entry }) => entry.seq <= last),
      )
    );
  });

  const KEYS: Record<string, () => TimelineItem | undefined> = {
    ArrowDown: () => rows.find(({ entry }) => entry.seq > (seq ?? 0)) ?? rows.at(-1),
    ArrowUp: () => rows.findLast(({ entry }) => entry.seq < (seq ?? Infinity)) ?? rows[0],
    Home: () => rows[0],
    End: () => rows.at(-1),
    Escape: () => undefined,
  };

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const choose = KEYS[event.key];
    if (!choose) return;
    event.preventDefault();
    event.currentTarget.focus();
    seq = choose()?.entry.seq;
  }

  async function allow({ seq }: LogEntry) {
    await api.request('POST /api/runs/:id/allow-once', { params: { id: run.id }, body: { seq } });
    showToast('Allowed once. Ask the agent to try the same call again.');
  }
</script>

{#snippet allowAlways(entry: LogEntry)}
  {const rule = $derived(
    entry.kind === 'step' && entry.input.type === 'action' && getRefusal(entry.outcome)?.rule,
  )}
  {#if rule}
    <div>
      <a
        class="btn small"
        href={paths.refusals(run.workflow, { rule, state: entry.state, run: run.id, seq: String(entry.seq) })}
      >
        Allow this from now on…
      </a>
    </div>
  {/if}
{/snippet}

<div class="filters row" role="group" aria-label="Show">
  {#each Object.keys(FILTERS) as name (name)}
    <button class="btn ghost small" aria-pressed={filter === name} onclick={() => (filter = name)}>
      {name}
    </button>
  {/each}
</div>
<AllowedCalls {run} entries={history.entries} />
{#if rows.length === 0}<p class="padded muted">None so far.</p>{/if}
{#key filter}
  <VirtualList label="Timeline" items={rows} rowHeight={ROW_HEIGHT} {reveal} {onkeydown}>
    {#snippet children(row)}
      <TimelineRow
        {row}
        selected={row.entry === selected}
        onselect={() => (seq = row.entry === selected ? undefined : row.entry.seq)}
        onallow={run.allowable.includes(row.entry.seq) ? () => (allowing = row.entry) : undefined}
      />
    {/snippet}
  </VirtualList>
{/key}
{#if selected}
  <section class="padded stack" aria-label="Selected event" aria-live="polite">
    <div class="row">
      <h2 class="grow">Event {selected.seq}</h2>
      <span class="muted small">{DATE_AND_TIME.format(Date.parse(selected.at))}</span>
      <button class="btn ghost icon small" aria-label="Close the event" onclick={() => (seq = undefined)}>
        <X />
      </button>
    </div>
    {@render allowAlways(selected)}
    <EntryDetail entry={selected} />
  </section>
{/if}
{#if allowing}
  {const entry = $derived(allowing)}
  <FormDialog
    title="Allow this call once?"
    submit="Allow once"
    width="36rem"
    onsubmit={() => allow(entry)}
    onclose={() => (allowing = undefined)}
  >
    <EntryDetail {entry} />
    <p class="muted">
      The agent may repeat exactly this call, one time, until it leaves this state. The workflow stays as it
      is.
    </p>
    {@render allowAlways(entry)}
  </FormDialog>
{/if}

<style>
  .filters {
    gap: 0.25rem;
    padding: 0.5rem 0.75rem;
  }
  section {
    flex: 0 0 40%;
    gap: 0.375rem;
    padding-top: 0.625rem;
    overflow: auto;
    contain: strict;
    border-top: 1px solid var(--border);
    background: var(--bg);
  }
  h2 {
    font-size: var(--text-md);
  }
</style>
