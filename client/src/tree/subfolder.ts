// The runner may work in one folder of a larger repository, whose ignore rules and attributes then apply.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProject } from '../project.ts';
import { askGit, type Environment } from './git.ts';

/** The top of the repository that tracks files in this folder, or else the folder itself. */
export async function findEnclosingRoot(folder: string, env: Environment): Promise<string> {
  if (existsSync(join(folder, '.git'))) return folder;
  const { root } = findProject(folder);
  const tracked = root === folder ? undefined : await askGit(['ls-files'], { cwd: folder, env });
  return tracked?.length ? root : folder;
}
