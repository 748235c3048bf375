import { spawnSync } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';

const WORKFLOW = {
  initial: 'work',
  states: {
    work: { allowed_tools: ['Read', 'Write', 'Bash'], blocked_paths: ['vendor/**'], on: { DONE: 'done' } },
    done: { type: 'final' },
  },
};
const FILES = {
  'vendor/lib.js': 'original',
  'generate.cjs': `require('node:fs').writeFileSync('vendor/lib.js', 'generated');`,
};

// The scratch home is in the temporary folder, which Codex's sandbox would leave writable.
const SANDBOXED_CODEX = {
  ...DRIVERS.codex,
  command: (prompt) => [
    ...['codex', 'exec', '-s', 'workspace-write', prompt],
    ...['exclude_slash_tmp', 'exclude_tmpdir_env_var'].flatMap((key) => [
      '-c',
      `sandbox_workspace_write.${key}=true`,
    ]),
  ],
};
const hasUserNamespaces = spawnSync('unshare', ['--user', '--net', 'true']).status === 0;

async function expectUndoToWork(driver, prepare = async (_agent, _tools) => {}) {
  const bench = await makeBench(driver, FILES);
  onTestFinished(() => bench.stop());
  const { machine, tools } = bench;
  await bench.stack.publish('fenced', WORKFLOW);
  const agent = await bench.open();
  await prepare(agent, tools);
  await agent.call(tools.workflow('load_workflow', { name: 'fenced' }));
  await agent.call(tools.shell('node generate.cjs'));
  expect(machine.read('vendor/lib.js')).toBe('generated');
  expect(await agent.call(tools.shell('statewright undo'))).toContain('Restored vendor/lib.js');
  expect(machine.read('vendor/lib.js')).toBe('original');
  await agent.call(tools.workflow('transition', { event: 'DONE' }));
  expect((await bench.run()).status).toBe('completed');
  await agent.finish();
}

it('lets Claude Code undo a change that broke a rule', () => expectUndoToWork(DRIVERS.claudeCode));

it.runIf(hasUserNamespaces)('lets Codex do so with no network and a read-only home', () =>
  expectUndoToWork(SANDBOXED_CODEX, async (agent, tools) => {
    expect(await agent.call(tools.shell('touch ~/.local/state/statewright/probe'))).toContain(
      'Read-only file system',
    );
  }),
);
