import { expect, it } from 'vitest';
import { useCheckout } from '../testing/checkout.ts';
import { startRun } from '../testing/run.ts';
import { stageRedo, stageUndo } from './stage.ts';
import { applyStagedUndo } from './staged-undo.ts';

const checkout = useCheckout();
const { sh, write, commit } = checkout;

/** Every file with its kind, permissions and content. */
const describeFiles = () =>
  sh(
    `find . -name .git -prune -o -printf '%p %y %m %l\\n' | sort; find . -name .git -prune -o -type f -exec cksum {} + | sort`,
  );

const stage = (run, paths = undefined) =>
  stageUndo(checkout.context, run.location, [{ root: checkout.root, treeId: run.start, paths }]);

async function undo(run, paths = undefined) {
  const staged = await stage(run, paths);
  applyStagedUndo(staged);
  return staged;
}

const redo = ({ id }) => applyStagedUndo(stageRedo(checkout.context, checkout.root, id));

it.each([
  [
    'edits, additions and deletions',
    'echo x >> a; rm -r src draft; mkdir -p new/deep; echo 1 > new/deep/file',
  ],
  ['modes', 'chmod +x a; chmod -x run.sh'],
  ['a file that became a folder, and the reverse', 'rm -r a src; mkdir a; echo 1 > a/inner; echo 2 > src'],
  [
    'symlinks',
    'mkdir ../outside; echo theirs > ../outside/b; rm -r src link; ln -s ../outside src; echo 1 > link',
  ],
  ['odd names', `echo 1 > $'latin\\xe9'; echo 2 > $'line\\nbreak'; echo x >> 'ü "q"'`],
  ['converted line ends', `printf 'x\\r\\ny\\n' >> dos.bat`],
  ['a file in a nested repository', 'echo x >> lib/inner'],
])('puts back %s, and can be taken back itself', async (_, script) => {
  write({
    a: '1\n',
    'src/b': '2\n',
    'run.sh': '3\n',
    'ü "q"': '4\n',
    'dos.bat': '5\r\n',
    'lib/inner': '6\n',
  });
  sh('chmod +x run.sh; ln -s a link; cd lib; git init -q; git add -A; git commit -qm lib');
  commit({ '.gitattributes': '*.bat text eol=crlf\n' });
  write({ draft: 'never committed\n' });
  const [run, before] = [await startRun(checkout), describeFiles()];
  await run.run(script);
  const changed = describeFiles();
  const staged = await undo(run);
  expect(describeFiles()).toBe(before);
  expect((await run.observe()).id).toBe(run.start);
  redo(staged);
  expect(describeFiles()).toBe(changed);
});

it("puts back only the given files, and leaves the user's index, branches and stash alone", async () => {
  commit({ a: '1\n', b: '1\n' });
  const run = await startRun(checkout);
  await run.run('echo s > a; git stash -q; echo 2 > a; echo 2 > b; git add a');
  const gitFolder = sh('find .git -type f | sort | xargs cksum');
  await undo(run, ['a']);
  expect(sh('cat a b')).toBe('1\n2');
  expect(sh('find .git -type f | sort | xargs cksum')).toBe(gitFolder);
});

it('restores the content of an LFS file, not its pointer', async () => {
  sh('git init -q; git lfs install --local --skip-repo');
  commit({ '.gitattributes': '*.bin filter=lfs -text\n', 'model.bin': 'weights' });
  const run = await startRun(checkout);
  await run.run('echo broken > model.bin');
  await undo(run);
  expect(sh('cat model.bin')).toBe('weights');
});

it('saves what a clean filter would drop', async () => {
  sh(`git init -q; git config filter.strip.clean 'grep -v output'`);
  commit({ '.gitattributes': 'book filter=strip\n', book: 'cell\n' });
  const run = await startRun(checkout);
  await run.run(`printf 'more\\noutput\\n' >> book`);
  redo(await undo(run));
  expect(sh('cat book')).toBe('cell\nmore\noutput');
});

it('never touches a file that is or was ignored', async () => {
  commit({ '.gitignore': '.env\n*.log\n', build: 'script\n' });
  write({ '.env': 'secret\n', notes: 'old\n' });
  const run = await startRun(checkout);
  await run.run(
    `printf 'notes\\n*.log\\n' > .gitignore; echo new > notes; rm build; mkdir build; echo 1 > build/a.log`,
  );
  const { skipped } = await undo(run);
  expect(skipped.map(({ path }) => path)).toEqual(['.env', 'notes', 'build']);
  expect(sh('cat .env notes build/a.log .gitignore')).toBe('secret\nnew\n1\n.env\n*.log');
});

it('does not write through a symlink that has taken the place of a folder', async () => {
  commit({ 'src/b': 'ours\n' });
  const run = await startRun(checkout);
  await run.run('mkdir ../outside; echo theirs > ../outside/b; rm -r src; ln -s ../outside src');
  expect((await undo(run, ['src/b'])).skipped).toMatchObject([{ reason: 'src is in its way' }]);
  expect(sh('cat ../outside/b')).toBe('theirs');
});

it('changes nothing if a file was edited after it was saved', async () => {
  commit({ a: '1\n', b: '1\n' });
  const run = await startRun(checkout);
  await run.run('echo 2 > a; echo 2 > b');
  const staged = await stage(run);
  write({ b: 'by a person\n' });
  expect(() => applyStagedUndo(staged)).toThrow('b changed after it was saved');
  expect(sh('cat a b')).toBe('2\nby a person');
});
