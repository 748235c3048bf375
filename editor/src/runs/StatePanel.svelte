<!-- @component What held for the agent at one moment of a run. -->
<script lang="ts">
  import type { RunSnapshot, ObservedActivity } from '@statewright/engine/internal';
  import Evidence from '../approvals/Evidence.svelte';
  import ValueList from '../ui/ValueList.svelte';

  let { snapshot, witnessed }: { snapshot: RunSnapshot; witnessed: ObservedActivity } = $props();

  const list = (names?: string[]) => names?.join(', ') || undefined;
  const { iteration, max_iterations, allowed_tools, transitions } = $derived(snapshot);
  const exits = $derived(
    transitions.map(
      ({ event, target, when, requires_approval }) =>
        `${event} → ${target}${when ? `, if ${when}` : ''}${requires_approval ? ', with approval' : ''}`,
    ),
  );
</script>

<div class="stack">
  <h2>{snapshot.state}</h2>
  {#if snapshot.instructions}<p class="prose muted">{snapshot.instructions}</p>{/if}
  <ValueList
    values={{
      Status: snapshot.status,
      Workflow: snapshot.subflow,
      Branch: snapshot.branch,
      Calls: max_iterations === null ? `${iteration}` : `${iteration} of ${max_iterations}`,
      Tools: allowed_tools ? (list(allowed_tools) ?? 'none') : 'all',
      'But not': list(snapshot.disallowed_tools),
      Shell: snapshot.shell,
      Commands: list(snapshot.allowed_commands),
      Paths: list(snapshot.allowed_paths),
      Model: snapshot.model ?? undefined,
      Exits: exits.join('\n') || undefined,
    }}
  />
  {#if Object.keys(snapshot.context).length > 0}
    <h3>Context</h3>
    <ValueList values={snapshot.context} />
  {/if}
  <h3>Evidence</h3>
  <Evidence {witnessed} />
</div>

<style>
  h3 {
    margin-top: 0.5rem;
  }
</style>
