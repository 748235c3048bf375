import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The program that `variable` names, else the one on the PATH, else conda-forge's, which is installed in `prefix`. */
export function obtainProgram(name, { variable, prefix, condaPackage }) {
  const fetched = join(prefix, 'bin', name);
  if (process.env[variable]) return process.env[variable];
  if (existsSync(fetched)) return fetched;
  if (!spawnSync(name, ['--help']).error) return name;
  if (spawnSync('micromamba', ['--version']).error)
    throw new Error(`Install ${name} or micromamba, or set ${variable}.`);
  execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', condaPackage]);
  return fetched;
}
