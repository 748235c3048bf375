// The few git commands that receipts need. None of them touches the user's index, branches or working files.
import { askGit, runGit } from '@statewright/client/git';
import { identifyRemote, listRemotes } from '@statewright/client/manifest';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export interface FileEntry {
  mode: string;
  id: string;
}

const TIMEOUT_SECONDS = 120;

export class GitRepository {
  readonly root: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(root: string, env = process.env) {
    this.root = root;
    this.#env = env;
  }

  async run(args: string[], input?: string | Buffer): Promise<string> {
    return (await this.readBytes(args, input)).toString().trimEnd();
  }

  readBytes(args: string[], input?: string | Buffer): Promise<Buffer> {
    return runGit(args, { cwd: this.root, env: this.#env, input, timeoutSeconds: TIMEOUT_SECONDS });
  }

  /** Undefined where git says no. */
  async ask(args: string[], input?: string | Buffer): Promise<string | undefined> {
    const options = { cwd: this.root, env: this.#env, input, timeoutSeconds: TIMEOUT_SECONDS };
    return (await askGit(args, options))?.toString().trimEnd();
  }

  findCommit(name: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  }

  async listPaths(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').filter((path) => path !== '');
  }

  listChangedPaths(from: string, to: string, ...pathspecs: string[]): Promise<string[]> {
    return this.listPaths([
      'diff-tree',
      '-r',
      '-z',
      '--name-only',
      '--no-renames',
      from,
      to,
      '--',
      ...pathspecs,
    ]);
  }

  async listFiles(commit: string): Promise<Map<string, FileEntry>> {
    const records = await this.listPaths(['ls-tree', '-r', '-z', '--full-tree', commit]);
    return new Map(
      records.map((record) => {
        const [mode = '', , id = ''] = record.split(/[ \t]/, 3);
        return [record.slice(record.indexOf('\t') + 1), { mode, id }];
      }),
    );
  }

  /** What this repository is called. A clone of a folder also goes by that folder's own remotes. */
  async listIdentities(more: string[] = []): Promise<string[]> {
    const listOwn = async (root: string, addresses: string[] = []): Promise<string[]> =>
      [...(await listRemotes(root, this.#env)).map(([, address]) => address), ...addresses].map((address) =>
        identifyRemote(address, root),
      );
    const own = await listOwn(this.root, more);
    const inherited = await Promise.all(
      own.filter((one) => isAbsolute(one)).map((folder) => listOwn(folder)),
    );
    return [...own, ...inherited.flat()];
  }

  /** The id of the tree that `edit` makes of a commit's, with an index and objects that are thrown away afterwards. */
  async tryEdit(
    commit: string,
    edit: (scratch: GitRepository) => Promise<unknown>,
  ): Promise<string | undefined> {
    const folder = await mkdtemp(join(tmpdir(), 'statewright-verify-'));
    try {
      await mkdir(join(folder, 'objects'));
      const scratch = new GitRepository(this.root, {
        ...this.#env,
        GIT_INDEX_FILE: join(folder, 'index'),
        GIT_OBJECT_DIRECTORY: join(folder, 'objects'),
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(
          resolve(this.root, await this.run(['rev-parse', '--git-path', 'objects'])),
        ),
      });
      await scratch.run(['read-tree', commit]);
      await edit(scratch);
      return await scratch.ask(['write-tree']);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

export async function openRepository(): Promise<GitRepository | undefined> {
  const root = await new GitRepository(process.cwd()).ask(['rev-parse', '--show-toplevel']);
  return root ? new GitRepository(root) : undefined;
}
