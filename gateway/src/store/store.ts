import type { ListPage } from '@statewright/api';
import { Batcher } from './batcher.ts';
import { StoreConnection, getErrorStatus, StoreUnavailable, type PocketBaseAddress } from './connection.ts';
import { toStorable, type Table, type ColumnValue, type Write } from './table.ts';

/** One whose value is undefined is left out. `~` finds text anywhere in the column. */
export type Condition = [
  column: string,
  operator: '=' | '!=' | '<' | '<=' | '>' | '>=' | '~',
  value: ColumnValue | undefined,
];

export interface Query {
  where?: Condition[];
  /** A column, with "-" in front for descending. By id unless given. */
  sort?: string;
  limit?: number;
}

const MAX_PAGE_SIZE = 1000;
const LOG_PAGE_BYTES = 1024 * 1024;

export class Store {
  readonly connection: StoreConnection;
  readonly #batcher: Batcher;

  constructor(address: PocketBaseAddress) {
    this.connection = new StoreConnection(address);
    this.#batcher = new Batcher(this.connection);
  }

  /** Stores all of the writes or none. Throws StoreConflict, or StoreUnavailable when their fate is unknown. */
  commit(...writes: Write[]): Promise<void> {
    return this.#batcher.commit(writes);
  }

  idle(): Promise<void> {
    return this.#batcher.idle();
  }

  // A list tells "no such record" from any other 404, which reading one record does not.
  async get<Doc extends { id: string }>(table: Table<Doc>, id: string): Promise<Doc | undefined> {
    return /^[a-z0-9]{1,100}$/.test(id) ? this.first(table, [['id', '=', id]]) : undefined;
  }

  async first<Doc extends { id: string }>(
    table: Table<Doc>,
    where: Condition[] = [],
  ): Promise<Doc | undefined> {
    return (await this.find(table, { where, limit: 1 }))[0];
  }

  /** At most 1,000. */
  async find<Doc extends { id: string }>(table: Table<Doc>, query: Query): Promise<Doc[]> {
    const items = await this.#list<{ doc: string }>(table.name, 'doc', query);
    return items.map(({ doc }) => JSON.parse(doc) as Doc);
  }

  /**
   * The matching log entries, oldest first, in pages of about a megabyte. An entry with captured output is hundreds of
   * times larger than one without, so a page's length alone would not bound its size.
   */
  async *readLog<Doc extends { id: string }>(
    entries: Table<Doc>,
    where: Condition[],
    limit = Infinity,
  ): AsyncGenerator<Doc[]> {
    for (let after: string | undefined; limit > 0; limit -= MAX_PAGE_SIZE) {
      const sizes = await this.#list<{ id: string; bytes: number }>('entry_sizes', 'id,bytes', {
        where: [...where, ['id', '>', after]],
        limit: Math.min(limit, MAX_PAGE_SIZE),
      });
      let pageBytes = 0;
      for (const { id, bytes } of sizes) {
        if ((pageBytes += bytes) < LOG_PAGE_BYTES && id !== sizes.at(-1)?.id) continue;
        yield await this.find(entries, { where: [...where, ['id', '>', after], ['id', '<=', id]] });
        [after, pageBytes] = [id, 0];
      }
      if (sizes.length < MAX_PAGE_SIZE) return;
    }
  }

  async #list<Item>(collection: string, fields: string, query: Query): Promise<Item[]> {
    const { where = [], sort = 'id', limit = MAX_PAGE_SIZE } = query;
    const filter = where
      .flatMap(([column, operator, value]) =>
        value === undefined
          ? []
          : this.connection.client.filter(`${column} ${operator} {:value}`, { value: toStorable(value) }),
      )
      .join(' && ');
    const { items } = await this.connection
      .send<{ items: Item[] }>(`/api/collections/${collection}/records`, {
        query: { filter, sort, perPage: limit, skipTotal: true, fields },
      })
      .catch((error: unknown) => Promise.reject(new StoreUnavailable(error)));
    return items;
  }

  async count<Doc extends { id: string }>(table: Table<Doc>, where: Condition[]): Promise<number> {
    for (let count = 0, after: string | undefined; ;) {
      const page = await this.#list<{ id: string }>(table.name, 'id', {
        where: [...where, ['id', '>', after]],
      });
      count += page.length;
      if (page.length < MAX_PAGE_SIZE) return count;
      after = page.at(-1)?.id;
    }
  }

  /** Every match, oldest first. */
  async all<Doc extends { id: string }>(table: Table<Doc>, where: Condition[] = []): Promise<Doc[]> {
    const docs: Doc[] = [];
    for (;;) {
      const page = await this.find(table, { where: [...where, ['id', '>', docs.at(-1)?.id]] });
      docs.push(...page);
      if (page.length < MAX_PAGE_SIZE) return docs;
    }
  }

  /** Newest first, unless `order` says otherwise. */
  async page<Doc extends { id: string }>(
    table: Table<Doc>,
    where: Condition[],
    { cursor, limit, order }: { cursor?: string; limit: number; order?: 'newest' | 'oldest' },
  ): Promise<ListPage<Doc>> {
    const found = await this.find(table, {
      where: [...where, ['id', order === 'oldest' ? '>' : '<', cursor]],
      sort: order === 'oldest' ? 'id' : '-id',
      limit: limit + 1,
    });
    const items = found.slice(0, limit);
    const more = found.length > limit || found.length === MAX_PAGE_SIZE;
    return { items, next: (more && items.at(-1)?.id) || null };
  }

  /** Whether this is the password of the user with that email. */
  async checkPassword(email: string, password: string): Promise<boolean> {
    try {
      const body = { identity: email, password };
      await this.connection.send('/api/collections/users/auth-with-password', { method: 'POST', body });
      return true;
    } catch (error) {
      if (getErrorStatus(error) === 400) return false;
      throw new StoreUnavailable(error);
    }
  }
}

export const mapPage = <T, U>({ items, next }: ListPage<T>, view: (item: T) => U): ListPage<U> => ({
  items: items.map(view),
  next,
});
export const singlePage = <T>(items: T[]): ListPage<T> => ({ items, next: null });
