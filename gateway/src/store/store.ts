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
    const { where = [], sort = 'id', limit = MAX_PAGE_SIZE } = query;
    const filter = where
      .flatMap(([column, operator, value]) =>
        value === undefined
          ? []
          : this.connection.client.filter(`${column} ${operator} {:value}`, { value: toStorable(value) }),
      )
      .join(' && ');
    const { items } = await this.connection
      .send<{ items: { doc: string }[] }>(`/api/collections/${table.name}/records`, {
        query: { filter, sort, perPage: limit, skipTotal: true, fields: 'doc' },
      })
      .catch((error: unknown) => Promise.reject(new StoreUnavailable(error)));
    return items.map(({ doc }) => JSON.parse(doc) as Doc);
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
