import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { createFolder } from '../testing/harness.ts';
import { LOCAL_TOOLS } from './index.ts';
import { OutsideWorkdirError } from './workdir.ts';

const prepare = (root, name, input) =>
  LOCAL_TOOLS.find(({ spec }) => spec.name === name).prepare(input, root);
const use = async (root, name, input, signal = new AbortController().signal) =>
  prepare(root, name, input).run({ signal });

async function edited(content, input) {
  const root = createFolder({ f: content });
  await use(root, 'Edit', { file_path: 'f', ...input });
  return readFileSync(join(root, 'f'), 'utf8');
}

describe('the working folder', () => {
  it.each([
    ['Read', { file_path: '../private.txt' }],
    ['Read', { file_path: 'link/private.txt' }],
    ['Write', { file_path: 'link/new.txt', content: '' }],
    ['Edit', { file_path: '../private.txt', start_line: 1, new_string: '' }],
    ['Grep', { pattern: 'x', path: '..' }],
    ['Glob', { pattern: '../*' }],
    ['Bash', { command: 'cat ../private.txt' }],
    ['Bash', { command: 'cd .. && ls' }],
    ['Bash', { command: 'cat ../*.txt' }],
    ['Bash', { command: 'echo "$(sort < link/private.txt)"' }],
    ['Bash', { command: 'echo x > ../new.txt' }],
  ])('holds %s %j', (name, input) => {
    const top = createFolder({ 'private.txt': 'x', 'work/a.txt': '' });
    symlinkSync(top, join(top, 'work/link'));
    expect(() => prepare(join(top, 'work'), name, input)).toThrow(OutsideWorkdirError);
  });

  it("may be left for a path that the workflow's own command names, and for no other", () => {
    const top = createFolder({ 'check.js': '', 'other.js': '', 'work/a.txt': '' });
    const bash = (command) =>
      LOCAL_TOOLS.at(-1).prepare({ command }, join(top, 'work'), ['node ../check.js']);
    expect(bash('node ../check.js -v').input.command).toBe('node ../check.js -v');
    expect(() => bash('node ../check.js ../other.js')).toThrow(OutsideWorkdirError);
  });

  it('does not give up our key to a search, should it hold the home folder', async () => {
    const root = createFolder({ 'statewright/credentials.json': 'needle' });
    vi.stubEnv('XDG_CONFIG_HOME', root);
    expect((await use(root, 'Grep', { pattern: 'needle' }).finally(vi.unstubAllEnvs)).output).toBe(
      'No matches.',
    );
  });

  it('is not left by a search through a link', async () => {
    const top = createFolder({ 'private.txt': 'needle', 'work/a.txt': '' });
    symlinkSync(join(top, 'private.txt'), join(top, 'work/link.txt'));
    expect((await use(join(top, 'work'), 'Grep', { pattern: 'needle' })).output).toBe('No matches.');
  });

  it.each([
    'grep "/api/users" a.txt 2>/dev/null',
    '/usr/bin/env sh -c true',
    'sed -n /x/p a.txt',
    'cut -d / -f 1 a.txt',
    'cd sub && ls ..',
    'ls "$PWD"',
  ])('lets %s run, which only looks as if it left', (command) =>
    expect(() => prepare(createFolder({ 'a.txt': '', 'sub/b': '' }), 'Bash', { command })).not.toThrow(),
  );
});

