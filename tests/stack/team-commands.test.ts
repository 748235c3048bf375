import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { GATE_WORKFLOW, decideApproval, waitAtGate } from '../support/gate.ts';
import { addMember } from '../support/people.ts';
import { createScratchFolder, startStack, runCli } from '../support/stack.ts';

let stack, cwd;
beforeAll(async () => {
  [stack, cwd] = await Promise.all([startStack(), createScratchFolder()]);
});
afterAll(() => Promise.all([stack.stop(), rm(cwd, { recursive: true })]));

const run = (args, env = {}, input = '') =>
  runCli(args, { cwd, input, env: { STATEWRIGHT_GATEWAY_URL: stack.url, ...env } });
const asAdmin = (...args) => run(args, { STATEWRIGHT_ADMIN_TOKEN: stack.adminToken });
const withKey = (key, ...args) => run(args, { STATEWRIGHT_API_KEY: key });
const json = async (...args) => JSON.parse((await asAdmin(...args, '--json')).stdout);
const save = (file, content) => writeFile(join(cwd, file), JSON.stringify(content));
const failure = (pattern) => ({ status: 1, stderr: expect.stringMatching(pattern) });
const statusOf = async (id) => (await stack.api('GET', `/api/approvals/${id}`)).status;

describe('workflows', () => {
  it('lets an agent key push a draft, and only a person publish it', async () => {
    const key = await stack.makeKey();
    await save('a.json', GATE_WORKFLOW);
    expect((await withKey(key, 'workflows', 'push', '[a] b/计划=a.json')).stdout).toContain(
      'version 1 is a draft',
    );
    expect(await withKey(key, 'workflows', 'publish', '[a] b/计划')).toMatchObject(
      failure(/person's credential/),
    );
    expect(await asAdmin('workflows', 'publish', '[a] b/计划', '--hash', 'other')).toMatchObject({
      status: 1,
    });
    expect((await json('workflows', 'publish', '[a] b/计划')).published.version).toBe(1);
    expect((await withKey(key, 'workflows')).stdout).toMatch(/^\[a\] b\/计划 +1 /m);
  });

  it('pulls a file that pushes back to the same workflow, and overwrites none unasked', async () => {
    await stack.publish('renamed', { ...GATE_WORKFLOW, _note: 'kept' });
    await asAdmin('workflows', 'pull', 'renamed', 'pulled.json');
    expect(await readFile(join(cwd, 'pulled.json'), 'utf8')).toContain('"_note": "kept"');
    expect(await json('workflows', 'push', 'pulled.json')).toMatchObject([{ name: 'renamed' }]);
    expect(await asAdmin('workflows', 'pull', 'renamed', 'pulled.json')).toMatchObject(failure(/--force/));
  });

  it("publishes a repository's settings file, children first", async () => {
    const on = { GO: { invoke: 'child', on_complete: 'done' } };
    const parent = { initial: 'a', states: { a: { on }, done: { type: 'final' } } };
    await save('config.json', {
      default: 'parent',
      workflows: { parent, child: { ...GATE_WORKFLOW, id: 'child' } },
    });
    expect(await json('workflows', 'push', 'config.json', '--publish')).toMatchObject([
      { name: 'child', published: true },
      { name: 'parent', published: true },
    ]);
  });

  it('pushes an extension of a workflow that only the gateway has, and a base before its extension', async () => {
    await stack.publish('on-the-gateway', GATE_WORKFLOW);
    await save('top.json', { id: 'top', extends: 'middle' });
    await save('middle.json', { id: 'middle', extends: 'on-the-gateway' });
    expect(await json('workflows', 'push', 'top.json', 'middle.json', '--publish')).toMatchObject([
      { name: 'middle', published: true },
      { name: 'top', published: true },
    ]);
    expect(await json('workflows', 'pull', 'top')).toMatchObject({
      definition: { extends: 'middle' },
      base: { initial: GATE_WORKFLOW.initial },
    });
    await save('lost.json', { extends: 'nowhere' });
    expect(await asAdmin('workflows', 'push', 'lost.json')).toMatchObject(failure(/missing_base/));
  });

  it('pushes nothing when one file has an error', async () => {
    await save('good.json', { ...GATE_WORKFLOW, id: 'good' });
    await save('bad.json', { ...GATE_WORKFLOW, id: 'bad', initial: 'nowhere' });
    expect(await asAdmin('workflows', 'push', 'good.json', 'bad.json')).toMatchObject(
      failure(/bad.json:1: error/),
    );
    expect((await stack.request('GET', '/api/workflows/good')).status).toBe(404);
  });
});

describe('approvals', () => {
  it('refuses an agent key and takes an approver key', async () => {
    const { key, approval_id, run_id } = await waitAtGate(stack);
    expect(await withKey(key, 'approve', approval_id)).toMatchObject(failure(/approver key/));
    expect(await statusOf(approval_id)).toBe('pending');

    const approver = await stack.makeKey('approver');
    expect((await withKey(approver, 'approvals')).stdout).toContain(approval_id);
    expect((await withKey(approver, 'approve', approval_id, '--context', '{"amount": 5}')).status).toBe(0);
    expect(await json('runs', 'show', run_id)).toMatchObject({ status: 'completed', context: { amount: 5 } });
    expect((await withKey(approver, 'reject', approval_id)).status).toBe(1);
  });

  it('signs a person in for one command', async () => {
    const { email, password } = await addMember(stack);
    const { approval_id } = await waitAtGate(stack);
    const reject = (typed) =>
      run(['reject', approval_id, '--note', 'Not yet', '--email', email, '--json'], {}, typed);
    expect((await reject('wrong\n')).status).toBe(1);
    expect(await reject('')).toMatchObject(failure(/No answer/));
    expect(JSON.parse((await reject(password)).stdout)).toMatchObject({
      status: 'rejected',
      review_note: 'Not yet',
    });
  });

  it("shows an agent's text without letting it steer the terminal", async () => {
    const rationale = 'ok\u001b[2J\u009b1m\u202e\nChecks';
    const { approval_id } = await waitAtGate(stack, { rationale, [rationale]: 1 });
    const { stdout } = await asAdmin('approvals', 'show', approval_id);
    const asJson = await asAdmin('approvals', 'show', approval_id, '--json');
    expect(stdout).toContain('The agent says (not checked)');
    expect(stdout + asJson.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e|^Checks/mu);
    expect(JSON.parse(asJson.stdout).claimed.rationale).toBe(rationale);
    expect((await asAdmin('workflows', 'pull', 'a\u202eb')).stderr).toContain('a\\u202eb');
  });
});

describe('runs', () => {
  it('follows a log from its start until the run ends', async () => {
    const { run_id, approval_id } = await waitAtGate(stack);
    const following = asAdmin('runs', 'tail', run_id, '--json');
    expect((await asAdmin('runs', 'tail', run_id, '--no-follow')).stdout).toContain(
      'waits for approval: Ship it?',
    );
    await decideApproval(stack, approval_id);
    const lines = (await following).stdout.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).seq)).toEqual([1, 2, 3]);
  });

  it('lists, reports and stops a run', async () => {
    const { run_id } = await waitAtGate(stack);
    expect((await json('runs', 'list', '--status', 'waiting', '--limit', '1'))[0].id).toBe(run_id);
    expect((await asAdmin('runs', 'report', run_id)).stdout).toMatch(/working.*and has not reached /s);
    await asAdmin('runs', 'stop', run_id, '--reason', 'Wrong branch');
    expect((await asAdmin('runs', 'show', run_id)).stdout).toMatch(/abandoned[^]*Wrong branch/);
  });

  it('allows the call that the log shows as refused, once', async () => {
    await stack.publish('gate', GATE_WORKFLOW);
    const key = await stack.makeKey();
    const project = '/project';
    const { run_id } = await stack.api('POST', '/api/runner/runs', { workflow: 'gate', project }, key);
    const install = async (id) => {
      const call = { tool: 'Bash', input: { command: 'npm install' } };
      const input = { type: 'call', id, call, facts: { root: project, cwd: project, temp: [] } };
      return (await stack.api('POST', `/api/runner/runs/${run_id}/inputs`, input, key)).outcome.verdict;
    };
    expect(await install('first')).toBe('deny');
    const log = (await asAdmin('runs', 'tail', run_id, '--no-follow')).stdout;
    const [, entry] = /(\d+) .* Bash npm install\n +refused/.exec(log);

    expect(await withKey(key, 'runs', 'allow', run_id, entry)).toMatchObject(failure(/person's credential/));
    expect(await asAdmin('runs', 'allow', run_id, '1')).toMatchObject(failure(/refused/));
    expect((await asAdmin('runs', 'allow', run_id, 'last')).status).toBe(2);
    expect((await asAdmin('runs', 'allow', run_id, entry)).stdout).toContain('allowed once');
    expect([await install('second'), await install('third')]).toEqual(['allow', 'deny']);
  });

  it('answers a question', async () => {
    const asking = { ask: { question: 'Which?', into: 'choice' }, always: [{ target: 'done' }] };
    await stack.publish('ask', { initial: 'asking', states: { asking, done: { type: 'final' } } });
    const { run_id } = await stack.tool(await stack.makeKey(), 'load_workflow', { name: 'ask' });
    expect(await json('runs', 'answer', run_id, 'blue')).toMatchObject({ context: { choice: 'blue' } });
  });

  it('names an unknown run and an unreachable gateway', async () => {
    expect(await asAdmin('runs', 'tail', 'nope')).toMatchObject(failure(/no run with this id/));
    const gone = await startStack();
    await gone.stop();
    expect(await asAdmin('runs', '--url', gone.url)).toMatchObject(failure(/cannot be reached/));
  });
});

it('makes a key that a script can capture, lists it without its secret and revokes it', async () => {
  const key = (await asAdmin('keys', 'create', 'laptop')).stdout.trim();
  expect((await stack.api('GET', '/api/me', undefined, key)).role).toBe('agent');
  const listed = await json('keys');
  expect(JSON.stringify(listed)).not.toContain(key);
  await asAdmin('keys', 'revoke', listed.find(({ name }) => name === 'laptop').id);
  expect((await stack.request('GET', '/api/me', undefined, key)).status).toBe(401);
});
