import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach } from 'vitest';

const GIT_CONFIG = `[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
`;

/** Gives each test a home, a state folder, a clock and an empty project folder in which real commands run. */
export function useCheckout() {
  const checkout = {
    top: '',
    root: '',
    time: 0,
    context: undefined,
    /** Runs a shell script in the project, and gives its output. */
    sh: (script, cwd = checkout.root) =>
      execFileSync('bash', ['-ec', script], { cwd, env: checkout.context.env, stdio: 'pipe' })
        .toString()
        .trim(),
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(checkout.root, path)), { recursive: true });
        writeFileSync(join(checkout.root, path), content);
      }
    },
    commit(files) {
      checkout.write(files);
      checkout.sh('git init -q; git add -A; git commit -qm change');
    },
  };
  beforeEach(() => {
    checkout.top = realpathSync(mkdtempSync(join(tmpdir(), 'statewright-tree-')));
    checkout.root = join(checkout.top, 'my projé');
    checkout.time = Date.UTC(2026, 0, 1);
    const home = join(checkout.top, 'home');
    for (const folder of [home, checkout.root]) mkdirSync(folder);
    writeFileSync(join(home, '.gitconfig'), GIT_CONFIG);
    checkout.context = {
      env: { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' },
      stateFolder: join(home, '.local/state/statewright'),
      now: () => checkout.time,
    };
  });
  afterEach(() => rmSync(checkout.top, { recursive: true, force: true }));
  return checkout;
}
