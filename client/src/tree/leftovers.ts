// A leftover is an untracked file that a check made, such as a report. It stays out of the fingerprint until something
// other than a check changes it.
import { join } from 'node:path';
import { readText, writeText } from '../files.ts';
import { toDiskPath, type GitPath } from './git.ts';
import { readFileStamp } from './repository.ts';
import { getCheckoutFolder, type TreeContext } from './saved-states.ts';

export class Leftovers {
  readonly #root: string;
  readonly #file: string;
  readonly #savedText: string;
  /** Each one's file stamp, as the last check left it. */
  readonly #saved: Map<GitPath, string>;
  readonly #adopted = new Map<GitPath, string>();

  constructor(root: string, file: string) {
    this.#root = root;
    this.#file = file;
    this.#savedText = readText(this.#file) ?? '[]';
    this.#saved = new Map(JSON.parse(this.#savedText) as [GitPath, string][]);
  }

  has(path: GitPath): boolean {
    const stamp = this.#saved.get(path);
    return stamp !== undefined && stamp === this.#readStamp(path);
  }

  listUnchanged(): GitPath[] {
    return [...this.#saved.keys()].filter((path) => this.has(path));
  }

  /** Whether this is a leftover, or a folder that holds one. */
  covers(path: GitPath): boolean {
    return path.endsWith('/')
      ? [...this.#saved.keys()].some((saved) => saved.startsWith(path))
      : this.has(path);
  }

  /** Takes a file, as it is now, for the work of the check that has just ended. */
  adopt(path: GitPath): void {
    this.#adopted.set(path, this.#readStamp(path));
  }

  /** Replaces the list with the adopted files. */
  save(): void {
    const text = JSON.stringify([...this.#adopted]);
    if (text !== this.#savedText) writeText(this.#file, text);
  }

  #readStamp(path: GitPath): string {
    return readFileStamp(toDiskPath(this.#root, path), { followLinks: false });
  }
}

/** The list outlives a run, since the files do. */
export const loadLeftovers = (context: TreeContext, root: string): Leftovers =>
  new Leftovers(root, join(getCheckoutFolder(context, root), 'leftovers.json'));
