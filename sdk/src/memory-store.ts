import type { SessionCache, SessionStore } from '@statewright/client';

/** The cache of one session, which lasts as long as its process and so needs no file. */
export function createMemoryStore(): SessionStore {
  let cache: Partial<SessionCache> = {};
  return {
    read: () => cache,
    update({ host, session }, change) {
      cache = { ...cache, ...change(cache), host, session };
    },
    list: () => [cache as SessionCache],
    isPinned: () => false,
    setPinned() {},
  };
}
