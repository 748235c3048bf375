import type { RepositorySettings } from '@statewright/api';
import { isEnforcing } from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { idFor } from '../ids.ts';
import { Locks } from '../locks.ts';
import type { Principal } from '../people/credentials.ts';
import type { Held } from '../runs/change.ts';
import type { Runs } from '../runs/runs.ts';
import type { RunRecord } from '../runs/tables.ts';
import { Table, type Store, type Write } from '../store/index.ts';
import { unknownStamp } from './stamps.ts';

export interface Session {
  id: string;
  key: string;
  /** Its host, once a hook has been heard from. */
  host?: string;
  project?: string;
  settings?: RepositorySettings;
  settingsError?: string;
  run?: { id: string; epoch: number };
  /** Stands for `main` in a session that took one branch of another session's run. */
  actor?: string;
  /** Its run was loaded without a stamp, and has since been tied to a host's session. */
  lent?: true;
}

/** A session during its turn, with its run. */
export interface Seat {
  key: Principal;
  session: Session;
  held?: Held;
}

export const sessionTable = new Table<Session>('sessions', () => ({ touched: Date.now() }));

/** Without a name, the key's default session. */
export const sessionId = (key: Principal, name = ''): string => idFor(key.id, name);

/** The run, if its rules apply now. */
export const governing = (held: Held | undefined): Held | undefined =>
  held && isEnforcing(held.record.run) ? held : undefined;

export const attached = ({ actor, lent, ...session }: Session, { id, epoch }: RunRecord): Session => ({
  ...session,
  run: { id, epoch },
});

/** A person may take a while to permit the call that a hook has passed. */
const LOAD_EXPECTED_MS = 10 * 60_000;

export class Sessions {
  readonly #cache = new LRUCache<string, Session>({ max: 5000 });
  readonly #loading = new LRUCache<string, Session>({ max: 1000, ttl: LOAD_EXPECTED_MS });
  readonly #locks = new Locks();
  readonly #store: Store;
  readonly #runs: Runs;

  constructor(store: Store, runs: Runs) {
    this.#store = store;
    this.#runs = runs;
  }

  /** Gives each session one turn at a time. One that was never stored is blank. */
  with<T>(key: Principal, id: string, work: (seat: Seat) => T | Promise<T>): Promise<T> {
    return this.#locks.hold(id, async () => work({ key, ...(await this.#load(key, id)) }));
  }

  /** For the batch of a step that is taken during the session's turn. */
  write(session: Session): Write {
    this.#cache.delete(session.id);
    return sessionTable.put(session);
  }

  async save(seat: Seat, session: Session): Promise<void> {
    await this.#store.commit(this.write(session));
    seat.session = session;
  }

  /** A hook has seen its session ask for this workflow. The load itself may come without the stamp. */
  expectLoad(session: Session, workflow: string): void {
    this.#loading.set(idFor(session.key, workflow), session);
  }

  /** The session that a load is for: the seat's own or, in a key's default session, the one that was expected. */
  takeLoader({ key, session }: Seat, workflow: string): Session {
    const id = idFor(key.id, workflow);
    const expected = this.#loading.get(id);
    if (!expected || ![expected.id, sessionId(key)].includes(session.id)) return session;
    this.#loading.delete(id);
    return expected.id === session.id ? session : expected;
  }

  /** "No rules apply" is never taken from the cache: only a governed call is checked by a write. */
  async #load(key: Principal, id: string): Promise<Omit<Seat, 'key'>> {
    const cached = this.#cache.get(id);
    const held = cached && (await this.#runOf(cached));
    if (cached?.key === key.id && governing(held)) return { session: cached, held };
    const session = await this.#store.get(sessionTable, id);
    if (!session) return { session: { id, key: key.id } };
    if (session.key !== key.id) throw unknownStamp();
    this.#cache.set(id, session);
    return { session, held: await this.#runOf(session) };
  }

  async #runOf({ run }: Session): Promise<Held | undefined> {
    const held = run && (await this.#runs.find(run.id));
    return held?.record.epoch === run?.epoch ? held : undefined;
  }
}
