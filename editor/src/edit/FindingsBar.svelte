<script lang="ts">
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Badge from '../ui/Badge.svelte';
  import { pluralize } from '../ui/format.ts';
  import { getEditor } from './editor.svelte.ts';
  import { SEVERITY_TONES } from './severity.ts';

  const editor = getEditor();
  let open = $state(false);

  const MAX_LISTED = 200;
  const counts = $derived(
    Object.entries(SEVERITY_TONES)
      .map(([severity, tone]) => ({
        severity,
        tone,
        count: editor.findings.filter((finding) => finding.severity === severity).length,
      }))
      .filter(({ count }) => count > 0),
  );
</script>

<section aria-label="Findings">
  {#if editor.draft.invalidJson !== undefined}
    <p class="bar row muted">Nothing is checked until the JSON can be read.</p>
  {:else if editor.findings.length === 0}
    <p class="bar row muted" data-tone="success"><CircleCheck class="toned" /> No findings</p>
  {:else}
    <button class="bar row" aria-expanded={open} onclick={() => (open = !open)}>
      {#each counts as { severity, tone, count } (severity)}<Badge {tone}>
          {pluralize(count, severity)}
        </Badge>{/each}
      <span class="grow truncate muted">{open ? '' : editor.findings[0]?.message}</span>
      <ChevronUp />
    </button>
    {#if open}
      <ul class="plain">
        {#each editor.findings.slice(0, MAX_LISTED) as finding, index (index)}
          <li data-tone={SEVERITY_TONES[finding.severity]}>
            <button
              aria-current={finding === editor.shownFinding}
              onclick={() => editor.showFinding(finding)}
            >
              <span class="severity toned">{finding.severity}</span>
              <span>
                {finding.message}
                {#if finding.trace}<strong class="toned">Show the path</strong>{/if}
                <span class="more muted">{finding.hint} <code>{finding.path}</code></span>
              </span>
            </button>
          </li>
        {/each}
        {#if editor.findings.length > MAX_LISTED}<li class="bar row muted">
            The first {MAX_LISTED} are listed.
          </li>{/if}
      </ul>
    {/if}
  {/if}
</section>

<style>
  section {
    border-top: 1px solid var(--border);
    background: var(--surface);
    font-size: var(--text-sm);
  }
  button {
    width: 100%;
    border: 0;
    background: none;
    text-align: left;
    outline-offset: -2px;
    cursor: pointer;
  }
  button:hover,
  [aria-current='true'] {
    background: var(--hover);
  }
  .bar {
    height: 2.25rem;
    padding: 0 15px;
  }
  [aria-expanded='true'] > :global(svg) {
    rotate: 180deg;
  }
  ul {
    max-height: 26vh;
    overflow-y: auto;
  }
  li button {
    display: grid;
    grid-template-columns: 4rem minmax(0, 1fr);
    padding: 0.4rem 15px;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  .more {
    display: block;
  }
  code {
    margin-left: 0.25rem;
    font-size: 0.6875rem;
  }
  .severity {
    font-weight: 550;
    text-transform: capitalize;
  }
</style>
