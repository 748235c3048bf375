<!-- @component Both sides of a clash, to choose between. -->
<script lang="ts">
  import { formatPath } from '@statewright/engine/internal';
  import { formatValue } from '../../ui/format.ts';
  import type { Side, Clash } from '../merge/types.ts';

  interface Props {
    clash: Clash;
    colleague: string;
    choice: Side | undefined;
    onchoose: (side: Side) => void;
  }
  let { clash, colleague, choice, onchoose }: Props = $props();
  const name = $props.id();
  const sides: [Side, string][] = $derived([
    ['mine', 'Yours'],
    ['theirs', `${colleague}'s`],
  ]);
</script>

<fieldset>
  <legend style:overflow-wrap="anywhere">
    {clash.about === 'name' ? 'The new name of' : ''} <code>{formatPath([...clash.path])}</code>
  </legend>
  {#each sides as [side, label] (side)}
    <label class="stack">
      <span class="row">
        <input type="radio" {name} checked={choice === side} onchange={() => onchoose(side)} />{label}
      </span>
      {#if clash[side] === undefined}<span class="muted">Deleted</span>{:else}<pre>{formatValue(
            clash[side],
          )}</pre>{/if}
    </label>
  {/each}
</fieldset>

<style>
  fieldset {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr));
    gap: 0.5rem;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }

  legend {
    margin-bottom: 0.375rem;
    padding: 0;
  }

  label {
    gap: 0.375rem;
    padding: 0.625rem;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    cursor: pointer;
  }

  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
</style>
