import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { takeFingerprint } from './fingerprint.ts';
import { toDisplayPath } from './git.ts';
import { countChangedLines } from './line-counts.ts';
import { openRunStore } from './saved-states.ts';
import { useCheckout } from './testing/checkout.ts';
import { diffTrees } from './tree-objects.ts';

const checkout = useCheckout();
const { sh, write, commit } = checkout;

const openStore = (root = checkout.root, run = 'run') => openRunStore(checkout.context, root, run);

async function fingerprint(root = checkout.root, run = 'run') {
  const { stateFolder } = checkout.context;
  const options = { store: openStore(root, run), stateFolder, now: checkout.time, isLeftover: () => false };
  return (await takeFingerprint(root, options)).id;
}

/** What `git add -A` and a commit would give, worked out in a copy. */
const committedTree = () =>
  sh('rm -rf ../copy; cp -a . ../copy; cd ../copy; git init -q; git add -A 2>/dev/null; git write-tree');

const changedSince = async (start, root = checkout.root) =>
  (await diffTrees(openStore(root), start, await fingerprint(root))).map(({ path }) => toDisplayPath(path));

async function expectCommitIdAfterEach(scripts) {
  for (const script of ['true', ...scripts]) {
    sh(script);
    expect(await fingerprint(), script).toBe(committedTree());
  }
}

const EDITS = [
  'echo more >> a.txt',
  'mkdir -p new/deep; echo 1 > new/deep/file; echo 2 > new.txt; echo 3 > new0',
  'chmod +x a.txt new.txt',
  'rm src/b.txt',
  'rm a.txt; mkdir a.txt; echo in > a.txt/inner',
  'rm -r src; echo file > src',
  'rm -r new; ln -s a.txt new',
  'mkdir many; for i in $(seq 50); do echo $i > many/$i; done',
  'echo changed > many/1; rm many/2',
  'echo many > .gitignore',
  'rm .gitignore',
  'rm -rf ./*',
];

describe('the id is the one that a commit of the files has', () => {
  const FILES = { 'a.txt': 'a\n', 'src/b.txt': 'b\n', 'src/c.txt': 'c\n' };

  it.each([
    ['a repository', 'git init -q; git add -A; git commit -qm first'],
    ['a SHA-256 repository', 'git init -q --object-format=sha256; git add -A; git commit -qm first'],
    [
      'a repository with a split index',
      'git init -q; git config core.splitIndex true; git add -A; git commit -qm first',
    ],
    ['a repository with no commit', 'git init -q'],
    ['a folder that is no repository', 'true'],
    ['a folder with an empty .git', 'mkdir .git'],
  ])('in %s', async (_, setUp) => {
    write(FILES);
    sh(setUp);
    await expectCommitIdAfterEach(EDITS);
  });

  it('while the user stages, commits and switches branches', async () => {
    commit({ ...FILES, '.gitignore': '*.log\n' });
    await expectCommitIdAfterEach([
      'echo x > kept.log; git add -f kept.log',
      'echo y > kept.log; echo z > planned; git add -N planned',
      'git checkout -qb other; git commit -qam second',
      'git rm -q --cached kept.log',
      'git checkout -qf main',
    ]);
  });

  it('during a merge with conflicts', async () => {
    commit(FILES);
    sh(`git checkout -qb other; echo theirs > a.txt; echo theirs > src/b.txt; git commit -qam theirs
        git checkout -q main; echo ours > a.txt; git rm -q src/b.txt; git commit -qam ours; git merge other || true`);
    await expectCommitIdAfterEach(['echo resolved > a.txt', 'rm src/b.txt']);
    expect(sh('git ls-files --unmerged')).toContain('a.txt');
  });

  it('with converted line ends, also for a file that was committed with CRLF', async () => {
    commit({ 'old.txt': 'one\r\ntwo\r\n' });
    commit({ '.gitattributes': '* text=auto\n' });
    sh('git config core.safecrlf warn');
    await expectCommitIdAfterEach([
      `printf 'three\\r\\n' >> old.txt`,
      `printf 'a\\r\\n' > new.txt`,
      'echo b >> new.txt',
    ]);
  });

  it('with a clean filter', async () => {
    commit(FILES);
    await expectCommitIdAfterEach([
      `git config filter.upper.clean 'tr a-z A-Z'; echo '*.up filter=upper' > .gitattributes`,
      'echo quiet > word.up',
      'echo again >> word.up',
    ]);
  });

  it('with Git LFS, and installs none of its hooks', async () => {
    sh('git init -q; git lfs install --local --skip-repo; echo "*.bin filter=lfs -text" > .gitattributes');
    commit({ 'model.bin': 'weights' });
    sh('rm -r .git/hooks');
    await expectCommitIdAfterEach(['echo more >> model.bin', 'echo new > other.bin']);
    expect(sh('ls .git')).not.toContain('hooks');
  });

  it('with odd file names', async () => {
    commit(FILES);
    await expectCommitIdAfterEach([
      `for name in 'a b' $'line\\nbreak' $'tab\\t' '"q"' 'ünï 日本' -rf ':(top)x' '*' 'back\\slash' $'latin\\xe9'; do echo 1 > "./$name"; done`,
      'git add -A; git commit -qm odd',
      `echo 2 >> $'latin\\xe9'; rm $'line\\nbreak'; printf '\\r' >> '*'`,
    ]);
  });

  it.each(['--no-sparse-index', '--sparse-index'])('in a sparse checkout (%s)', async (flag) => {
    commit({ ...FILES, 'other/d.txt': 'd\n' });
    sh(`git sparse-checkout set --cone ${flag} src`);
    const start = await fingerprint();
    expect(start).toBe(sh('git rev-parse HEAD^{tree}'));
    write({ 'src/b.txt': 'edited\n', 'other/d.txt': 'written outside the cone\n', 'other/e.txt': 'new\n' });
    expect(await changedSince(start)).toEqual(['other/d.txt', 'other/e.txt', 'src/b.txt']);
  });
});

