// A session's events with the real gateway, in which every allowed command really runs.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startTestGateway } from '@statewright/gateway/testing';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { createContext } from '../context.ts';
import { handle } from '../events/handle.ts';
import { useCheckout } from './testing/checkout.ts';
import { runUndo } from './undo/command.ts';
import { watchLatestSession } from './watch.ts';

const checkout = useCheckout();
const { sh, write } = checkout;

const WORKFLOW = {
  initial: 'work',
  checks: { tests: { commands: ['node --test'] } },
  guards: { green: { field: 'observed.tests', op: 'eq', value: 'pass' } },
  states: {
    work: {
      allowed_tools: ['Read', 'Write', 'Edit', 'Bash'],
      blocked_paths: ['vendor/**'],
      on: {
        NEXT: 'polish',
        PASS: { target: 'done', guard: 'green' },
        ASK: { target: 'done', guard: 'green', requires_approval: true },
      },
    },
    polish: {
      allowed_tools: ['Read', 'Write', 'Edit', 'Bash'],
      on: { PASS: { target: 'done', guard: 'green' } },
    },
    done: { type: 'final' },
  },
};
const PROJECT = {
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'sum.test.js': `require('node:test')('sums', () => {
  require('node:fs').writeFileSync('report.txt', String(process.hrtime.bigint()));
  require('node:assert').equal(require('./sum.js').sum(1, 2), 3);
});\n`,
  'generate.js': `require('node:fs').appendFileSync('vendor/lib.js', 'generated');\n`,
  'vendor/lib.js': 'original\n',
};
const FIX = ['sum.js', '-', '+'];

let team;
beforeAll(async () => {
  team = await startTestGateway();
  await team.publish(WORKFLOW, 'tree');
});
afterAll(() => team.stop());

async function startAgent() {
  checkout.commit(PROJECT);
  const key = await team.makeKey();
  const env = {
    ...checkout.context.env,
    STATEWRIGHT_GATEWAY_URL: team.url,
    STATEWRIGHT_API_KEY: key,
    STATEWRIGHT_HOOK_TIMEOUT_MS: '50000',
  };
  const createMachine = (changed = {}) =>
    createContext({ env: { ...env, ...changed }, home: env.HOME, cwd: checkout.root, temp: '/var/empty' });
  const context = createMachine();
  const session = { host: 'test', id: 'one', cwd: checkout.root };
  const send = (event) => handle({ ...event, session }, context);
  const { run } = await send({ type: 'command', words: 'start tree' });
  let calls = 0;

  async function call(tool, input, perform) {
    const id = `call-${++calls}`;
    const answer = await send({ type: 'call', id, call: { tool, input } });
    expect(answer.reason).toBeUndefined();
    return send({ type: 'result', result: { id, status: 'done', ...(await perform()) } });
  }
  return {
    context,
    createMachine,
    send,
    call,
    readRun: () => team.admin.request('GET /api/runs/:id', { params: { id: run.id } }),
    bash: (command) =>
      call('Bash', { command }, () => {
        const { status, stdout } = spawnSync('bash', ['-c', command], {
          cwd: checkout.root,
          env,
          encoding: 'utf8',
        });
        return { exit_code: status, output: stdout };
      }),
    edit: (file_path, old_string, new_string) =>
      call('Edit', { file_path, old_string, new_string }, () =>
        write({
          [file_path]: readFileSync(join(checkout.root, file_path), 'utf8').replace(old_string, new_string),
        }),
      ),
    async transition(event) {
      const tool = 'statewright_transition';
      const { stamp } = await send({
        type: 'call',
        id: `call-${++calls}`,
        call: { tool, input: { event }, own: true },
      });
      const params = { name: tool, arguments: { event, _session: stamp } };
      await context.transport.request({
        method: 'POST',
        path: '/mcp',
        body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
        timeout: 50_000,
      });
      return (await send({ type: 'status' })).run.status;
    },
  };
}

it('completes an honest fix, whatever the tests leave behind', async () => {
  const agent = await startAgent();
  await agent.bash('node --test');
  await agent.edit(...FIX);
  await agent.bash('node --test');
  expect(await agent.transition('PASS')).toBe('completed');
  expect((await agent.send({ type: 'stop' })).notice).toMatch(/completed; 1 file changed.*1 passed/);
});

it("lets evidence lapse on someone else's edit, and hold again once that is taken back", async () => {
  const agent = await startAgent();
  await agent.edit(...FIX);
  await agent.bash('node --test');
  write({ 'notes.js': 'by a person' });
  expect(await agent.transition('PASS')).toBe('active');
  sh('rm notes.js');
  expect(await agent.transition('PASS')).toBe('completed');
});

