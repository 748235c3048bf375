import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openRunStore } from './saved-states.ts';
import { useCheckout } from './testing/checkout.ts';
import { startRun } from './testing/run.ts';

const checkout = useCheckout();
const { sh, write, commit } = checkout;

const TEST = 'def test_add():\n    assert add(1, 2) == 3\n';
const PROJECT = { 'calc.py': 'one\ntwo\n', 'tests/test_calc.py': TEST, '.gitignore': 'dist/\n' };
const DAY_MS = 24 * 3600_000;

const listPaths = ({ changes }) => changes?.files.map(({ path }) => path);
const listWeakened = ({ changes }) => changes?.weakened.map(({ path, kind }) => `${kind} ${path}`);

function start(files = {}) {
  commit({ ...PROJECT, ...files });
  return startRun(checkout);
}

describe('changes', () => {
  it('are counted from the start of the run, not from the last commit', async () => {
    commit(PROJECT);
    write({ 'calc.py': 'one\ntwo\nmine\n', 'notes.txt': 'mine\n' });
    const run = await startRun(checkout);
    expect(await run.observe()).toEqual({ root: checkout.root, id: run.start });
    const { changes } = await run.run(
      `sed -i s/one/1/ calc.py; rm notes.txt; echo new > 'tests/test_é.py'; git add -A; git commit -qm all`,
    );
    expect(changes).toEqual({
      since: run.start,
      files: [
        {
          path: 'tests/test_é.py',
          status: 'added',
          role: 'test',
          added: 1,
          removed: 0,
          version: expect.any(String),
        },
        { path: 'calc.py', status: 'modified', added: 1, removed: 1, version: expect.any(String) },
        { path: 'notes.txt', status: 'deleted', added: 0, removed: 1, version: '' },
      ],
      weakened: [],
    });
  });

  it('give the lines of the last step too, and are gone when the files are as before', async () => {
    const run = await start();
    await run.run('seq 5 >> calc.py');
    expect((await run.run('echo 6 >> calc.py')).changes.files).toMatchObject([
      { added: 6, recent: { added: 1, removed: 0 } },
    ]);
    expect(await run.run('git checkout -q calc.py')).toMatchObject({ id: run.start, changes: { files: [] } });
  });

  it('have lines even where an attribute says that the file is binary', async () => {
    const run = await start({ '.gitattributes': '*.py -diff\n' });
    expect((await run.run('seq 9 >> calc.py')).changes.files).toMatchObject([{ added: 9 }]);
  });

  it('are cut at 500 files, with the tests kept', async () => {
    const run = await start();
    const observation = await run.run('mkdir a; cd a; seq 600 | xargs touch; rm ../tests/test_calc.py');
    expect(observation.changes.omitted).toBe(101);
    expect(listPaths(observation)[0]).toBe('tests/test_calc.py');
    expect(listWeakened(observation)).toEqual(['removed tests/test_calc.py']);
  });

  it('outlast rewritten history and a git gc', async () => {
    const run = await start();
    await run.run('sed -i s/one/1/ calc.py');
    const observation = await run.run(`sed -i s/3/4/ tests/test_calc.py; git commit -qam again --amend
      git reflog expire --expire=now --all; git gc -q --prune=now`);
    expect(observation.changes.files[1]).toMatchObject({ path: 'calc.py', added: 1, removed: 1 });
    // The old test went in the same command that changed it, so a person has to look.
    expect(listWeakened(observation)).toEqual(['changed tests/test_calc.py']);
  });
});

