import type { RepositorySettings } from '@statewright/api';
import { isEnforcing, MAIN_ACTOR } from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { deriveId } from '../ids.ts';
import { NamedLocks } from '../locks.ts';
import type { Principal } from '../people/credentials.ts';
import type { LoadedRun } from '../runs/change.ts';
import type { Runs } from '../runs/runs.ts';
import type { RunRecord } from '../runs/tables.ts';
import { Table, type Store, type Write } from '../store/index.ts';
import { unknownStampError } from './stamps.ts';

export interface Session {
  id: string;
  key: string;
  /** Its host, once a hook has been heard from. */
  host?: string;
  project?: string;
  settings?: RepositorySettings;
  settingsError?: string;
  /** A person released it while its default workflow could not start. */
  defaultWaived?: true;
  /** `reported`: the run no longer governs, and the person has been told how it ended. */
  run?: { id: string; epoch: number; reported?: true };
  /** For the person, with the next reply that a host shows. */
  notice?: string;
  /** Stands for `main` in a session that took one branch of another session's run. */
  actor?: string;
  /** Set on a key's default session once a host's session has adopted its run. See `adoptRun`. */
  lent?: true;
}

/** A session and its run, while a request holds the session's lock. Handlers update it as they go. */
export interface SessionContext {
  key: Principal;
  session: Session;
  loaded?: LoadedRun;
}

export const sessionTable = new Table<Session>('sessions', () => ({ touched: Date.now() }));

/** Without a name, the key's default session. */
export const deriveSessionId = (key: Principal, name = ''): string => deriveId(key.id, name);

/** The run, if its rules apply now. */
export const ifGoverning = (loaded: LoadedRun | undefined): LoadedRun | undefined =>
  loaded && isEnforcing(loaded.record.run) ? loaded : undefined;

export const withAttachedRun = ({ actor, lent, ...session }: Session, { id, epoch }: RunRecord): Session => ({
  ...session,
  run: { id, epoch },
});

export const withRunReported = (session: Session): Session => ({
  ...session,
  run: session.run && { ...session.run, reported: true },
});

export const resolveActor = ({ session }: SessionContext, actor = MAIN_ACTOR): string =>
  actor === MAIN_ACTOR ? (session.actor ?? MAIN_ACTOR) : actor;

/** A person may take a while to permit the call that a hook has passed. */
const LOAD_EXPECTED_MS = 10 * 60_000;

/** A load that a hook has seen, and that the MCP server is about to get. */
export interface ExpectedLoad {
  session: Session;
  /** It carries out the person's `/statewright start`. */
  byPerson?: boolean;
  task?: string;
}

export class Sessions {
  readonly #cache = new LRUCache<string, Session>({ max: 5000 });
  readonly #loading = new LRUCache<string, ExpectedLoad>({ max: 1000, ttl: LOAD_EXPECTED_MS });
  readonly #locks = new NamedLocks();
  readonly #store: Store;
  readonly #runs: Runs;

  constructor(store: Store, runs: Runs) {
    this.#store = store;
    this.#runs = runs;
  }

  /** Runs `work` while holding the session's lock. A session that was never stored starts out empty. */
  withSession<T>(key: Principal, id: string, work: (context: SessionContext) => T | Promise<T>): Promise<T> {
    return this.#locks.withLock(id, async () => work({ key, ...(await this.#load(key, id)) }));
  }

  /** A write to commit together with a step. Call it only while holding the session's lock. */
  write(session: Session): Write {
    this.#cache.delete(session.id);
    return sessionTable.put(session);
  }

  async save(context: SessionContext, session: Session): Promise<void> {
    await this.#store.commit(this.write(session));
    context.session = session;
  }

  async takeNotice(context: SessionContext): Promise<string | undefined> {
    const { notice, ...session } = context.session;
    if (notice !== undefined) await this.save(context, session);
    return notice;
  }

  /** A hook has seen its session ask for this workflow. The load itself may come without the stamp. */
  expectLoad(workflow: string, expected: ExpectedLoad): void {
    const { key, id } = expected.session;
    for (const owner of [key, id]) this.#loading.set(deriveId(owner, workflow), expected);
  }

  /** Whose a load is: this session's or, in a key's default session, that of the last one to ask for the workflow. */
  takeExpectedLoad({ key, session }: SessionContext, workflow: string): ExpectedLoad {
    const owner = session.id === deriveSessionId(key) ? key.id : session.id;
    const expected = this.#loading.get(deriveId(owner, workflow));
    if (!expected) return { session };
    for (const id of [key.id, expected.session.id].map((one) => deriveId(one, workflow)))
      if (this.#loading.get(id) === expected) this.#loading.delete(id);
    return expected.session.id === session.id ? { ...expected, session } : expected;
  }

  /**
   * Uses the cache only while the run is enforced. A stale copy is then caught when its step is written.
   * A call outside any run writes nothing, so that answer has to come from the store.
   */
  async #load(key: Principal, id: string): Promise<Omit<SessionContext, 'key'>> {
    const cached = this.#cache.get(id);
    const loaded = cached && (await this.#findAttachedRun(cached));
    if (cached?.key === key.id && ifGoverning(loaded)) return { session: cached, loaded };
    const session = await this.#store.get(sessionTable, id);
    if (!session) return { session: { id, key: key.id } };
    if (session.key !== key.id) throw unknownStampError();
    this.#cache.set(id, session);
    return { session, loaded: await this.#findAttachedRun(session) };
  }

  async #findAttachedRun({ run }: Session): Promise<LoadedRun | undefined> {
    const loaded = run && (await this.#runs.find(run.id));
    return loaded?.record.epoch === run?.epoch ? loaded : undefined;
  }
}

/** Whether the repository's default workflow should govern the session, and has never started in it. */
export const lacksDefaultRun = ({ key, session, loaded }: SessionContext): boolean =>
  key.workflow === undefined &&
  !!session.settings?.default &&
  !loaded &&
  !session.run &&
  !session.defaultWaived;