describe('Edit', () => {
  it.each([
    [
      'other spacing',
      'if (a) {\n    b = 1;\n}\n',
      { old_string: 'b=1;', new_string: 'b = 2;' },
      'if (a) {\n    b = 2;\n}\n',
    ],
    [
      'other indentation',
      '\tif a:\n\t\tb()\n',
      { old_string: 'if a:\n  b()', new_string: 'if a:\n  b()\n  c()' },
      '\tif a:\n\t\tb()\n\t\tc()\n',
    ],
    [
      'no indentation',
      '  if a:\n    b()\n',
      { old_string: 'if a:\nb()', new_string: 'if c:\nd()' },
      '  if c:\n    d()\n',
    ],
    ["Read's line numbers", 'a\n  b\n', { old_string: '2\t  b', new_string: '2\t  c' }, 'a\n  c\n'],
    ['a line number', 'a\n  b\nc', { start_line: '2', new_string: 'x' }, 'a\n  x\nc'],
    ['a range to delete', 'a\nb\nc\nd\n', { start_line: 2, end_line: 3, new_string: '' }, 'a\nd\n'],
    ['one of two places', 'x\nx\n', { old_string: 'x', new_string: 'y', start_line: 2 }, 'x\ny\n'],
    ['every place', 'x x\n', { old_string: 'x', new_string: '$&', replace_all: 'true' }, '$& $&\n'],
    [
      'a BOM and mixed line ends',
      '\uFEFFa\r\nb\r\nc\nd',
      { old_string: 'a\nb', new_string: 'x\ny\nz' },
      '\uFEFFx\r\ny\r\nz\r\nc\nd',
    ],
  ])('takes %s', async (_, before, input, after) => expect(await edited(before, input)).toBe(after));

  it.each([
    ['x\nx\n', { old_string: 'x', new_string: 'y' }, 'stands at lines 1, 2'],
    ['x\n', { old_string: 'z', new_string: 'y' }, 'not in the file'],
    ['x\n', { start_line: 5, new_string: 'y' }, 'has lines 1-1'],
    ['x\n', { new_string: 'y' }, 'Say what to replace'],
    ['x\n', { old_string: 'x', new_string: 'x' }, 'change nothing'],
    ['x\n', { old_string: 'x' }, 'Missing or wrong: new_string'],
    [Buffer.from('caf\xe9', 'latin1'), { old_string: 'caf', new_string: 'y' }, 'not UTF-8'],
  ])('says what is wrong with %j and %j', (before, input, message) =>
    expect(edited(before, input)).rejects.toThrow(message),
  );
});

it("keeps a file's BOM and line ends when Write replaces it", async () => {
  const root = createFolder({ f: '\uFEFFa\r\n' });
  await use(root, 'Write', { file_path: 'f', content: 'b\nc\n' });
  expect(readFileSync(join(root, 'f'), 'utf8')).toBe('\uFEFFb\r\nc\r\n');
});

describe('reading', () => {
  it('says how to read on in a long file', async () => {
    const root = createFolder({ long: 'some text\n'.repeat(5000) });
    const { output } = await use(root, 'Read', { file_path: 'long' });
    const [, next] = /of 5000\. Read on with offset (\d+)\.\]$/.exec(output);
    expect(output.length).toBeLessThan(8200);
    expect((await use(root, 'Read', { file_path: 'long', offset: next, limit: 1 })).output).toContain(
      `${next}\tsome text`,
    );
  });

  it('points to a file of that name in another folder', async () => {
    await expect(use(createFolder({ 'src/a.js': '' }), 'Read', { file_path: 'a.js' })).rejects.toThrow(
      'Did you mean "src/a.js"?',
    );
  });

  it('finds text that is no valid expression, and skips dependencies and binaries', async () => {
    const root = createFolder({
      'src/a.js': 'x\r\ntotal(1)\r\n',
      'node_modules/b.js': 'total(2)',
      c: 'total(\0',
    });
    expect((await use(root, 'Grep', { pattern: 'total(' })).output).toBe('src/a.js:2:total(1)');
    expect((await use(root, 'Glob', { pattern: '*.js' })).output).toBe('src/a.js');
  });

  it('says when it leaves matches out', async () => {
    expect((await use(createFolder({ a: 'x\n'.repeat(999) }), 'Grep', { pattern: 'x' })).output).toMatch(
      /a:200:x\n\[There may be more/,
    );
  });
});

describe('Bash', () => {
  const isGone = (root) => {
    const stat = `/proc/${readFileSync(join(root, 'pid'), 'utf8').trim()}/stat`;
    expect(!existsSync(stat) || / Z /.test(readFileSync(stat, 'utf8'))).toBe(true);
  };

  it('keeps both ends of a flood of output, and the exit code', async () => {
    const { output, exitCode } = await use(createFolder(), 'Bash', {
      command: 'seq 200000; echo oops >&2; exit 4',
    });
    expect(output).toMatch(/^1\n2\n.*characters left out.*200000\noops\n\[Exit code 4\]$/s);
    expect([exitCode, output.length < 8200]).toEqual([4, true]);
  });

  it('stops a command at its time-out, with no exit code to count as evidence', async () => {
    expect(await use(createFolder(), 'Bash', { command: 'sleep 600', timeout: 1 })).toEqual({
      output: '[Timed out: stopped after 1 s]',
      exitCode: undefined,
    });
  });

  it('leaves nothing running in the background, and reads no input', async () => {
    const root = createFolder();
    await use(root, 'Bash', { command: 'sleep 600 & echo $! > pid; cat' });
    await vi.waitFor(() => isGone(root), 10_000);
  });
});
