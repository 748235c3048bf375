import { execFileSync } from 'node:child_process';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { installDependency } from '../support/npm.ts';
import { packSdk } from '../sdk/app.ts';
import { createScratchFolder } from '../support/stack.ts';

const PROGRAM = `
import { openSession } from '@statewright/sdk';

const session = await openSession({ workflow: 'bugfix', gateway: false });
const tools = session.wrapTools({ write_file: { execute: () => 'Written.' } });
console.log((await tools.call('write_file', { path: 'calc.js', content: '' })).status);
`;

it('installs with no other package, and works with no framework', async () => {
  const folder = await createScratchFolder('sdk');
  onTestFinished(() => rm(folder, { recursive: true }));
  await installDependency(await packSdk(folder), folder);
  expect(await readdir(join(folder, 'node_modules'))).toEqual(['.package-lock.json', '@statewright']);
  await writeFile(join(folder, 'main.js'), PROGRAM);
  const env = { PATH: process.env.PATH, HOME: folder };
  expect(execFileSync(process.execPath, ['main.js'], { cwd: folder, env, encoding: 'utf8' })).toBe(
    'refused\n',
  );
});
