import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Installs the packages that a suite pins in its own folder, unless they are there. */
export function installPinned(suite) {
  const at = (path) => fileURLToPath(new URL(`../${suite}/${path}`, import.meta.url));
  const lock = readFileSync(at('package-lock.json'), 'utf8');
  const stamp = at('node_modules/.installed-from');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== lock) {
    // Not `npm ci`, which refuses a lock file that lacks opencode's optional builds for some platforms.
    // The outer npm's settings would point this install at the workspace.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^npm_config_(local_)?prefix$/i.test(name)),
    );
    const { status } = spawnSync('npm install --no-save --no-audit --no-fund --loglevel=error', {
      cwd: at('.'),
      env,
      shell: true,
      stdio: 'inherit',
    });
    if (status !== 0) process.exit(1);
    writeFileSync(stamp, lock);
  }
}
