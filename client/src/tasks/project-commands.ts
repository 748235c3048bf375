import type { Place, ProjectCommands } from '@statewright/engine/internal';
import { relativeTo } from '@statewright/engine/targets';
import type { CommandSettings } from '../config-file.ts';
import { createGitEnvironment, runGit } from '../tree/git.ts';
import { findAbsentScripts } from './absent-scripts.ts';
import { hasWord, TASK_RUNNER_WORDS } from './runner-words.ts';

const MAY_DELETE = ['rm', 'rimraf', 'unlink', 'trash', 'mv', 'clean', 'delete'];
const MAY_PUSH = ['push'];
const MAX_PATHS = 200;

const LIST_IGNORED = ['ls-files', '-zoi', '--exclude-standard', '--directory'];
const LIST_UNCOMMITTED = ['--no-optional-locks', 'status', '-z', '--no-renames', '--untracked-files=no'];

/** Undefined when git cannot say or the list is too long. */
async function listPaths(args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<string[] | undefined> {
  const output = await runGit(args, { cwd, env: createGitEnvironment(env), timeoutSeconds: 3 }).catch(
    () => undefined,
  );
  const paths = output?.toString().split('\0').slice(0, -1);
  return paths && paths.length <= MAX_PATHS ? paths.map((path) => path.replace(/\/$/, '')) : undefined;
}

/** What the project's files and settings say about one shell command. Undefined when they say nothing. */
export async function gatherProjectCommands(
  command: string,
  { root, cwd, worktrees = [] }: Place,
  settings: CommandSettings | undefined,
  env: NodeJS.ProcessEnv,
): Promise<ProjectCommands | undefined> {
  // A worktree may lie inside the main checkout, so the longest match is the one that the command runs in.
  const [checkout = root] = [root, ...worktrees]
    .filter((top) => relativeTo(top, cwd) !== undefined)
    .sort((a, b) => b.length - a.length);
  const tasks = TASK_RUNNER_WORDS.some(([, words]) => hasWord(command, words))
    ? (await import('./named-tasks.ts')).findNamedTasks(command, cwd, checkout)
    : [];
  const mentions = (words: string[]): boolean =>
    [command, ...tasks.map(({ script }) => script)].some((text) => hasWord(text, words));
  const ignored = mentions(MAY_DELETE) ? await listPaths(LIST_IGNORED, checkout, env) : undefined;
  const status = mentions(MAY_PUSH) ? await listPaths(LIST_UNCOMMITTED, checkout, env) : undefined;
  // Each entry begins with two letters of status and a space.
  const uncommitted = status?.length ? status.map((entry) => entry.slice(3)) : undefined;
  const absent = findAbsentScripts(command, cwd);
  const project = {
    ...settings,
    ...(tasks.length > 0 && { tasks }),
    ...(ignored && { ignored }),
    ...(absent.length > 0 && { absent }),
    ...(uncommitted && { uncommitted }),
  };
  return Object.keys(project).length > 0 ? project : undefined;
}
