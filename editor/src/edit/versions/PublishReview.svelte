<!-- @component What publishing `latest` would change for runs. -->
<script lang="ts">
  import type { WorkflowDetail } from '@statewright/api';
  import { applyExtension, compile, diffSurface, buildSurface } from '@statewright/engine/internal';
  import { pluralize } from '../../ui/format.ts';
  import Diff from './Diff.svelte';
  import CapabilitySurface from './CapabilitySurface.svelte';

  let { latest, published }: { latest: WorkflowDetail; published?: WorkflowDetail } = $props();

  const getSurface = ({ definition, base, children }: WorkflowDetail) =>
    buildSurface(compile(applyExtension(definition, base), children));
  const withInvoked = ({ definition, base, children }: WorkflowDetail) => ({
    ...applyExtension(definition, base),
    ...(Object.keys(children).length > 0 && { 'invoked workflows': children }),
  });

  const rows = $derived(getSurface(latest));
  const changes = $derived(published ? diffSurface(getSurface(published), rows) : []);
  let view = $derived<'changes' | 'all' | 'text'>(published ? 'changes' : 'all');
</script>

{#if published}
  <p>
    New runs will use version {latest.version} in place of version {published.version}. Runs under way keep
    theirs.
  </p>
  <div class="tabs">
    <button type="button" aria-pressed={view === 'changes'} onclick={() => (view = 'changes')}>
      Changes in {pluralize(changes.length, 'state')}
    </button>
    <button type="button" aria-pressed={view === 'all'} onclick={() => (view = 'all')}>Every state</button>
    <button type="button" aria-pressed={view === 'text'} onclick={() => (view = 'text')}>
      Changed lines
    </button>
  </div>
{:else}
  <p>This is what an agent will be able to do in each state. Publishing signs it.</p>
{/if}
{#if view === 'text' && published}
  <Diff before={withInvoked(published)} after={withInvoked(latest)} />
{:else if view === 'changes' && changes.length === 0}
  <p class="muted">
    No state's tools, commands, paths or exits change. “Changed lines” shows the rest, such as instructions.
  </p>
{:else}
  <CapabilitySurface {rows} {changes} all={view === 'all'} />
{/if}
