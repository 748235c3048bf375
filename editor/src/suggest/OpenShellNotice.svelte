<!-- @component Names the states in which a drafted change lets every shell command run. -->
<script lang="ts">
  import { allowsAnyCommand, type Definition } from '@statewright/engine/internal';
  import Notice from '../ui/Notice.svelte';

  let { before, after }: { before?: Definition; after: Definition } = $props();
  const opened = $derived(
    Object.entries(after.states).flatMap(([name, state]) =>
      allowsAnyCommand(state) && !allowsAnyCommand(before?.states[name] ?? {}) ? `“${name}”` : [],
    ),
  );
</script>

{#if opened.length > 0}
  <Notice tone="waiting">
    This allows every shell command in {opened.join(' and ')}, pushing included. No list of commands can allow
    a redirect into the project, or a command that is not written out.
  </Notice>
{/if}
