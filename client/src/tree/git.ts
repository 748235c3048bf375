export type Environment = Record<string, string | undefined>;

/**
 * A path as git has it, with one character for each byte. File names need not be UTF-8, and in this form they also
 * sort as git sorts them.
 */
export type GitPath = string;

export const toGitPath = (path: string): GitPath => Buffer.from(path).toString('latin1');

export const toDisplayPath = (path: GitPath): string => Buffer.from(path, 'latin1').toString();

/** The form that `node:fs` takes. */
export const toDiskPath = (root: string, path: GitPath): Buffer =>
  Buffer.from(`${toGitPath(root)}/${path}`, 'latin1');

export const splitRecords = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);

export const joinRecords = (records: string[]): Buffer =>
  Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');

/** Git ran and refused. */
export class GitError extends Error {
  readonly exitCode: number | null;

  constructor(message: string, exitCode: number | null) {
    super(message);
    this.exitCode = exitCode;
  }
}

export interface GitOptions {
  cwd: string;
  env: Environment;
  /** Settings that override the user's. */
  config?: Record<string, string>;
  input?: string | Buffer;
  timeoutSeconds?: number;
}

/** The user's environment, without the variables that point git at a repository, as those of a git hook do. */
export function createGitEnvironment(env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH$)/.test(name));
  return { ...Object.fromEntries(kept), LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_NO_LAZY_FETCH: '1' };
}

/** Gives git's output. An error's message says what a person can do about it. */
export function runGit(
  args: string[],
  { cwd, env, config = {}, input, timeoutSeconds = 20 }: GitOptions,
): Promise<Buffer> {
  // A file system monitor is a hook or a daemon of the user's, which any command that reads an index would start.
  const overrides = Object.entries({ 'core.fsmonitor': 'false', ...config }).flatMap(([name, value]) => [
    '-c',
    `${name}=${value}`,
  ]);
  // Loaded only now, since most hooks start no git.
  const { spawn } = process.getBuiltinModule('node:child_process');
  return new Promise((resolve, reject) => {
    const child = spawn('git', ['-C', cwd, ...overrides, ...args], {
      env,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const timer = setTimeout(() => {
      child.kill();
      const remedy =
        "Add large generated folders to .gitignore, or start the agent in the project's own folder.";
      reject(new Error(`git ${args[0]} took more than ${timeoutSeconds} s in ${cwd}. ${remedy}`));
    }, timeoutSeconds * 1000);
    const output: Buffer[] = [];
    let errors = '';
    child.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => (errors = (errors + chunk.toString()).slice(-600)));
    // Git may exit before it has read everything, and its exit code then says why.
    child.stdin?.on('error', () => {}).end(input);
    child.on('error', (error: NodeJS.ErrnoException) => {
      clearTimeout(timer);
      reject(error.code === 'ENOENT' ? new Error('git is not on the PATH. Install git.') : error);
    });
    child.on('close', (exitCode) => {
      clearTimeout(timer);
      if (exitCode === 0) return resolve(Buffer.concat(output));
      reject(new GitError(`git ${args[0]} failed: ${errors.trim().replaceAll('\n', ' ')}`, exitCode));
    });
  });
}

/** For a question that git answers with its exit code. Gives undefined for "no". */
export const askGit = (args: string[], options: GitOptions): Promise<Buffer | undefined> =>
  runGit(args, options).catch((error: unknown) => {
    if (error instanceof GitError) return undefined;
    throw error;
  });
