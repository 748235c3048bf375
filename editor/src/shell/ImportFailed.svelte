<!--
@component Stands in for a part of the editor whose code did not arrive. Only a reload gets it: a failed import
is not repeated in full, and after an upgrade the file has another name.
-->
<script lang="ts">
  import Unplug from '@lucide/svelte/icons/unplug';
  import Empty from '../ui/Empty.svelte';
  import { live } from './live.svelte.ts';

  interface Props {
    what: string;
    /** Nothing else is on the page, so it reloads by itself when the gateway is back. */
    alone?: boolean;
  }
  let { what, alone = false }: Props = $props();
  let waited = false;

  $effect(() => {
    if (live.lost) waited = true;
    else if (waited && alone) location.reload();
  });
</script>

<Empty icon={Unplug} title="{what} could not be loaded">
  <p role="status">
    {#if !live.lost}
      The connection was lost, or Statewright has been updated. Reload to go on.
    {:else if alone}
      It will open when the gateway is back.
    {:else}
      You can reload when the gateway is back.
    {/if}
    Unsaved changes to workflows are kept.
  </p>
  <button class="btn" disabled={live.lost} onclick={() => location.reload()}>Reload</button>
</Empty>
