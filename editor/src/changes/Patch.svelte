<!-- @component The hunks of one file. Long lines wrap, so that nothing is out of sight on a phone. -->
<script lang="ts">
  import { readPatchLines } from './patch-lines.ts';

  let { patch }: { patch: string } = $props();

  const TONES = new Map([
    ['+', 'success'],
    ['-', 'danger'],
  ]);
  const lines = $derived(readPatchLines(patch));
</script>

<div class="patch mono">
  {#each lines as { sign, number, parts }, index (index)}
    {#if sign === '@'}
      {#if index > 0}<hr />{/if}
    {:else}
      <div class={['line', { muted: sign === '\\' }]} data-tone={TONES.get(sign)}>
        <span class="number" aria-hidden="true">{number}</span>
        <span class="sign">{TONES.has(sign) ? sign : ''}</span>
        <span class="prose">
          {#each parts as { text, changed }, nth (nth)}<span class={{ changed }}>{text}</span>{/each}
        </span>
      </div>
    {/if}
  {/each}
</div>

<style>
  .patch {
    display: grid;
    grid-template-columns: auto auto minmax(0, 1fr);
    padding: 0.25rem 0;
    tab-size: 2;
  }
  .line,
  hr {
    grid-column: 1 / -1;
  }
  .line {
    display: grid;
    grid-template-columns: subgrid;
    padding: 0 0.5rem;
  }
  .line[data-tone] {
    background: var(--tone-soft);
  }
  hr {
    margin: 0.375rem 0;
    border: 0;
    border-top: 1px dashed var(--border-strong);
  }
  .number {
    color: var(--text-muted);
    text-align: right;
    user-select: none;
  }
  .sign {
    width: 2.5ch;
    color: var(--tone);
    text-align: center;
    user-select: none;
  }
  .changed {
    border-radius: 3px;
    background: color-mix(in srgb, var(--tone) 28%, transparent);
  }
</style>
