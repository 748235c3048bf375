<!-- @component What changed between two definitions, line by line. Layout is left out, as it is of the hash. -->
<script lang="ts">
  import { structuredPatch } from 'diff';
  import { formatJson, sameJson } from '../../canvas/json.ts';
  import { forgetPositions } from '../model/edits.ts';

  let { before, after }: { before: unknown; after: unknown } = $props();

  const TONES = new Map([
    ['+', 'success'],
    ['-', 'danger'],
  ]);
  const MOST_CHANGED_LINES = 3000;
  // Without commas, adding an item does not also change the line before it.
  const textOf = (definition: unknown) =>
    definition === undefined ? '' : formatJson(forgetPositions(definition)).replace(/,$/gm, '');
  const patch = $derived(
    structuredPatch('', '', textOf(before), textOf(after), '', '', {
      context: 4,
      maxEditLength: MOST_CHANGED_LINES,
    }),
  );
</script>

{#if !patch}
  <p class="muted">More than {MOST_CHANGED_LINES} lines differ. Export both to compare them.</p>
{:else if patch.hunks.length === 0}
  <p class="muted">{sameJson(before, after) ? 'Nothing differs.' : 'Only the positions of states differ.'}</p>
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="diff mono" role="group" aria-label="Changed lines" tabindex="0">
    {#each patch.hunks as hunk (hunk.newStart)}
      <div class="hunk">
        {#each hunk.lines as line, index (index)}<div class="prose" data-tone={TONES.get(line.charAt(0))}>
            {line}
          </div>{/each}
      </div>
    {/each}
  </div>
{/if}

<style>
  .diff {
    max-height: 48vh;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface-sunken);
    color: var(--text-muted);
  }
  .hunk {
    padding: 0.4rem 0;
  }
  .hunk + .hunk {
    border-top: 1px dashed var(--border-strong);
  }
  .prose {
    padding: 0 0.6rem;
  }
  [data-tone] {
    background: var(--tone-soft);
    color: var(--tone);
  }
</style>