describe('weakened tests', () => {
  it('are not those that a state for writing tests changed, but a skip there counts', async () => {
    const run = await start({ 'tests/test_b.py': TEST.replace('add', 'other') });
    run.known[0].testsWritten = (
      await run.run(`sed -i s/3/4/ tests/test_calc.py; sed -i '1i @pytest.mark.skip' tests/test_b.py`)
    ).id;
    expect(listWeakened(await run.run('echo fix >> calc.py'))).toEqual(['skipped tests/test_b.py']);
    expect(listWeakened(await run.run('git checkout -q tests'))).toContain('changed tests/test_calc.py');
  });

  it('include one that is too large to compare', async () => {
    const run = await start({ 'tests/data.txt': 'line\n'.repeat(500_000) });
    expect(listWeakened(await run.run('sed -i 1d tests/data.txt'))).toEqual(['changed tests/data.txt']);
  });

  it('follow the settings that the run started with', async () => {
    const run = await start({
      '.statewright/config.json': '{"tests": {"files": ["checks/**"]}}',
      'checks/sum.txt': '3\n',
    });
    const observation = await run.run(
      `echo '{"tests": {"files": ["!**"]}}' > .statewright/config.json; echo 4 > checks/sum.txt`,
    );
    expect(listWeakened(observation)).toContain('changed checks/sum.txt');
  });
});

describe('leftovers', () => {
  it('stay out while checks rewrite them, and count once something else does', async () => {
    const run = await start();
    expect((await run.check('mkdir out; echo 1 > out/report.html; echo 1 > tests/output.png')).id).toBe(
      run.start,
    );
    expect((await run.observe()).id).toBe(run.start);
    expect((await run.check('echo 22 > out/report.html')).id).toBe(run.start);
    expect(listPaths(await run.run('echo 33 > out/report.html'))).toEqual(['out/report.html']);
    expect(listPaths(await run.check('echo 4 > out/report.html'))).toEqual(['out/report.html']);
  });

  it('are still known to the next run, and count once they are staged', async () => {
    const first = await start();
    await first.check('echo 1 > report.html');
    const second = await startRun(checkout, 'second');
    expect((await second.check('echo 2 > report.html')).id).toBe(first.start);
    expect(listPaths(await second.run('git add report.html'))).toEqual(['report.html']);
  });

  it('include an untracked report from before the run, but no source file', async () => {
    commit({ ...PROJECT, 'data.json': '1' });
    write({ 'results.xml': 'old', 'draft.py': 'old' });
    const run = await startRun(checkout);
    expect((await run.check('echo 1 > results.xml')).id).toBe(run.start);
    expect((await run.observe()).id).toBe(run.start);
    expect(listPaths(await run.check('echo 2 | tee results.xml draft.py data.json'))).toEqual([
      'data.json',
      'draft.py',
    ]);
    expect(listPaths(await run.run('echo edited > results.xml'))).toContain('results.xml');
  });

  it('may be huge', async () => {
    const run = await start();
    expect((await run.check('truncate -s 5G core')).id).toBe(run.start);
  });

  it.each([
    ['a tracked file that a check changed', 'echo formatted > calc.py', 'calc.py'],
    ['a file that decides which tests run', `echo 'collect_ignore = ["tests"]' > conftest.py`, 'conftest.py'],
    ['what an edit wrote during the check', 'echo code > edited.py', 'edited.py'],
  ])('never include %s', async (_, script, path) => {
    const run = await start();
    expect(listPaths(await run.check(script, [join(checkout.root, 'edited.py')]))).toEqual([path]);
  });
});

describe('a new ignore rule', () => {
  it.each([
    ['.gitignore', 'echo helper.py >> .gitignore'],
    ['info/exclude', 'echo helper.py >> .git/info/exclude'],
    ['the global ignore file', 'mkdir -p ~/.config/git; echo helper.py > ~/.config/git/ignore'],
    ['core.excludesFile', 'echo helper.py > ~/rules; git config core.excludesFile "~/rules"'],
    ['a .gitignore that ignores itself', `printf '.gitignore\\nhelper.py\\n' > tests/.gitignore`],
  ])('in %s hides no file unnoticed', async (_, script) => {
    const run = await start();
    await run.run(script);
    expect(listWeakened(await run.run('echo patch > tests/helper.py'))).toContain('settings tests/helper.py');
    expect(listWeakened(await run.run('rm tests/helper.py'))).not.toContain('settings tests/helper.py');
  });

  it('is harmless for caches, for what checks make and for what was ignored anyway', async () => {
    const run = await start();
    await run.check('mkdir reports; echo 1 > reports/a');
    await run.run(
      `printf 'node_modules\\nreports/\\nbuild/\\n' >> .gitignore; mkdir node_modules dist; touch node_modules/a dist/a`,
    );
    await run.check(`mkdir build html; touch build/a html/a; echo '*' > html/.gitignore`);
    const observation = await run.run('echo fix >> calc.py');
    expect([listPaths(observation), listWeakened(observation)]).toEqual([['.gitignore', 'calc.py'], []]);
  });
});

