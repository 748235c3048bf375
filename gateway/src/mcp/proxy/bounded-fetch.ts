import { setTimeout as sleep } from 'node:timers/promises';

export const MAX_REPLY_BYTES = 10 * 1024 * 1024;

export class ReplyTooLarge extends Error {
  constructor() {
    super(`its reply was larger than ${MAX_REPLY_BYTES / 1024 / 1024} MiB`);
  }
}

/** Lets the SDK's own time-out come first, since that one says which request timed out. */
const GRACE_MS = 1000;

/** Replies are read on the thread that gives verdicts. So past its first MiB, a reply is read at 4 MiB a second. */
const UNPACED_BYTES = 1024 * 1024;
const PACED_BYTES_PER_MS = (4 * 1024 * 1024) / 1000;

/**
 * When a request times out, the SDK stops waiting but goes on reading the reply. This `fetch` closes the connection
 * then, or as soon as the reply is too large. The stream of notifications has no time limit.
 */
export const createBoundedFetch =
  (getTimeoutMs: () => number) =>
  async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const request = new AbortController();
    const abort = () => request.abort();
    const isStream =
      init.method === 'GET' || new Headers(init.headers).get('mcp-method') === 'subscriptions/listen';
    const timer = isStream ? undefined : setTimeout(abort, getTimeoutMs() + GRACE_MS).unref();
    init.signal?.throwIfAborted();
    init.signal?.addEventListener('abort', abort);
    function release(): void {
      clearTimeout(timer);
      init.signal?.removeEventListener('abort', abort);
    }

    const response = await fetch(url, { ...init, signal: request.signal }).catch((error: unknown) => {
      release();
      throw error;
    });
    if (!response.body) {
      release();
      return response;
    }
    let bytes = 0;
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      async transform(chunk, controller) {
        if ((bytes += chunk.length) > MAX_REPLY_BYTES) throw new ReplyTooLarge();
        controller.enqueue(chunk);
        if (bytes > UNPACED_BYTES) await sleep(chunk.length / PACED_BYTES_PER_MS);
      },
    });
    // A failure reaches the SDK through `readable`.
    response.body.pipeTo(writable, { signal: request.signal }).then(release, release);
    return new Response(readable, response);
  };
