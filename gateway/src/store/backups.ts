import { Readable } from 'node:stream';
import type { Backup } from '@statewright/api';
import { conflict, notFound, quoteText } from '../errors.ts';
import { getErrorStatus, StoreUnavailable, type StoreConnection } from './connection.ts';

const throwUnavailable = (error: unknown): never => {
  throw new StoreUnavailable(error);
};

/** PocketBase's own backups: zip files of its whole data folder, kept beside it. */
export class Backups {
  readonly #connection: StoreConnection;

  constructor(connection: StoreConnection) {
    this.#connection = connection;
  }

  /** Newest first. */
  async list(): Promise<Backup[]> {
    const files = await this.#connection
      .asSuperuser(({ backups }) => backups.getFullList())
      .catch(throwUnavailable);
    return files
      .map(({ key, size, modified }) => ({ name: key, size, created_at: new Date(modified).toISOString() }))
      .sort((a, b) => b.created_at.localeCompare(a.created_at));
  }

  async create(label: string): Promise<Backup> {
    const name = `${label}-${new Date().toISOString().replace(/[:.T]/g, '-').slice(0, -1)}.zip`;
    await this.#connection
      .asSuperuser(({ backups }) => backups.create(name))
      .catch((error: unknown) => {
        if (getErrorStatus(error) !== 400) throwUnavailable(error);
        throw conflict('The backup could not be made. Another may be under way, or the disk may be full.');
      });
    return this.#require(name);
  }

  async read(name: string): Promise<Readable> {
    await this.#require(name);
    const url = await this.#connection
      .asSuperuser(async ({ backups, files }) => backups.getDownloadURL(await files.getToken(), name))
      .catch(throwUnavailable);
    const { ok, status, body } = await fetch(url).catch(throwUnavailable);
    return ok && body
      ? Readable.fromWeb(body)
      : throwUnavailable(new Error(`The download answered ${status}.`));
  }

  async remove(name: string): Promise<void> {
    await this.#require(name);
    await this.#connection.asSuperuser(({ backups }) => backups.delete(name)).catch(throwUnavailable);
  }

  /** False if PocketBase does not take it for a zip file. */
  upload(name: string, archive: Blob): Promise<boolean> {
    return this.#connection
      .asSuperuser(({ backups }) => backups.upload({ file: new File([archive], name) }))
      .catch((error: unknown) => (getErrorStatus(error) === 400 ? false : throwUnavailable(error)));
  }

  /** PocketBase answers at once, restores a second later and restarts itself. It tells nobody how that went. */
  async beginRestore(name: string): Promise<void> {
    await this.#connection.asSuperuser(({ backups }) => backups.restore(name)).catch(throwUnavailable);
  }

  async isIdle(): Promise<boolean> {
    const { data } = await this.#connection.send<{ data: { canBackup?: boolean } }>('/api/health', {});
    return data.canBackup === true;
  }

  async #require(name: string): Promise<Backup> {
    const backup = (await this.list()).find((one) => one.name === name);
    if (!backup) throw notFound(`backup ${quoteText(name)}`);
    return backup;
  }
}
