import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext } from '@statewright/client';
import { runUndo } from '@statewright/client/tree';
import { expect, it } from 'vitest';
import { createFolder, FIX, obedientModel, oneStateWorkflow, setUpRunner } from '../testing/harness.ts';
import { byState, call, send } from '../testing/ollama.ts';

const bash = (command) => call('Bash', { command });
const listNotices = ({ all }) =>
  all('notice')
    .map(({ message }) => message)
    .join('\n');

/** Fixes the bug, but also empties the test, so that the finish needs a person. */
const weakeningModel = () =>
  byState({
    planning: [send('READY')],
    implementing: [
      FIX,
      call('Write', {
        file_path: 'pages.test.mjs',
        content: `import test from 'node:test';\ntest('other', () => {});\n`,
      }),
      send('DONE'),
    ],
    testing: [bash('node --test'), send('PASS')],
  });

it('says what was seen when an honest fix completes, and a person can go back afterwards', async () => {
  const { go, read, root } = await setUpRunner(obedientModel());
  const result = await go();
  expect(listNotices(result)).toMatch(/completed; 1 file changed.*1 passed/);
  await runUndo(createContext({ cwd: root }), { to: 'implementing' });
  expect(read('pages.mjs')).toContain('floor');
});

it('waits for a person when a test was weakened, and takes no approval once the files have changed', async () => {
  const { go, root } = await setUpRunner(weakeningModel());
  const paused = await go();
  expect([paused.run.status, listNotices(paused)]).toEqual([
    'waiting',
    expect.stringContaining('pages.test.mjs'),
  ]);
  writeFileSync(join(root, 'pages.mjs'), 'broken');
  const resumed = await go({ resume: paused.id, approve: true, maxSteps: 1 });
  expect(resumed.run.status).not.toBe('completed');
  expect(listNotices(resumed)).toContain('void');
});

it('stops asking at the terminal when a file changes meanwhile', async () => {
  const { go, root } = await setUpRunner(weakeningModel());
  const approve = (_message, _claims, signal) => {
    writeFileSync(join(root, 'pages.mjs'), 'broken');
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
  };
  expect(listNotices(await go({ maxSteps: 7 }, { person: { approve } }))).toContain('void');
});

it('carries out statewright undo itself', async () => {
  const root = createFolder({
    'vendor/lib.js': 'original',
    'generate.js': `require('fs').writeFileSync('vendor/lib.js', 'generated')`,
  });
  const workflow = oneStateWorkflow({ allowed_tools: ['Bash', 'Write'], blocked_paths: ['vendor/**'] });
  const model = byState({ work: [bash('node generate.js'), bash('statewright undo'), send('DONE')] });
  const { go, read } = await setUpRunner(model, { workflow, root });
  const { run, all } = await go();
  expect(all('tool_result')[1].result_preview).toContain('Restored vendor/lib.js');
  expect([run.status, read('vendor/lib.js')]).toEqual(['completed', 'original']);
});
