import { on } from 'svelte/events';
import { toastError } from '../ui/toasts.svelte.ts';
import { refreshAffectedQueries } from './query-client.ts';
import { api } from './session.svelte.ts';

export const live = $state({ lost: false });

async function readStream(signal: AbortSignal): Promise<void> {
  for await (const event of api.stream({ signal, onConnection: (connected) => (live.lost = !connected) }))
    refreshAffectedQueries(event);
}

/**
 * Holds the tab's one stream, and only while the tab is visible: a browser has six connections to a host for
 * all its tabs. A new stream begins with `reset`, on which every page reads afresh.
 */
export function connectStream(): () => void {
  let stream: AbortController | undefined;
  function adjust() {
    stream?.abort();
    if (document.hidden) return;
    stream = new AbortController();
    readStream(stream.signal).catch(toastError);
  }
  adjust();
  const off = on(document, 'visibilitychange', adjust);
  return () => {
    off();
    stream?.abort();
  };
}
