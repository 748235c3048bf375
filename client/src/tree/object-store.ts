import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { ifPresent, readText, writeText } from '../files.ts';
import { createGitEnvironment, runGit, type Environment } from './git.ts';

export type HashAlgorithm = 'sha1' | 'sha256';

export interface GitObject {
  type: string;
  content: Buffer;
}

/** Reads the object that starts at `offset` in the output of `git cat-file --batch`. */
function parseBatchEntry(batch: Buffer, offset: number): GitObject & { id: string; end: number } {
  const start = batch.indexOf('\n', offset) + 1;
  const [id = '', type = '', size] = batch.toString('latin1', offset, start - 1).split(' ');
  const end = start + Number(size);
  return { id, type, content: batch.subarray(start, end), end: end + 1 };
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
  #preloadedTrees?: Buffer;

  constructor(folder: string, env: Environment) {
    this.folder = folder;
    this.env = createGitEnvironment(env);
    this.objectFolder = join(folder, 'objects');
  }

  /** Does nothing if the store exists. */
  create(algorithm: HashAlgorithm): void {
    if (existsSync(join(this.folder, 'HEAD'))) return;
    for (const name of ['refs', 'objects/info', 'objects/pack']) {
      mkdirSync(join(this.folder, name), { recursive: true, mode: 0o700 });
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
    this.#algorithm ??= readText(join(this.folder, 'config'))?.includes('sha256') ? 'sha256' : 'sha1';
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const id = createHash(this.#algorithm).update(object).digest('hex');
    const file = this.#objectFile(id);
    if (!existsSync(file)) writeText(file, deflateSync(object, { level: 1 }));
    return id;
  }

  async read(id: string): Promise<GitObject | undefined> {
    return this.#readLoose(id) ?? this.#readPreloadedTree(id) ?? (await this.readMany([id])).get(id);
  }

  /** Leaves out objects that are gone or larger than `maxBytes`, and those that would exceed `maxTotalBytes`. */
  async readMany(
    ids: string[],
    maxBytes = Infinity,
    maxTotalBytes = Infinity,
  ): Promise<Map<string, GitObject>> {
    const objects = new Map<string, GitObject>();
    let remainingBytes = maxTotalBytes;
    const reserve = (size: number): boolean => {
      const fits = size <= Math.min(maxBytes, remainingBytes);
      if (fits) remainingBytes -= size;
      return fits;
    };
    const borrowed: string[] = [];
    for (const id of new Set(ids)) {
      const object = this.#readLoose(id, maxBytes);
      if (!object) borrowed.push(id);
      else if (reserve(object.content.length)) objects.set(id, object);
    }
    if (borrowed.length === 0) return objects;

    const sizes = await this.runGit(['cat-file', '--batch-check'], `${borrowed.join('\n')}\n`);
    const wanted = [...sizes.toString().matchAll(/^(\w+) \w+ (\d+)$/gm)]
      .filter(([, , size]) => reserve(Number(size)))
      .map(([, id]) => `${id}\n`);
    if (wanted.length === 0) return objects;
    const batch = await this.runGit(['cat-file', '--batch'], wanted.join(''));
    for (let offset = 0; offset < batch.length;) {
      const { id, type, content, end } = parseBatchEntry(batch, offset);
      this.write(type, content);
      objects.set(id, { type, content });
      offset = end;
    }
    return objects;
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
    return join(this.objectFolder, id.slice(0, 2), id.slice(2));
  }

  #readLoose(id: string, maxBytes = Infinity): GitObject | undefined {
    const file = this.#objectFile(id);
    if (!existsSync(file)) return undefined;
    try {
      const maxOutputLength = maxBytes === Infinity ? undefined : maxBytes + 32;
      const object = inflateSync(readFileSync(file), { maxOutputLength });
      const type = object.toString('latin1', 0, object.indexOf(' '));
      return { type, content: object.subarray(object.indexOf(0) + 1) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined;
      throw error;
    }
  }

  #readPreloadedTree(id: string): GitObject | undefined {
    this.#preloadedTrees ??= ifPresent(() => readFileSync(join(this.folder, 'preloaded-trees')));
    const offset = this.#preloadedTrees?.indexOf(`${id} tree `) ?? -1;
    return this.#preloadedTrees && offset >= 0 ? parseBatchEntry(this.#preloadedTrees, offset) : undefined;
  }
}
