import { Readable } from 'node:stream';
import type { Backup } from '@statewright/api';
import { conflict, notFound, quoted } from '../errors.ts';
import { statusOf, StoreUnavailable, type Connection } from './connection.ts';

const unavailable = (error: unknown): never => {
  throw new StoreUnavailable(error);
};

/** PocketBase's own backups: zip files of its whole data folder, kept beside it. */
export class Backups {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Newest first. */
  async list(): Promise<Backup[]> {
    const files = await this.#connection
      .asSuperuser(({ backups }) => backups.getFullList())
      .catch(unavailable);
    return files
      .map(({ key, size, modified }) => ({ name: key, size, created_at: new Date(modified).toISOString() }))
      .sort((a, b) => b.created_at.localeCompare(a.created_at));
  }

  async create(label: string): Promise<Backup> {
    const name = `${label}-${new Date().toISOString().replace(/[:.T]/g, '-').slice(0, -1)}.zip`;
    await this.#connection
      .asSuperuser(({ backups }) => backups.create(name))
      .catch((error: unknown) => {
        if (statusOf(error) !== 400) unavailable(error);
        throw conflict('The backup could not be made. Another may be under way, or the disk may be full.');
      });
    return this.#require(name);
  }

  async read(name: string): Promise<Readable> {
    await this.#require(name);
    const url = await this.#connection
      .asSuperuser(async ({ backups, files }) => backups.getDownloadURL(await files.getToken(), name))
      .catch(unavailable);
    const { ok, status, body } = await fetch(url).catch(unavailable);
    return ok && body ? Readable.fromWeb(body) : unavailable(new Error(`The download answered ${status}.`));
  }

  async remove(name: string): Promise<void> {
    await this.#require(name);
    await this.#connection.asSuperuser(({ backups }) => backups.delete(name)).catch(unavailable);
  }

  /** False if PocketBase does not take it for a zip file. */
  upload(name: string, archive: Blob): Promise<boolean> {
    return this.#connection
      .asSuperuser(({ backups }) => backups.upload({ file: new File([archive], name) }))
      .catch((error: unknown) => (statusOf(error) === 400 ? false : unavailable(error)));
  }

  /** PocketBase answers at once, restores a second later and restarts itself. It tells nobody how that went. */
  async beginRestore(name: string): Promise<void> {
    await this.#connection.asSuperuser(({ backups }) => backups.restore(name)).catch(unavailable);
  }

  async isIdle(): Promise<boolean> {
    const { data } = await this.#connection.send<{ data: { canBackup?: boolean } }>('/api/health', {});
    return data.canBackup === true;
  }

  async #require(name: string): Promise<Backup> {
    const backup = (await this.list()).find((one) => one.name === name);
    if (!backup) throw notFound(`backup ${quoted(name)}`);
    return backup;
  }
}
