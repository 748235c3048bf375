<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import Download from '@lucide/svelte/icons/download';
  import Loaded from '../shell/Loaded.svelte';
  import { api } from '../shell/session.svelte.ts';
  import { downloadFile } from '../ui/download.ts';
  import { formatBytes } from '../ui/format.ts';
  import { toastError } from '../ui/toasts.svelte.ts';
  import type { RunResults } from './results.ts';
  import ResultValue from './ResultValue.svelte';

  const MAX_SHOWN_BYTES = 1e6;

  let { runId, file }: { runId: string; file: RunResults['files'][number] } = $props();
  const { id, name, size } = $derived(file);
  const format = $derived(size <= MAX_SHOWN_BYTES ? file.format : undefined);

  const read = () => api.request('GET /api/runs/:id/files/:file', { params: { id: runId, file: id } });
  const text = createQuery(() => ({
    queryKey: ['GET /api/runs/:id/files/:file', { params: { id: runId, file: id } }],
    queryFn: async () => (await read()).text(),
    enabled: format !== undefined,
    staleTime: 'static',
  }));
  const save = async () => downloadFile(name.replace(/^.*\//, ''), await read());
</script>

<div class="row">
  <button class="btn" onclick={() => save().catch(toastError)}>
    <Download /><span class="visually-hidden">Download</span><span class="truncate">{name}</span>
  </button>
  <span class="muted small nowrap">{formatBytes(size)}</span>
</div>
{#if format}
  <Loaded query={text}>
    {#snippet children(value)}<ResultValue {value} {format} title={name} />{/snippet}
  </Loaded>
{/if}

<style>
  button {
    flex: 0 1 auto;
    min-width: 0;
  }
</style>
