// Builds the client with one more line in plugins/registry.ts, and uses it against a gateway that has never heard of the host.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { makeMachine } from '../hosts/support/machine.ts';
import { ROOT, startStack } from '../support/stack.ts';

const REGISTRATION = `export { acme } from '../tests/stack/made-up-host/descriptor.ts';`;

const register = {
  name: 'register',
  load: (path) => (/plugins.registry\.ts$/.test(path) ? readFileSync(path, 'utf8') + REGISTRATION : null),
};

let stack, machine, hooksFile;
const statewright = (...args) =>
  machine.run(process.execPath, [join(machine.top, 'built/statewright.js'), ...args]);

async function hook(payload) {
  const input = JSON.stringify({ chat: 'one', folder: machine.project, ...payload });
  const { stdout } = await machine.run('sh', ['-c', JSON.parse(machine.read(hooksFile)).before], { input });
  return JSON.parse(stdout);
}

beforeAll(async () => {
  [stack, machine] = await Promise.all([startStack(), makeMachine()]);
  const options = { outdir: join(machine.top, 'built'), buildId: 'acme', plugins: [register] };
  machine.write(join(options.outdir, 'package.json'), { type: 'module' });
  for (const workspace of ['cli', 'plugins']) {
    const { bundles } = JSON.parse(readFileSync(join(ROOT, workspace, 'package.json'), 'utf8'));
    for (const [name, entry] of Object.entries(bundles))
      await bundle(name, join(ROOT, workspace, entry), options);
  }
  hooksFile = join(machine.home, '.acme/hooks.json');
  machine.write(hooksFile, { theme: 'dark' });
}, 300_000);
afterAll(() => Promise.all([stack?.stop(), machine?.remove()]));

it('is set up, and passes doctor', async () => {
  const setup = await statewright('setup', 'acme', '--url', stack.url, '--key', await stack.makeKey());
  expect(setup.stdout).toContain('✓ Acme Agent is set up');
  expect((await statewright('doctor', 'acme')).stdout).toContain('✓ Acme Agent: the hook refused a write');
});

it('has its settings protected, in the project and at home', async () => {
  const states = { work: { on: { DONE: 'done' } }, done: { type: 'final' } };
  await stack.publish('open', { id: 'open', initial: 'work', states });
  await hook({ typed: 'start open' });
  expect(await hook({ save: 'notes/hooks.json' })).toEqual({ go: true });
  for (const call of [{ save: '.acme/hooks.json' }, { save: hooksFile }, { run: 'rm .acme/hooks.json' }])
    expect((await hook(call)).no).toMatch(/controls enforcement|keep the workflow in force/);
});

it('is removed again', async () => {
  expect((await statewright('setup', 'acme', '--remove')).status).toBe(0);
  expect(JSON.parse(machine.read(hooksFile))).toEqual({ theme: 'dark' });
});
