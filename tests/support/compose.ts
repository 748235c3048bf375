import { execFileSync, spawnSync } from 'node:child_process';
import { ROOT } from './stack.ts';

/** Docker's plugin, or else the standalone program. Neither needs an engine to read a file. */
export const COMPOSE = [['docker', 'compose'], ['docker-compose']].find(
  ([program, ...args]) => spawnSync(program, [...args, 'version']).status === 0,
);

/** The project as Compose resolves it, without the developer's own .env. */
export function composeConfig({ cwd = ROOT, env = {}, args = [] } = {}) {
  if (!COMPOSE) throw new Error('This needs `docker compose` or `docker-compose`.');
  const [program, ...compose] = COMPOSE;
  const output = execFileSync(
    program,
    [...compose, '--env-file=/dev/null', ...args, 'config', '--format=json'],
    {
      cwd,
      env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
      encoding: 'utf8',
      stdio: 'pipe',
    },
  );
  return JSON.parse(output);
}