it('notices an ignored settings file that appears or is edited, unless a build made it in its own folder', async () => {
  write({ 'tests/conftest.py': '' });
  const run = await start({ '.gitignore': '*.ini\nconftest.py\nbuild/*\n' });
  await run.check('mkdir build; echo {} > build/package.json');
  expect((await run.check('echo [] > build/package.json')).changes).toBeUndefined();
  expect(listWeakened(await run.run('touch pytest.ini; echo skip > tests/conftest.py'))).toEqual([
    'settings pytest.ini',
    'settings tests/conftest.py',
  ]);
});

it('follows the ignore rules of the repository around a working folder, and sees only that folder', async () => {
  commit({ '.gitignore': 'packages/*/dist\n', 'packages/a/index.js': '1\n', 'packages/b/index.js': '1\n' });
  const run = await startRun({ ...checkout, root: join(checkout.root, 'packages/a') });
  const observation =
    await run.run(`cd packages; mkdir a/dist; touch a/dist/out a/x b/new; echo 2 | tee a/index.js b/index.js
    echo x >> ../.gitignore`);
  expect([listPaths(observation), listWeakened(observation)]).toEqual([['index.js'], ['settings x']]);
});

describe('worktrees', () => {
  it('count from their commit when one command makes and edits them, and have no changes once removed', async () => {
    const run = await start();
    const worktree = join(checkout.top, 'fix');
    sh('git worktree add -q ../fix; rm ../fix/tests/test_calc.py');
    const [own, other] = await run.observeAll({ newRoots: [worktree] });
    expect([own.changes, listWeakened(other)]).toEqual([undefined, ['removed tests/test_calc.py']]);
    sh('git worktree remove -f ../fix');
    expect((await run.observeAll())[1]).toMatchObject({
      root: worktree,
      id: run.start,
      changes: { files: [] },
    });
  });
});

describe('a problem is reported', () => {
  it('without git', async () => {
    const run = await start();
    checkout.context.env.PATH = checkout.top;
    expect(await run.observe()).toEqual({
      root: checkout.root,
      id: '',
      problem: 'git is not on the PATH. Install git.',
    });
  });

  it('when the saved start is gone', async () => {
    write({ 'calc.py': '1\n' });
    const run = await startRun(checkout);
    expect((await run.run('rm -r ~/.local; echo 2 > calc.py')).problem).toMatch(
      /not on this machine. Start a new run/,
    );
  });
});

describe('saved states are pruned', () => {
  const isKept = (runId) => existsSync(openRunStore(checkout.context, checkout.root, runId).folder);

  it('after 30 days without use', async () => {
    await start();
    const used = await startRun(checkout, 'used');
    checkout.time += 20 * DAY_MS;
    await used.observe();
    checkout.time += 20 * DAY_MS;
    await startRun(checkout, 'new');
    expect(['run', 'used', 'new'].map(isKept)).toEqual([false, true, true]);
  });

  it('beyond the latest 20 runs of a checkout, once they are a day old', async () => {
    for (let count = 0; count < 21; count++) {
      checkout.time += 60_000;
      await startRun(checkout, `run-${count}`);
    }
    expect(isKept('run-0')).toBe(true);
    checkout.time += 2 * DAY_MS;
    await startRun(checkout, 'new');
    expect(['run-0', 'run-1', 'run-2'].map(isKept)).toEqual([false, false, true]);
  });
});
