// Whether a commit holds the files that a receipt says were tested.
import { hashUntrackedFile } from '@statewright/client/manifest';
import { getTestedTree, type Receipt } from './envelope.ts';
import type { FileEntry, GitRepository } from './repository.ts';

export type Coverage =
  | { kind: 'covered' }
  /** The commit makes the same change, but on top of `base`. */
  | { kind: 'rebased'; base: string }
  /** Without the commit that the run started from, only the files that the run changed can be compared. */
  | { kind: 'different'; paths: string[]; isWhole: boolean };

/** How far back the base of a rebased change is looked for. */
const MAX_REBASED_COMMITS = 30;

const isSameFile = (a?: Partial<FileEntry>, b?: Partial<FileEntry>): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

/** Compares one commit with any number of receipts. */
export class CommitComparison {
  readonly #git: GitRepository;
  readonly #commit: string;
  #files?: Promise<Map<string, FileEntry>>;
  #ancestors?: Promise<{ id: string; changed: string[] }[]>;

  constructor(git: GitRepository, commit: string) {
    this.#git = git;
    this.#commit = commit;
  }

  async compare(receipt: Receipt): Promise<Coverage> {
    const { fingerprint, repository, files: changes } = receipt.statement.predicate;
    const tested = getTestedTree(receipt);
    if ([tested, fingerprint].includes(await this.readTree())) return { kind: 'covered' };

    const files = await (this.#files ??= this.#git.listFiles(this.#commit));
    const untracked = this.#listUntracked(receipt, files);
    const removeUntracked = (scratch: GitRepository) =>
      scratch.run(
        ['update-index', '--force-remove', '-z', '--stdin'],
        untracked.map((path) => `${path}\0`).join(''),
      );
    if (untracked.length > 0 && (await this.#git.tryEdit(this.#commit, removeUntracked)) === tested)
      return { kind: 'covered' };

    const start = repository.commit && changes && (await this.#git.findCommit(repository.commit));
    const base = await this.#findNewBase(receipt, files, start);
    if (base) return { kind: 'rebased', base };

    const changed = new Map(changes?.map((change) => [change.path, change]));
    const sinceStart = start ? await this.#git.listChangedPaths(start, this.#commit) : [];
    const paths = [
      ...[...changed.values()]
        .filter((file) => !isSameFile(file, files.get(file.path)))
        .map(({ path }) => path),
      ...sinceStart.filter((path) => !changed.has(path) && !untracked.includes(path)),
    ];
    return { kind: 'different', paths: paths.sort(), isWhole: !!start };
  }

  readTree(): Promise<string> {
    return this.#git.run(['rev-parse', `${this.#commit}^{tree}`]);
  }

  /** The commit's files that lay untracked in the checkout, with this very content, all through the run. */
  #listUntracked({ statement }: Receipt, files: Map<string, FileEntry>): string[] {
    const hashes = new Set(statement.predicate.untracked);
    if (hashes.size === 0) return [];
    return [...files]
      .filter(([path, { id }]) => hashes.has(hashUntrackedFile(path, id)))
      .map(([path]) => path);
  }

  async #listAncestors(): Promise<{ id: string; changed: string[] }[]> {
    const options = ['--first-parent', '--skip=1', `--max-count=${MAX_REBASED_COMMITS}`];
    const ancestors = [];
    for (const id of (await this.#git.run(['rev-list', ...options, this.#commit]))
      .split('\n')
      .filter(Boolean))
      ancestors.push({ id, changed: await this.#git.listChangedPaths(id, this.#commit) });
    return ancestors;
  }

  /** An ancestor from which the commit makes the tested change: applied to the run's own start, it gives the tested tree. */
  async #findNewBase(
    receipt: Receipt,
    files: Map<string, FileEntry>,
    start: string | null | undefined,
  ): Promise<string | undefined> {
    const changes = receipt.statement.predicate.files ?? [];
    const paths = new Set(changes.map(({ path }) => path));
    if (paths.size === 0) return undefined;
    for (const { id, changed } of await (this.#ancestors ??= this.#listAncestors())) {
      if (changed.length !== paths.size || !changed.every((path) => paths.has(path))) continue;
      if (changes.every((file) => isSameFile(file, files.get(file.path)))) return id;
      if (!start) continue;
      const patch = await this.#git.readBytes([
        'diff-tree',
        '-p',
        '--binary',
        '--full-index',
        id,
        this.#commit,
      ]);
      const apply = (scratch: GitRepository) => scratch.ask(['apply', '--cached', '--3way'], patch);
      if ((await this.#git.tryEdit(start, apply)) === getTestedTree(receipt)) return id;
    }
    return undefined;
  }
}
