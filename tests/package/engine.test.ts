import { execFileSync, spawnSync } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { installDependency, packPackage } from '../support/npm.ts';
import { ROOT, createScratchFolder } from '../support/stack.ts';

const PROGRAM = `
import { compile, describe, start, step, validate, type Definition, type Outcome } from '@statewright/engine';

const definition: Definition = {
  initial: 'planning',
  states: { planning: { allowed_tools: ['Read'], on: { DONE: 'done' } }, done: { type: 'final' } },
};
const workflow = compile(definition);
const stamp = { at: 0, actor: 'main' };
const { run } = start(workflow, { type: 'start', ...stamp });

function verdict(command: string): Outcome['verdict'] {
  const action = describe({ tool: 'Bash', input: { command } }, { root: '/project', cwd: '/project', temp: [] });
  return step(workflow, run, { type: 'action', call: command, action, ...stamp }).outcome.verdict;
}
console.log(validate(definition).length, verdict('grep -rn add .'), verdict('echo x > calc.py'));

// @ts-expect-error This compiles only if the types are real and not "any".
export const wrong: Definition = { initial: 1, states: {} };
`;

it('can be packed alone and used, with its types, by a program of its own', async () => {
  const folder = await createScratchFolder('engine');
  onTestFinished(() => rm(folder, { recursive: true }));
  await installDependency(await packPackage(join(ROOT, 'engine'), folder), folder);
  await writeFile(join(folder, 'main.ts'), PROGRAM);

  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext', 'main.ts'];
  expect(spawnSync(process.execPath, tsc, { cwd: folder, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(execFileSync(process.execPath, ['main.js'], { cwd: folder, encoding: 'utf8' })).toBe(
    '0 allow deny\n',
  );
});
