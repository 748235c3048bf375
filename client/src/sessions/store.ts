// What this machine keeps about each session, so that it knows what to refuse while the gateway is away.
import type { HookReply, HookRequest } from '@statewright/api';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, writeText } from '../files.ts';
import { stateFolder } from '../folders.ts';
import { shortHash } from '../hash.ts';
import type { JsonObject } from '../json.ts';
import type { Machine } from '../machine.ts';
import { withFileLock } from './lock.ts';

type WithoutOrigin<T> = T extends unknown ? Omit<T, 'host' | 'session'> : never;

/** A request to the gateway, before the session adds who sends it. */
export type Report = WithoutOrigin<HookRequest>;

export interface SessionRef {
  host: string;
  /** The host's id of the session. */
  session: string;
}

/** An allowed call that may change files, kept until its result comes. */
export interface WatchedCall {
  id: string;
  kind: NonNullable<HookReply['watch_call']>;
  command?: string;
  /** When it was allowed. */
  at: number;
  cwd: string;
  /** The files that an edit tool writes. */
  files: string[];
  /** The repository's other worktrees before the call. */
  worktrees: string[];
}

export interface SessionCache extends SessionRef {
  root: string;
  /** The host's process id, if the host gives it. After `/clear` it finds the conversation that was cleared. */
  process?: string;
  /** The `keyHash` of the session's key. */
  key?: string;
  /** Absent until the gateway has answered or a person has released the session. */
  governed?: boolean;
  /** Whether the gateway wants the output of calls. */
  capture?: boolean;
  /** The call that is loading a workflow. Until it ends, the session counts as governed whatever the gateway says. */
  loadingCall?: string;
  run?: HookReply['run'];
  /** Present while the gateway watches the working tree for this session's run. */
  knownTrees?: HookReply['known_trees'];
  watchedCalls?: WatchedCall[];
  /** The outbox: reports that the gateway has yet to get, oldest first. */
  unsent?: HookRequest[];
  /** Reads that ran without the gateway, which therefore has no use for their results. */
  unjudgedCalls?: string[];
  /** The gateway hung a moment ago. Until then, whatever can do without its answer hardly waits. */
  quietUntil?: number;
  /** The fault that the person was last told of. */
  told?: string;
  /** How the agent was last sent back to work. Some hosts report that text as a prompt, but no person wrote it. */
  sentBack?: string;
  /** Set while the bridge waits at the gateway for `statewright wait`. `text` is the decision. */
  relayed?: { text?: string };
  /** Belongs to the host's adapter. */
  hostState?: JsonObject;
}

export interface SessionStore {
  read(ref: SessionRef): Partial<SessionCache> | undefined;
  /** Lays the fields that `change` gives over the stored ones. Throws if they cannot be stored. */
  update(ref: SessionRef, change: (stored: Partial<SessionCache>) => Partial<SessionCache>): void;
  /** The most recently updated first. */
  list(): SessionCache[];
  /** Whether the key is tied to one workflow, which then governs each of its sessions. Undefined until that is known. */
  isPinned(keyHash: string): boolean | undefined;
  setPinned(keyHash: string, pinned: boolean): void;
}

const KEEP_MS = 30 * 24 * 3600 * 1000;

function readCacheFile(file: string): Partial<SessionCache> | undefined {
  try {
    const text = ifPresent(() => readFileSync(file, 'utf8'));
    return text === undefined ? undefined : { ...(JSON.parse(text) as SessionCache) };
  } catch {
    // A record that cannot be read may have said "governed".
    return { governed: true };
  }
}

/** Deletes the sessions that are long over on the way. */
function listCacheFiles(folder: string): SessionCache[] {
  const found = (ifPresent(() => readdirSync(folder)) ?? []).flatMap((name) => {
    const file = join(folder, name);
    const cache = name.endsWith('.json') ? readCacheFile(file) : undefined;
    const age = Date.now() - (ifPresent(() => statSync(file).mtimeMs) ?? 0);
    if (age < KEEP_MS || cache?.governed || cache?.unsent?.length) {
      return cache?.session ? [{ cache: cache as SessionCache, age }] : [];
    }
    rmSync(file, { force: true });
    return [];
  });
  return found.sort((a, b) => a.age - b.age).map(({ cache }) => cache);
}

/** Keeps one file for each session in the state folder. */
export function createSessionStore(machine: Machine): SessionStore {
  const folder = join(stateFolder(machine), 'sessions');
  const cacheFile = ({ host, session }: SessionRef): string =>
    join(folder, `${host}-${session.replace(/\W/g, '-').slice(0, 80)}-${shortHash(session)}.json`);
  const markerFile = (keyHash: string, pinned: boolean): string =>
    join(stateFolder(machine), pinned ? 'pinned' : 'unpinned', keyHash);

  return {
    read: (ref) => readCacheFile(cacheFile(ref)),
    update({ host, session }, change) {
      const file = cacheFile({ host, session });
      withFileLock(file, () => {
        const stored = readCacheFile(file) ?? {};
        writeText(file, JSON.stringify({ ...stored, ...change(stored), host, session }), 0o600);
      });
    },
    list: () => listCacheFiles(folder),
    isPinned: (keyHash) => [true, false].find((pinned) => existsSync(markerFile(keyHash, pinned))),
    setPinned(keyHash, pinned) {
      writeText(markerFile(keyHash, pinned), '');
      rmSync(markerFile(keyHash, !pinned), { force: true });
    },
  };
}
