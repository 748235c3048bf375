// While an approval waits, nothing else would notice a change of the files before the person decides.
import { accessSync, constants } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LocalContext } from '../context.ts';
import { stateFolder } from '../folders.ts';
import { findProject } from '../project.ts';
import { Session, type SessionOptions } from '../sessions/session.ts';
import type { SessionCache } from '../sessions/store.ts';
import { observeSession } from './session-trees.ts';

const POLL_INTERVAL_MS = 1000;

/** In a large repository the pauses grow, so that watching takes a fifth of one core at most. */
const PAUSE_PER_BUSY_MS = 4;

/** A session that is idle learns only from a reply that the wait is over. */
const MAX_SILENCE_MS = 15_000;

/** Calls `look` about once a second until the signal aborts. A failed look is left to the next one. */
export async function pollUntilAborted(look: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
  for (let busyMs = 0; ;) {
    const pause = Math.max(POLL_INTERVAL_MS, busyMs * PAUSE_PER_BUSY_MS);
    await sleep(pause, undefined, { signal, ref: false }).catch(() => {});
    if (signal.aborted) return;
    const began = performance.now();
    await look().catch(() => {});
    busyMs = performance.now() - began;
  }
}

/** Reports changes of the files whenever the session's run is waiting. Gives the function that ends it. */
export function watchWhileWaiting(options: SessionOptions, context: LocalContext): () => void {
  const stop = new AbortController();
  let lastReport = { at: context.now(), trees: '' };
  void pollUntilAborted(async () => {
    const cache = context.sessions.read({ host: options.host, session: options.id });
    if (cache?.run?.status !== 'waiting' || !cache.knownTrees) return;
    // Throws inside a sandbox, where a failed observation would void the request for no reason.
    accessSync(stateFolder(context), constants.W_OK);
    const session = new Session(options, context);
    const fields = await observeSession(session);
    const trees = JSON.stringify(fields.trees);
    const isNews =
      trees !== lastReport.trees && fields.trees?.some(({ changes, problem }) => changes ?? problem);
    if (!isNews && context.now() - lastReport.at < MAX_SILENCE_MS) return;
    if ('reply' in (await session.send({ event: 'tree', ...fields })))
      lastReport = { at: context.now(), trees };
  }, stop.signal);
  return () => stop.abort();
}

function listOwnSessions({ sessions, transport }: LocalContext): SessionCache[] {
  try {
    const key = transport.keyHash();
    return sessions.list().filter((cache) => cache.knownTrees && cache.key === key);
  } catch {
    // With no key there is no run, and the caller's own request says so.
    return [];
  }
}

/** For a process that the host tells no session: watches the latest one that this key governs, here if there is one. */
export function watchLatestSession(context: LocalContext): () => void {
  const { root } = findProject(context.cwd);
  const ours = listOwnSessions(context);
  const latest = ours.find((cache) => cache.root === root) ?? ours[0];
  if (!latest) return () => {};
  return watchWhileWaiting({ host: latest.host, id: latest.session, cwd: latest.root }, context);
}
