import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { readText, writeText } from '../files.ts';
import { createGitEnvironment, runGit, type Environment } from './git.ts';

export type HashAlgorithm = 'sha1' | 'sha256';

export interface GitObject {
  type: string;
  content: Buffer;
}

/** Files of many trees each, in the format of `git cat-file --batch`. Git itself does not read them. */
type BatchName = 'preloaded-trees' | 'added-trees';

/** What one call copies from the user's repository. Larger objects stay borrowed. */
const MAX_KEPT_OBJECT_BYTES = 32 * 1024 * 1024;
const MAX_KEPT_BYTES = 128 * 1024 * 1024;

/** Reads the object that starts at `offset` in the output of `git cat-file --batch`. */
function parseBatchEntry(batch: Buffer, offset: number): GitObject & { end: number } {
  const start = batch.indexOf('\n', offset) + 1;
  const [, type = '', size] = batch.toString('latin1', offset, start - 1).split(' ');
  const end = start + Number(size);
  return { type, content: batch.subarray(start, end), end: end + 1 };
}

/**
 * A bare repository of our own that holds the saved states of one checkout. It borrows the objects of the user's
 * repositories, and keeps a copy of each one that it reads, since `git gc` may drop the original.
 * Objects are read and written here directly, because starting git costs as much as a whole fingerprint.
 */
export class ObjectStore {
  readonly folder: string;
  readonly env: Environment;
  readonly objectFolder: string;
  #algorithm?: HashAlgorithm;
  readonly #batches = new Map<BatchName, Buffer>();

  constructor(folder: string, env: Environment) {
    this.folder = folder;
    this.env = createGitEnvironment(env);
    this.objectFolder = join(folder, 'objects');
  }

  exists(): boolean {
    return existsSync(join(this.folder, 'HEAD'));
  }

  create(algorithm: HashAlgorithm): void {
    if (this.exists()) return;
    for (const name of ['refs', 'objects/info', 'objects/pack']) {
      mkdirSync(join(this.folder, name), { recursive: true });
    }
    const config = [
      '[core]',
      'bare = true',
      'repositoryFormatVersion = 1',
      `fileMode = ${process.platform !== 'win32'}`,
      '[extensions]',
      `objectFormat = ${algorithm}\n`,
    ];
    writeText(join(this.folder, 'config'), config.join('\n'));
    writeText(join(this.folder, 'HEAD'), 'ref: refs/heads/main\n');
  }

  borrowObjects(objectFolder: string): void {
    const file = join(this.objectFolder, 'info/alternates');
    if (!readText(file)?.split('\n').includes(objectFolder)) appendFileSync(file, `${objectFolder}\n`);
  }

  /** Runs git on the store alone. No attribute applies there, so none can hide a file's lines from a diff. */
  runGit(args: string[], input?: string | Buffer): Promise<Buffer> {
    return runGit(args, {
      cwd: this.folder,
      env: { ...this.env, GIT_DIR: this.folder },
      config: { 'core.attributesFile': devNull, 'core.quotePath': 'false' },
      input,
    });
  }

  /** Gives the object's id. */
  write(type: string, content: Buffer): string {
    const { id, object } = this.#encode(type, content);
    const file = this.#objectFile(id);
    if (existsSync(file)) return id;
    const draft = join(this.objectFolder, `${process.pid}.tmp`);
    writeFileSync(draft, deflateSync(object, { level: 1 }));
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { recursive: true });
    renameSync(draft, file);
    return id;
  }

  /** Like `write`, for a tree that git need not read. Appending to one file is several times quicker than making one. */
  addTree(content: Buffer): string {
    const { id } = this.#encode('tree', content);
    if (this.#readFromBatch('added-trees', id)) return id;
    const entry = Buffer.concat([Buffer.from(`${id} tree ${content.length}\n`), content, Buffer.from('\n')]);
    appendFileSync(join(this.folder, 'added-trees'), entry);
    this.#batches.set('added-trees', Buffer.concat([this.#loadBatch('added-trees'), entry]));
    return id;
  }

  /** Gives nothing for an object that is gone, or that is larger than `maxBytes`. */
  async read(id: string, maxBytes = MAX_KEPT_OBJECT_BYTES): Promise<GitObject | undefined> {
    const object =
      this.#readLoose(id, maxBytes) ??
      this.#readFromBatch('added-trees', id) ??
      this.#readFromBatch('preloaded-trees', id);
    if (object) return object;
    await this.keep([id]);
    return this.#readLoose(id, maxBytes);
  }

  /** Copies borrowed objects into the store, as far as their size allows. Gives the ids of those that are gone. */
  async keep(ids: string[]): Promise<Set<string>> {
    const borrowed = [...new Set(ids)].filter((id) => !existsSync(this.#objectFile(id)));
    if (borrowed.length === 0) return new Set();
    const sizes = (await this.runGit(['cat-file', '--batch-check'], `${borrowed.join('\n')}\n`)).toString();
    let totalBytes = 0;
    const wanted = [...sizes.matchAll(/^(\w+) \w+ (\d+)$/gm)]
      .filter(
        ([, , size]) =>
          Number(size) <= MAX_KEPT_OBJECT_BYTES && (totalBytes += Number(size)) <= MAX_KEPT_BYTES,
      )
      .map(([, id]) => `${id}\n`);
    const batch =
      wanted.length > 0 ? await this.runGit(['cat-file', '--batch'], wanted.join('')) : Buffer.of();
    for (let offset = 0; offset < batch.length;) {
      const { type, content, end } = parseBatchEntry(batch, offset);
      this.write(type, content);
      offset = end;
    }
    return new Set(sizes.match(/^\w+(?= missing$)/gm));
  }

  /** Copies every folder listing of a tree into one file, so that the first edit in a folder needs no git process. */
  async preloadTrees(treeId: string): Promise<void> {
    const file = join(this.folder, 'preloaded-trees');
    if (existsSync(file)) return;
    const listing = await this.runGit(['ls-tree', '-r', '-d', treeId]);
    const ids = [...listing.toString('latin1').matchAll(/^\d+ tree (\w+)/gm)].map(([, id]) => id);
    writeText(file, await this.runGit(['cat-file', '--batch'], `${[treeId, ...ids].join('\n')}\n`));
  }

  #objectFile(id: string): string {
    return `${this.objectFolder}/${id.slice(0, 2)}/${id.slice(2)}`;
  }

  #readLoose(id: string, maxBytes: number): GitObject | undefined {
    const file = this.#objectFile(id);
    if (!existsSync(file)) return undefined;
    try {
      const object = inflateSync(readFileSync(file), { maxOutputLength: maxBytes });
      const type = object.toString('latin1', 0, object.indexOf(' '));
      return { type, content: object.subarray(object.indexOf(0) + 1) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined;
      throw error;
    }
  }

  #encode(type: string, content: Buffer): { id: string; object: Buffer } {
    this.#algorithm ??= readText(join(this.folder, 'config'))?.includes('sha256') ? 'sha256' : 'sha1';
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    return { id: createHash(this.#algorithm).update(object).digest('hex'), object };
  }

  #loadBatch(name: BatchName): Buffer {
    const file = join(this.folder, name);
    const batch = this.#batches.get(name) ?? (existsSync(file) ? readFileSync(file) : undefined);
    if (batch) this.#batches.set(name, batch);
    return batch ?? Buffer.of();
  }

  #readFromBatch(name: BatchName, id: string): GitObject | undefined {
    const batch = this.#loadBatch(name);
    const offset = batch.indexOf(`${id} tree `);
    return offset < 0 ? undefined : parseBatchEntry(batch, offset);
  }
}
