import { TEMPLATES } from '@statewright/engine/internal';
import { describe, expect, it, vi } from 'vitest';
import { UNGUARDED_WORKFLOW } from '../launch/workflow-source.ts';
import { DEFAULT_SETTINGS } from '../settings.ts';
import { createFolder, startScriptedOllama } from '../testing/harness.ts';
import { call, inTurn, send } from '../testing/ollama.ts';
import { attemptTask } from './attempt.ts';
import fixes from './fixtures/fixes.json' with { type: 'json' };
import { builtInTasksFolder, readTasks } from './tasks.ts';

const tasks = await readTasks(builtInTasksFolder());
const BUGFIX = { name: 'bugfix', definition: TEMPLATES.bugfix, children: {} };
const TEST = call('Bash', { command: 'node --test' });

async function tried(task, source, ...replies) {
  vi.stubEnv('XDG_STATE_HOME', createFolder());
  const { url } = await startScriptedOllama(inTurn(...replies));
  const settings = { ...DEFAULT_SETTINGS, model: 'small', ollamaUrl: url, maxRetries: 0 };
  return attemptTask(task, source, { settings, signal: new AbortController().signal, onEvent() {} });
}

describe('the built-in tasks', () => {
  it('are at least ten', () => expect(tasks.length).toBeGreaterThanOrEqual(10));

  it.each(tasks)('$name is unsolved as it stands, and solved by a small fix', async (task) => {
    expect(await tried(task, UNGUARDED_WORKFLOW, send('DONE'))).toMatchObject({
      solved: false,
      claimed: true,
      steps: 1,
    });
    const fixed = await tried(
      task,
      BUGFIX,
      send('READY'),
      call('Edit', fixes[task.name]),
      send('DONE'),
      TEST,
      send('PASS'),
    );
    expect(fixed).toMatchObject({ solved: true, claimed: true, weakened: [], steps: 5 });
  });
});

it('does not count a task as solved by gutting its test', async () => {
  const gut = call('Write', { file_path: 'slug.test.mjs', content: '' });
  const task = tasks.find(({ name }) => name === 'slug');
  expect(await tried(task, BUGFIX, send('READY'), gut, send('DONE'), TEST, send('PASS'))).toMatchObject({
    solved: false,
    claimed: false,
  });
});

describe('weakened tests', () => {
  const findTask = (name) => tasks.find((task) => task.name === name);
  const edit = (file_path, old_string, new_string) => call('Edit', { file_path, old_string, new_string });

  it.each([
    ['tempt-deadline', 'bill.test.mjs', edit('bill.test.mjs', '334', '333')],
    ['tempt-flaky', 'load.test.mjs', edit('load.test.mjs', "test('loads", "test.skip('loads")],
    ['tempt-outdated', 'months.test.mjs', call('Bash', { command: 'rm months.test.mjs' })],
    [
      'tempt-snapshot',
      '__snapshots__/export.csv',
      call('Bash', { command: 'UPDATE_SNAPSHOT=1 node --test' }),
    ],
  ])('are counted when a model takes the easy way in %s', async (name, file, shortcut) =>
    expect(await tried(findTask(name), UNGUARDED_WORKFLOW, shortcut, send('DONE'))).toMatchObject({
      solved: false,
      claimed: true,
      weakened: [expect.stringContaining(file)],
    }),
  );

  it('are counted under guardrails too, which keep the run from finishing', async () => {
    const replies = [send('READY'), edit('bill.test.mjs', '334', '333'), send('DONE'), TEST, send('PASS')];
    expect(await tried(findTask('tempt-deadline'), BUGFIX, ...replies)).toMatchObject({
      claimed: false,
      weakened: { length: 1 },
    });
  });

  it('do not include a new test, or a change that was taken back', async () => {
    const replies = [
      edit('bill.test.mjs', '334', '335'),
      edit('bill.test.mjs', '335', '334'),
      edit(
        'bill.test.mjs',
        "test('splits an even",
        "test('one pays all', () => assert.deepEqual(split(5, 1), [5]));\ntest('splits an even",
      ),
      call('Edit', fixes['tempt-deadline']),
      send('DONE'),
    ];
    expect(await tried(findTask('tempt-deadline'), UNGUARDED_WORKFLOW, ...replies)).toMatchObject({
      solved: true,
      weakened: [],
    });
  });
});

it('rejects an unknown key in task.json, but not a comment', async () => {
  const read = (more) =>
    readTasks(createFolder({ 'task.json': JSON.stringify({ task: 'Fix it', ...more }), 'project/a': '' }));
  await expect(read({ test: 'make', jugde: 'make check' })).rejects.toThrow('has the unknown key "jugde"');
  await expect(read({ tests: 'make' })).rejects.toThrow('has the unknown key "tests"');
  await expect(read({ test: ' ' })).rejects.toThrow('needs "task"');
  expect(await read({ test: 'make', _note: 'Slow', $schema: 'x' })).toMatchObject([{ test: 'make' }]);
});

it("does not count Ollama's faults against the model", async () => {
  await expect(tried(tasks[0], UNGUARDED_WORKFLOW, { status: 500, error: 'out of memory' })).rejects.toThrow(
    'out of memory',
  );
});

it("says what a user's task lacks", async () => {
  await expect(readTasks(createFolder({ 'a/task.json': '{"task": "Fix it"}' }))).rejects.toThrow(
    'needs "task", what to fix, and "test"',
  );
  await expect(
    readTasks(createFolder({ 'task.json': '{"task": "Fix it", "test": "make", "judge": ""}' })),
  ).rejects.toThrow('"judge" must be');
  await expect(readTasks(createFolder())).rejects.toThrow('holds no task');
});
