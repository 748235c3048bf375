import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TEMPLATES } from '@statewright/engine/internal';
import { expect, it, onTestFinished } from 'vitest';
import { loadWorkflowFile } from './workflow-source.ts';

function load(files) {
  const folder = mkdtempSync(join(tmpdir(), 'workflow-source-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, name), JSON.stringify(content));
  return loadWorkflowFile(join(folder, 'main.json'));
}

it('loads the whole workflow that a file stands for, with what its base invokes', async () => {
  const states = { a: { on: { GO: { invoke: 'child', on_complete: 'z' } } }, z: { type: 'final' } };
  const { definition, children } = await load({
    'main.json': { extends: 'base', states: { a: { max_iterations: 9 } } },
    'base.json': { initial: 'a', states },
    'child.json': { extends: 'bugfix' },
  });
  expect(definition).toEqual({ initial: 'a', states: { ...states, a: { ...states.a, max_iterations: 9 } } });
  expect(children.child.states).toEqual(TEMPLATES.bugfix.states);
});

it.each([
  [{ extends: 'nowhere' }, /extends "nowhere".*beside it as nowhere.json/],
  [{ extends: 'main' }, /main.json:1: The workflow would extend itself/],
  [{ extends: 'bugfix', initial: 'nowhere' }, /main.json:1: There is no state "nowhere"/],
])('says what is wrong with %j', (main, message) =>
  expect(load({ 'main.json': main })).rejects.toThrow(message),
);
