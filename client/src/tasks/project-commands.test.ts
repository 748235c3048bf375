import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { useScratch } from '../testing/scratch.ts';
import { gatherProjectCommands } from './project-commands.ts';

const scratch = useScratch();
const gather = (command, cwd = '.') =>
  gatherProjectCommands(
    command,
    { root: scratch.root, cwd: scratch.path(cwd), temp: [] },
    undefined,
    process.env,
  );
const listScripts = async (command, cwd) =>
  (await gather(command, cwd))?.tasks?.map(({ folder, name, script }) => `${folder} ${name}: ${script}`);

it('gives the scripts that a command names, with their hooks and the scripts that they run', async () => {
  const scripts = {
    pretest: 'npm run build',
    test: 'jest',
    build: 'tsc',
    ship: 'git push',
    loop: 'npm run loop',
  };
  scratch.write('package.json', JSON.stringify({ scripts }));
  expect(await listScripts('npm t', 'src/deep')).toEqual(['. test: npm run build && jest', '. build: tsc']);
  expect(await listScripts('npm run loop')).toEqual(['. loop: npm run loop']);
  expect(await gather('echo ship')).toBeUndefined();
});

it('looks in a folder that the command names, but not outside the checkout', async () => {
  for (const folder of ['my web', '..'])
    scratch.write(`${folder}/package.json`, '{"scripts": {"go": "git push"}}');
  expect(await listScripts('cd "my web" && pnpm go')).toEqual(['my web go: git push']);
  expect(await gather('cd .. && pnpm go')).toBeUndefined();
});

it('writes out a rule of a Makefile, with its variables and prerequisites', async () => {
  const lines = [
    'PY ?= python',
    'PY ?= other',
    'RUN := $(PY) -m',
    '.PHONY: test',
    'test: X = 1',
    'test: lint a.c # all',
    '\t@$(RUN) pytest \\',
    '\t  $(ARGS) $$HOME',
    'lint: ; -ruff $@',
  ];
  scratch.write('Makefile', lines.join('\r\n'));
  expect(await listScripts('make test')).toEqual([
    '. test: make lint && python -m pytest  ${ARGS} $HOME',
    '. lint: ruff lint || true',
  ]);
});

it('writes out a recipe of a justfile and a task of mise', async () => {
  scratch.write(
    'justfile',
    'tool := "pytest"\nalias t := test\n[group("ci")]\ntest level="-q" *args: build\n  @{{tool}} {{ level }} {{args}}\n\nbuild:\n  cd a\n  cc a.c\n',
  );
  expect(await listScripts('just test')).toEqual([
    '. test: just build && pytest -q',
    '. build: ( cd a\n) && cc a.c',
  ]);
  scratch.write(
    'mise.toml',
    '[tasks]\nbuild = "cc a.c"\n[tasks.ship]\ndepends = ["build"]\nrun = ["git push"]\n',
  );
  expect(await listScripts('mise run ship')).toEqual([
    '. ship: mise run build && git push',
    '. build: cc a.c',
  ]);
});

it('lists what git ignores for a command that may delete', async () => {
  execFileSync('git', ['init', '-q'], { cwd: scratch.root });
  for (const file of ['dist/a.js', '.env', 'notes.txt']) scratch.write(file, '');
  scratch.write('.gitignore', 'dist\n.env\n');
  expect([await gather('rm -rf dist'), await gather('ls dist')]).toEqual([
    { ignored: ['.env', 'dist'] },
    undefined,
  ]);
});