describe('no change goes unseen', () => {
  it.each(['--assume-unchanged', '--skip-worktree'])('behind %s', async (flag) => {
    commit({ a: '1\n', b: '1\n' });
    const start = await fingerprint();
    sh(`git update-index ${flag} a b; echo 2 > a; rm b`);
    expect(await changedSince(start)).toEqual(['a', 'b']);
    expect(sh('git ls-files -v')).toMatch(/^[hS] a/);
  });

  it('when an edit keeps the size and falls into the second of the last commit', async () => {
    commit({ a: '0\n' });
    for (let round = 1; round <= 3; round++) {
      sh(`echo ${round} > a; git add a; echo x > a; sleep 1.1`);
      expect(await fingerprint()).toBe(committedTree());
    }
  });

  it('when edits of one size follow each other at once', async () => {
    commit({ a: '0\r\n' });
    const ids = new Set();
    for (let round = 0; round < 9; round++) {
      write({ a: `${round}\r\n` });
      ids.add(await fingerprint());
    }
    expect(ids.size).toBe(9);
  });

  it('in a submodule, which counts as its commit while it is clean', async () => {
    sh('mkdir ../lib; cd ../lib; git init -q; echo 1 > x; git add -A; git commit -qm lib');
    sh(
      'git init -q; git submodule -q add ../lib vendor/lib; git config submodule.vendor/lib.ignore all; git commit -qm first',
    );
    const start = await fingerprint();
    expect(start).toBe(sh('git rev-parse HEAD^{tree}'));
    sh('echo 2 >> vendor/lib/x; echo 3 > vendor/lib/y');
    expect(await changedSince(start)).toEqual(['vendor/lib/x', 'vendor/lib/y']);
    sh('cd vendor/lib; git add -A; git commit -qm inner');
    expect(await changedSince(start)).toEqual(['vendor/lib/x', 'vendor/lib/y']);
    sh('cd vendor/lib; git checkout -q HEAD~');
    expect(await fingerprint()).toBe(start);
    sh('git submodule -q deinit -f vendor/lib');
    expect(await fingerprint()).toBe(start);
    sh('rmdir vendor/lib');
    expect(await changedSince(start)).toEqual(['vendor/lib/x']);
  });

  it.each(['git add -A; git commit -qm inner', 'true'])('in a nested repository (%s)', async (setUp) => {
    commit({ a: '1\n' });
    sh(`mkdir inner; cd inner; git init -q; echo 1 > x; ${setUp}`);
    const start = await fingerprint();
    sh('echo 2 >> inner/x');
    expect(await changedSince(start)).toEqual(['inner/x']);
  });

  it('in a worktree, which is no part of the checkout around it', async () => {
    commit({ a: '1\n' });
    const start = await fingerprint();
    sh('git worktree add -q .claude/worktrees/fix');
    const worktree = join(checkout.root, '.claude/worktrees/fix');
    expect(await fingerprint(worktree)).toBe(start);
    sh('echo 2 > a', worktree);
    expect(await changedSince(start, worktree)).toEqual(['a']);
    expect(await fingerprint()).toBe(start);
  });

  it('when the environment points git elsewhere', async () => {
    commit({ a: '1\n' });
    const expected = committedTree();
    Object.assign(checkout.context.env, {
      GIT_DIR: checkout.top,
      GIT_INDEX_FILE: join(checkout.top, 'index'),
    });
    expect(await fingerprint()).toBe(expected);
  });
});