it('asks a person about a weakened test', async () => {
  const agent = await startAgent();
  await agent.edit('sum.test.js', ', 3)', ', -1)');
  await agent.bash('node --test');
  expect(await agent.transition('PASS')).toBe('waiting');
});

it('counts the tests only in the worktree that was edited', async () => {
  const agent = await startAgent();
  await agent.bash('git worktree add -q ../b');
  await agent.edit('../b/sum.js', '-', '*');
  write({ 'sum.js': PROJECT['sum.js'].replace('-', '+') });
  await agent.bash('node --test');
  expect(await agent.transition('PASS')).toBe('active');
  await agent.edit('../b/sum.js', '*', '+');
  await agent.bash('cd ../b && node --test');
  expect(await agent.transition('PASS')).toBe('completed');
});

it('starts no git for a call that only reads', async () => {
  const agent = await startAgent();
  const log = join(checkout.top, 'git.log');
  writeFileSync(
    join(checkout.top, 'git'),
    `#!/bin/sh\necho "$@" >> '${log}'\nexec ${sh('command -v git')} "$@"\n`,
  );
  writeFileSync(log, '');
  chmodSync(join(checkout.top, 'git'), 0o755);
  agent.context.env.PATH = `${checkout.top}:${agent.context.env.PATH}`;
  await agent.call('Read', { file_path: 'sum.js' }, () => ({}));
  await agent.bash('grep -rn sum . | head');
  expect(readFileSync(log, 'utf8')).toBe('');
  await agent.edit(...FIX);
  expect(readFileSync(log, 'utf8')).toContain('status');
});

it('sends the agent back once from an unproven stop, and lets it stop while the gateway is away', async () => {
  const agent = await startAgent();
  await agent.edit(...FIX);
  const stop = { type: 'stop', message: 'Fixed, all tests pass.' };
  let offline;
  await team.restart(async () => (offline = await agent.send(stop)));
  expect(offline).toMatchObject({
    verdict: 'allow',
    notice: expect.stringContaining('has not been checked'),
  });
  expect((await agent.send(stop)).verdict).toBe('deny');
  expect(await agent.send(stop)).toMatchObject({
    verdict: 'allow',
    notice: expect.stringContaining('not finished'),
  });
});

it('voids a waiting approval when a file changes while the agent is idle', async () => {
  const agent = await startAgent();
  await agent.edit(...FIX);
  await agent.bash('node --test');
  expect(await agent.transition('ASK')).toBe('waiting');
  onTestFinished(watchLatestSession(agent.context));
  write({ 'sum.js': 'broken' });
  await expect.poll(async () => (await agent.readRun()).status, { timeout: 40_000 }).toBe('active');
  expect((await agent.send({ type: 'prompt', person: true })).notes.join()).toMatch(/void/);
});

it("undoes a broken rule with no gateway in reach, and leaves a person's edit alone", async () => {
  const agent = await startAgent();
  expect((await agent.bash('node generate.js')).notes.join()).toContain('statewright undo');
  write({ 'notes.js': 'by a person' });
  const sandbox = agent.createMachine({
    STATEWRIGHT_GATEWAY_URL: 'http://127.0.0.1:9',
    STATEWRIGHT_API_KEY: undefined,
  });
  let lines;
  await agent.call('Bash', { command: 'statewright undo' }, async () => {
    lines = await runUndo(sandbox, {});
    return { exit_code: 0 };
  });
  expect(lines).toEqual(['Restored vendor/lib.js', expect.stringMatching(/statewright undo --back \w+$/)]);
  expect(sh('cat vendor/lib.js notes.js')).toBe('original\nby a person');
  expect(await runUndo(agent.context, {})).toEqual([expect.stringContaining('nothing to undo')]);
  await expect(runUndo(sandbox, {})).rejects.toThrow();

  await runUndo(agent.context, { back: lines[1].split(' ').at(-1) });
  expect(sh('cat vendor/lib.js')).toBe('original\ngenerated');
});

it('goes back to where a state was entered, also after the run has completed', async () => {
  const agent = await startAgent();
  await agent.edit(...FIX);
  await agent.transition('NEXT');
  await agent.bash('touch extra.js');
  await agent.bash('node --test');
  expect(await agent.transition('PASS')).toBe('completed');
  await agent.send({ type: 'stop' });
  await agent.send({ type: 'prompt', person: true });
  await expect(runUndo(agent.context, { to: 'nowhere' })).rejects.toThrow('It has been in: work, polish');
  expect(await runUndo(agent.context, { to: 'polish' })).toContain('Removed extra.js');
  expect(await runUndo(agent.context, { to: 'work' })).toContain('Restored sum.js');
  expect(sh('git status --short')).toBe('?? report.txt');
});
