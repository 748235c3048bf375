import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { gatherFacts, resolvePlace } from './facts.ts';
import { findProject } from './project.ts';
import { useScratch } from './testing/scratch.ts';

const scratch = useScratch();
const factsOf = (tool, input) => gatherFacts({ tool, input }, resolvePlace({ cwd: scratch.root }));
const fileOf = (file_path) => factsOf('Write', { file_path }).files[file_path];

it('finds the git top from a subfolder, and takes the folder itself outside a repository', () => {
  scratch.write('a/b/c.txt', '');
  expect(findProject(scratch.path('a/b')).root).toBe(scratch.root);
  expect(findProject(scratch.home).root).toBe(scratch.home);
});

it('knows the other worktrees from either side', () => {
  const other = join(scratch.top, 'other tree');
  for (const args of [
    ['init'],
    ['commit', '--allow-empty', '-m', 'x'],
    ['worktree', 'add', '--detach', other],
  ]) {
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: scratch.root,
      stdio: 'pipe',
    });
  }
  expect(findProject(scratch.root)).toEqual({ root: scratch.root, worktrees: [other] });
  expect(findProject(other)).toEqual({ root: other, worktrees: [scratch.root] });
});

it('gives the real file behind a symlink, a ".." or a "~"', () => {
  const real = scratch.write('src/a.py', 'one\r\ntwo\r\n');
  symlinkSync('src', scratch.path('link'));
  for (const path of ['link/a.py', 'src/../src/./a.py', '~/../my project/src/a.py']) {
    expect(fileOf(path)).toEqual({ real, exists: true, lines: 2 });
  }
});

it('follows a symlink to a file that does not exist yet', () => {
  mkdirSync(scratch.path('src'));
  symlinkSync('../../home/new/x', scratch.path('src/dangling'));
  expect(fileOf('src/dangling')).toEqual({ real: join(scratch.home, 'new/x'), exists: false });
});

it('throws on a loop of symlinks', () => {
  symlinkSync('loop', scratch.path('loop'));
  expect(() => fileOf('loop')).toThrow('ELOOP');
});

it('counts what each replacement would find after the ones before it', () => {
  scratch.write('a.txt', 'a\r\na\r\nb\r\n');
  const edits = [
    { old_string: 'a\n', new_string: 'b\n', replace_all: true },
    { old_string: 'b', new_string: 'c', replace_all: true },
  ];
  expect(factsOf('MultiEdit', { file_path: 'a.txt', edits }).occurrences).toEqual([2, 3]);
});
