export type ColumnValue = string | number | boolean;

export interface Write {
  method: 'POST' | 'PATCH' | 'PUT' | 'DELETE';
  url: string;
  body?: Record<string, ColumnValue>;
}

/** PocketBase cannot hold a NUL or half a surrogate pair. Inside a document, JSON has escaped them. */
export const toStorable = (value: ColumnValue): ColumnValue =>
  typeof value === 'string' ? value.replace(/[\0\p{Cs}]/gu, '\uFFFD') : value;

/** A collection of documents. `columns` gives the values by which one can be found, as the migrations declare them. */
export class Table<Doc extends { id: string }> {
  readonly name: string;
  readonly #columns: (doc: Doc) => Record<string, ColumnValue>;

  constructor(name: string, columns: (doc: Doc) => Record<string, ColumnValue> = () => ({})) {
    this.name = name;
    this.#columns = columns;
  }

  /** Fails its batch if the id, or a unique column, is taken. */
  create(doc: Doc, hidden?: Record<string, ColumnValue>): Write {
    return { method: 'POST', url: this.#url(), body: { id: doc.id, ...this.#body(doc), ...hidden } };
  }

  /** Fails its batch if the record is gone. */
  update(doc: Doc, hidden?: Record<string, ColumnValue>): Write {
    return { method: 'PATCH', url: this.#url(doc.id), body: { ...this.#body(doc), ...hidden } };
  }

  put(doc: Doc): Write {
    return { ...this.create(doc), method: 'PUT' };
  }

  /** Fails its batch if the record is gone. */
  remove(id: string): Write {
    return { method: 'DELETE', url: this.#url(id) };
  }

  #url(id?: string): string {
    return `/api/collections/${this.name}/records${id ? `/${id}` : ''}?fields=id`;
  }

  #body(doc: Doc): Record<string, ColumnValue> {
    const body: Record<string, ColumnValue> = { doc: JSON.stringify(doc) };
    for (const [column, value] of Object.entries(this.#columns(doc))) body[column] = toStorable(value);
    return body;
  }
}
