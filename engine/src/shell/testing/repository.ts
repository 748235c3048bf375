import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const FILES = {
  'README.md': '# Demo\n\nHow to install and add.\n',
  'package.json': '{"name": "demo", "version": "1.0.0", "scripts": {}, "dependencies": {}}\n',
  'src/app.py': 'def add(a, b):\n    return a + b  # TODO\n\n',
  'src/util.py': 'import os\n',
  'src/index.ts': 'export const f = () => 1;\n',
  'tests/test_app.py': 'def test_add():\n    pass\n',
  'docs/guide.md': 'Use sed -i.\n',
  'data/names.txt': 'bo\nada\nada\n',
  'data/users.csv': 'id,name,age\n1,ada,36\n',
  'data/config.json': '{"a": 2, "items": [{"name": "x", "size": 2}]}\n',
  'logs/app.log': 'error\n',
  'scripts/build.sh': 'touch built\n',
  'old.tmp': 'old\n',
};

const SET_UP = `
  tar czf archive.tar.gz README.md && echo error | gzip > data/old.log.gz
  git init -q -b main && git config user.name Dev && git config user.email dev@example.invalid
  git add -A && git commit -qm One && git tag v1 && git branch feature
  echo two >> README.md && git commit -qam Two
  echo stashed >> README.md && git stash -q
  echo changed >> src/util.py && echo new > notes.txt`;

const withoutNetwork = spawnSync('unshare', ['-rn', 'true']).status === 0 ? ['unshare', '-rn'] : [];

/** A throwaway git repository with history, a stash and uncommitted work. */
export function createScratchRepository() {
  const top = mkdtempSync(join(tmpdir(), 'statewright-shell-'));
  const root = join(top, 'project');
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }

  function run(command) {
    const [program, ...args] = [...withoutNetwork, 'bash', '-c', command];
    const env = { PATH: process.env.PATH, HOME: top, TMPDIR: top, GIT_CONFIG_NOSYSTEM: '1' };
    return spawnSync(program, args, { cwd: root, env, stdio: 'ignore', timeout: 20_000 }).status;
  }

  /** Every path with its mode and content. The index counts by its entries, since reading refreshes its cached times. */
  function fingerprint() {
    const hash = createHash('sha256');
    for (const path of readdirSync(root, { recursive: true }).sort()) {
      const stat = lstatSync(join(root, path));
      hash.update(`${path}:${stat.mode}:`);
      if (stat.isFile() && path !== '.git/index') hash.update(readFileSync(join(root, path)));
    }
    return hash.update(spawnSync('git', ['ls-files', '--stage'], { cwd: root }).stdout).digest('hex');
  }

  if (run(`set -e${SET_UP}`) !== 0) throw new Error('The scratch repository could not be set up.');
  return { run, fingerprint, remove: () => rmSync(top, { recursive: true, force: true }) };
}
