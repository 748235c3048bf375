// From the real Claude Code to a pull request that CI can check.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';

let bench, machine, tools, origin;

beforeAll(async () => {
  bench = await makeBench(DRIVERS.claudeCode);
  ({ machine, tools } = bench);
  origin = join(machine.top, 'origin.git');
  machine.git('init', '--bare', '--initial-branch=main', origin);
  machine.git('remote', 'add', 'origin', origin);
  for (const setting of [
    ['user.name', 't'],
    ['user.email', 't@example.com'],
  ])
    machine.git('config', ...setting);
  expect((await machine.statewright(['init', '--yes'])).status).toBe(0);
  machine.git('add', '.');
  machine.git('commit', '-m', 'Set up');
  machine.git('push', 'origin', 'HEAD:refs/heads/main');
}, 300_000);
afterAll(() => bench?.stop());

async function fixOnBranch(agent, branch, fix) {
  machine.git('checkout', '-b', branch);
  await agent.call(tools.read('calc.js'));
  await agent.call(tools.edit('calc.js', machine.read('calc.js'), `export const add = (a, b) => ${fix};\n`));
}

const countReceipts = () =>
  machine.git('ls-remote', 'origin', 'refs/statewright/*').toString().split('\n').length - 1;

it('verifies a bugfix and an everyday change in a fresh clone, with the gateway stopped', async () => {
  const fixer = await bench.open('/statewright start bugfix make add() add');
  await fixer.call(tools.workflow('transition', { event: 'READY' }));
  await fixOnBranch(fixer, 'fix', 'a + b');
  await fixer.call(tools.workflow('transition', { event: 'DONE' }));
  await fixer.call(tools.shell('npm test'));
  await fixer.call(tools.workflow('transition', { event: 'PASS' }));
  await fixer.call(tools.shell('git commit -am Fix && git push origin fix'));
  await fixer.finish();
  expect(countReceipts()).toBe(1);

  // This run completes only when the turn ends, after its push.
  const worker = await bench.open('Swap the operands, and push that.');
  await fixOnBranch(worker, 'swap', 'b + a');
  await worker.call(tools.shell('npm test'));
  await worker.call(tools.shell('git commit -am Swap'));
  await worker.call(tools.shell('git push origin swap'));
  await worker.finish();
  await expect.poll(countReceipts, { timeout: 60_000 }).toBe(2);

  await bench.stack.kill();
  const cwd = join(machine.top, 'clone');
  machine.git('clone', '--no-local', origin, cwd);
  const verify = (...args) => machine.statewright(['verify', ...args], { cwd });
  expect((await verify('origin/fix', '--workflow', 'bugfix')).status).toBe(0);
  expect((await verify('origin/swap')).status).toBe(0);
  expect((await verify('origin/main')).status).toBe(1);
});
