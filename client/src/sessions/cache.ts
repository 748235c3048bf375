// What the hook remembers on disk, so that it knows what to refuse while the gateway is away.
import type { HookReply, HookRequest } from '@statewright/api';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, readText, writeText } from '../files.ts';
import { stateFolder } from '../folders.ts';

export interface SessionCache {
  host: string;
  session: string;
  root: string;
  /** The host's process, where it says: a cleared conversation is found again by it. */
  process?: string;
  /** `markOf` the session's key. */
  key?: string;
  /** Absent until the gateway or a person has said. */
  governed?: boolean;
  capture?: boolean;
  /** The host's name for our MCP server. */
  server?: string;
  run?: HookReply['run'];
  /** Reports that the gateway has yet to get, oldest first. */
  unsent?: HookRequest[];
  /** Until then, a session with no run does not wait for a gateway that hangs. */
  quietUntil?: number;
  /** The fault that the person was last told of. */
  told?: string;
}

const KEEP_MS = 30 * 24 * 3600 * 1000;

const folder = (): string => join(stateFolder(), 'sessions');

/** Tells texts apart without giving them away, and without the cost of loading `node:crypto`. */
export const shortHash = (text: string): string =>
  Buffer.from(text)
    .reduce((hash, byte) => Math.imul(hash ^ byte, 16777619) >>> 0, 2166136261)
    .toString(36);

const fileOf = (host: string, session: string): string =>
  join(folder(), `${host}-${session.replace(/\W/g, '-').slice(0, 80)}-${shortHash(session)}.json`);

function read(file: string): Partial<SessionCache> | undefined {
  try {
    const text = readText(file);
    return text === undefined ? undefined : { ...(JSON.parse(text) as SessionCache) };
  } catch {
    // A record that cannot be read may have said "governed".
    return { governed: true };
  }
}

export const readSessionCache = (host: string, session: string): Partial<SessionCache> | undefined =>
  read(fileOf(host, session));

export const writeSessionCache = (memory: SessionCache): void =>
  writeText(fileOf(memory.host, memory.session), JSON.stringify(memory), 0o600);

/** The latest first. Sessions that are long over are forgotten on the way. */
export function listSessionCaches(): SessionCache[] {
  const found = (ifPresent(() => readdirSync(folder())) ?? []).flatMap((name) => {
    const file = join(folder(), name);
    const memory = name.endsWith('.json') ? read(file) : undefined;
    const age = Date.now() - (ifPresent(() => statSync(file).mtimeMs) ?? 0);
    if (age < KEEP_MS || memory?.governed || memory?.unsent?.length) {
      return memory?.session ? [{ memory: memory as SessionCache, age }] : [];
    }
    rmSync(file, { force: true });
    return [];
  });
  return found.sort((a, b) => a.age - b.age).map(({ memory }) => memory);
}

const pinFile = (key: string): string => join(stateFolder(), 'pinned', shortHash(key));

export const isPinned = (key: string): boolean => existsSync(pinFile(key));

export function rememberPin(key: string, pinned: boolean): void {
  if (pinned === isPinned(key)) return;
  if (pinned) writeText(pinFile(key), '');
  else rmSync(pinFile(key), { force: true });
}
