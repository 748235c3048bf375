<!-- @component What changed between two definitions, line by line. Layout is left out, as it is of the hash. -->
<script lang="ts">
  import { isSameJson } from '../../canvas/json.ts';
  import { diffDefinitions, MAX_CHANGED_LINES } from './hunks.ts';
  import { markChangedWords } from './words.ts';

  let { before, after }: { before: unknown; after: unknown } = $props();

  const TONES = new Map([
    ['+', 'success'],
    ['-', 'danger'],
  ]);
  const hunks = $derived(diffDefinitions(before, after));
</script>

{#if !hunks}
  <p class="muted">More than {MAX_CHANGED_LINES} lines differ. Export both to compare them.</p>
{:else if hunks.length === 0}
  <p class="muted">
    {isSameJson(before, after) ? 'Nothing differs.' : 'Only the positions of states differ.'}
  </p>
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div class="diff mono" role="group" aria-label="Changed lines" tabindex="0">
    {#each hunks as { place, lines }, at (at)}
      {const parts = $derived(markChangedWords(lines))}
      <div class="hunk">
        {#if place.length > 0}<div class="place truncate small">{place.join(' › ')}</div>{/if}
        {#each lines as line, index (index)}
          <div
            class="prose"
            style:text-indent="{Math.max(0, line.slice(1).search(/\S/)) + 3}ch hanging"
            data-tone={TONES.get(line.charAt(0))}
          >
            {#each parts[index] as { text, changed }, nth (nth)}{#if changed}<mark>
                  {text}
                </mark>{:else}{text}{/if}{/each}
          </div>
        {/each}
      </div>
    {/each}
  </div>
{/if}

<style>
  .diff {
    flex: none;
    max-height: var(--diff-height, 48vh);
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
    border-top: 1px solid var(--border);
  }
  .place {
    padding: 0 0.6rem 0.25rem;
    color: var(--text);
    font-family: var(--font);
    font-weight: 550;
  }
  .prose {
    padding: 0 0.6rem;
  }
  [data-tone] {
    background: var(--tone-soft);
    color: var(--tone);
  }
  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--tone) 28%, transparent);
    color: var(--text);
  }
</style>
