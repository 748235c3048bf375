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
    expect(fixed).toMatchObject({ solved: true, claimed: true, steps: 5 });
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
