<!-- @component The diff by file, of an approval as it was asked for or of a run as it is now. -->
<script lang="ts">
  import { listReviewedFiles, summarizeFiles } from '@statewright/api/evidence-text';
  import type { ChangeSummary } from '@statewright/engine/internal';
  import Loaded from '../shell/Loaded.svelte';
  import { createApiQuery } from '../shell/queries.ts';
  import ChangedFile from './ChangedFile.svelte';

  /** Files start open, from the first on, until this many of their lines are on the page. */
  const OPEN_LINES = 300;

  interface Props {
    changes: ChangeSummary;
    route: 'GET /api/approvals/:id/diff' | 'GET /api/runs/:id/diff';
    id: string;
  }
  let { changes, route, id }: Props = $props();

  // svelte-ignore state_referenced_locally (a parent never changes the route)
  const query = createApiQuery(route, () => changes.files.length > 0 && { params: { id } });
  const files = $derived.by(() => {
    let lines = 0;
    return listReviewedFiles(changes, query.data).map((file) => {
      const startsOpen = lines < OPEN_LINES && (file.hasConcern || !!file.diff?.patch);
      if (startsOpen) lines += file.diff?.patch.split('\n').length ?? 1;
      return { file, startsOpen };
    });
  });
</script>

<div class="stack" style:--gap="0.5rem" role="group" aria-label="Changes">
  <h3>{summarizeFiles(changes)}</h3>
  {#if files.length > 0}
    <Loaded {query}>
      {#each files as { file, startsOpen } (file.name)}<ChangedFile {file} {startsOpen} />{/each}
    </Loaded>
  {/if}
</div>
