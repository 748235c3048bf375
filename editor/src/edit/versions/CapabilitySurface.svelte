<!-- @component What each state lets an agent do, with what differs from the published version marked. -->
<script lang="ts">
  import { SURFACE_COLUMNS, type SurfaceChange, type SurfaceRow } from '@statewright/engine/internal';
  import Badge from '../../ui/Badge.svelte';
  import { findSurfaceTerms } from './terms.ts';

  interface Props {
    rows: SurfaceRow[];
    changes: SurfaceChange[];
    /** Also lists the states that are as they were. */
    all: boolean;
  }
  let { rows, changes, all }: Props = $props();

  const CHANGE_TONES = { added: 'success', removed: 'danger', changed: 'waiting' } as const;
  const UNCHANGED: Record<'added' | 'removed', string[]> = { added: [], removed: [] };
  const getKey = ({ workflow, state }: SurfaceRow | SurfaceChange) => JSON.stringify([workflow, state]);
  const changesByKey = $derived(new Map(changes.map((change) => [getKey(change), change])));
  const rowsByKey = $derived(new Map(rows.map((row) => [getKey(row), row])));
  const listed = $derived(all ? [...rows, ...changes.filter(({ change }) => change === 'removed')] : changes);
  const terms = $derived(findSurfaceTerms(listed));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div class="surface" role="group" aria-label="Capability surface" tabindex="0">
  {#each listed as item (getKey(item))}
    {const change = $derived(changesByKey.get(getKey(item)))}
    <section>
      <div class="name">
        <h3>
          {#if item.workflow}<span class="muted">{item.workflow} /</span>{/if}
          {item.state}
        </h3>
        {#if change}<Badge tone={CHANGE_TONES[change.change]}>{change.change}</Badge>{/if}
      </div>
      <dl>
        {#each SURFACE_COLUMNS as column (column)}
          {const { added, removed } = $derived(
            change?.columns.find((other) => other.column === column) ?? UNCHANGED,
          )}
          {const entries = $derived(rowsByKey.get(getKey(item))?.[column] ?? [])}
          {#if (all && entries.length > 0) || added.length + removed.length > 0}
            <dt class="muted small">{column}</dt>
            <dd class="mono">
              {#each removed as entry, index (index)}<del data-tone="danger">− {entry}</del>{/each}
              {#each entries as entry, index (index)}
                {#if added.includes(entry)}<ins data-tone="success">+ {entry}</ins>{:else}<span>
                    {entry}
                  </span>{/if}
              {/each}
            </dd>
          {/if}
        {/each}
      </dl>
    </section>
  {/each}
</div>
{#if terms.length > 0}
  <ul class="plain muted small">
    {#each terms as [column, entry, meaning] (entry)}
      <li>{column === 'shell' ? 'Shell' : ''} <code>{entry}</code> {meaning}</li>
    {/each}
  </ul>
{/if}

<style>
  code {
    color: var(--text);
  }
  .surface {
    flex: none;
    max-height: 48vh;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }
  section {
    display: grid;
    grid-template-columns: min(10rem, 28%) minmax(0, 1fr);
    gap: 0.75rem;
    padding: 0.65rem 0.85rem;
  }
  section + section {
    border-top: 1px solid var(--border);
  }
  dl {
    display: grid;
    grid-template-columns: 5.25rem minmax(0, 1fr);
    align-content: start;
    align-items: baseline;
    gap: 0.25rem 0;
  }
  dt {
    text-transform: capitalize;
  }
  dd {
    display: flex;
    flex-wrap: wrap;
    gap: 3px;
  }
  dd > * {
    padding: 0 0.4rem;
    border-radius: 4px;
    background: var(--tone-soft, var(--hover));
    color: var(--tone);
    text-decoration: none;
  }
  @media (width <= 47.5em) {
    section {
      grid-template-columns: minmax(0, 1fr);
      gap: 0.25rem;
    }
  }
</style>