it('leaves out caches, unless git tracks them', async () => {
  commit({ 'vendor/node_modules/kept.js': '1\n', 'src/a': '1\n' });
  const start = await fingerprint();
  write({
    'node_modules/x/index.js': '',
    'src/__pycache__/a.pyc': '',
    '.coverage': '',
    'my-env/pyvenv.cfg': '',
    'my-env/lib/conftest.py': '',
    'target/CACHEDIR.TAG': '',
    'target/debug/app': '',
  });
  expect(await fingerprint()).toBe(start);
  write({ 'vendor/node_modules/kept.js': '2\n', 'src/CACHEDIR.TAG': '' });
  expect(await changedSince(start)).toEqual(['src/CACHEDIR.TAG', 'vendor/node_modules/kept.js']);
});

it("leaves out the empty read-only files that a host's sandbox mounts over", async () => {
  commit({ a: '1\n' });
  const start = await fingerprint();
  sh('mkdir .claude; touch .bashrc .claude/hooks; chmod 444 .bashrc .claude/hooks');
  expect(await fingerprint()).toBe(start);
  sh('touch .npmrc pytest.ini; echo x > .mocharc; chmod 444 pytest.ini .mocharc');
  expect(await changedSince(start)).toEqual(['.mocharc', '.npmrc', 'pytest.ini']);
});

it('leaves out its own state folder', async () => {
  commit({ a: '1\n' });
  checkout.context.stateFolder = join(checkout.root, 'state [1]');
  const committed = sh('git rev-parse HEAD^{tree}');
  expect([await fingerprint(), await fingerprint()]).toEqual([committed, committed]);
});

it("writes nothing into the user's repository, and starts none of its hooks", async () => {
  commit({ a: '1\n' });
  sh(`echo 2 > a; git stash -q; echo 3 > a; git add a
      printf '#!/bin/sh\\ntouch .git/hook-ran\\n' > .git/hooks/post-index-change; chmod +x .git/hooks/post-index-change
      git config core.fsmonitor .git/hooks/post-index-change; git config core.splitIndex true`);
  const listGitFolder = () => sh('find .git -type f | sort | xargs cksum');
  const before = listGitFolder();
  for (const script of EDITS.slice(1, 2).concat(`printf '4\\r\\n' > a`)) {
    sh(script);
    await fingerprint();
  }
  expect(listGitFolder()).toBe(before);
});

it('gives parallel hooks the same id', async () => {
  commit({ a: '1\n' });
  for (const script of ['true', 'echo 2 > a', `printf '3\\r\\n' > a`, 'echo x > .gitignore']) {
    sh(script);
    const ids = await Promise.all(Array.from({ length: 6 }, () => fingerprint()));
    expect(new Set(ids)).toEqual(new Set([committedTree()]));
  }
});

it('keeps what was only staged through a git gc', async () => {
  commit({ 'src/a': '1\n' });
  sh(`printf 'staged\\nlines\\n' > src/a; git add -A; git write-tree`);
  const start = await fingerprint();
  sh('git reset -q --hard; git reflog expire --expire=now --all; git gc -q --prune=now');
  const changes = await diffTrees(openStore(), start, await fingerprint());
  expect(await countChangedLines(openStore(), changes)).toEqual(
    new Map([['src/a', { added: 1, removed: 2 }]]),
  );
});

it('removes the indexes that it has replaced', async () => {
  commit({ a: '1\n' });
  for (let round = 0; round < 5; round++) {
    write({ a: `${round}\r\n` });
    checkout.time += 120_000;
    await fingerprint();
  }
  expect(sh(`find . -name '*.index' | wc -l`, checkout.context.stateFolder)).toBe('2');
});

describe('says what to do', () => {
  it('without git', async () => {
    checkout.context.env.PATH = checkout.top;
    await expect(fingerprint()).rejects.toThrow('git is not on the PATH');
  });

  it('about a huge untracked file, and works again once it is ignored', async () => {
    commit({ a: '1\n' });
    write({ 'data/dump.sql': '' });
    truncateSync(join(checkout.root, 'data/dump.sql'), 20 * 1024 ** 3);
    await expect(fingerprint()).rejects.toThrow(/20,480 MB.*Add "data\/dump.sql" to .gitignore/);
    write({ '.gitignore': 'data/dump.sql\n' });
    await expect(fingerprint()).resolves.toMatch(/^\w{40}$/);
  });

  it('about a huge untracked folder', async () => {
    commit({ a: '1\n' });
    sh('mkdir images; cd images; seq 20001 | xargs touch');
    await expect(fingerprint()).rejects.toThrow(/20,001 untracked files.*Add "images\/" to .gitignore/);
  });

  it('about a damaged index, which it leaves as it is', async () => {
    commit({ a: '1\n' });
    writeFileSync(join(checkout.root, '.git/index'), 'damaged');
    await expect(fingerprint()).rejects.toThrow(/git .* failed: .*index/);
    expect(readFileSync(join(checkout.root, '.git/index'), 'utf8')).toBe('damaged');
  });
});
