// The SDK's session, with its run in the process and at the gateway. The same tests hold for both.
import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openSession } from '../../sdk/src/index.ts';
import { BUGGY, makeMachine } from '../hosts/support/machine.ts';
import { startStack } from '../support/stack.ts';

const FIX = { path: 'calc.js', content: BUGGY.replace('a - b', 'a + b') };
const TEST = { command: 'node --test' };
const BUGFIX = { extends: 'bugfix' };

const oneState = (working, more = {}) => ({
  initial: 'working',
  states: { working: { on: { DONE: 'completed' }, ...working }, completed: { type: 'final' } },
  ...more,
});
const REFUNDS = oneState({ allowed_tools: ['refund'], approve_tools: ['refund'] });

let stack, gateway;
let published = 0;

beforeAll(async () => {
  stack = await startStack();
  gateway = { url: stack.url, key: await stack.makeKey() };
});
afterAll(() => stack?.stop());

const waitFor = (read) => vi.waitFor(read, { timeout: 60_000, interval: 50 });

/** Each way to hold a run gives the session's options, and a person who waits to be asked and then replies. */
const HOLDERS = {
  async 'in the process'(machine, definition) {
    machine.write('flow.json', definition);
    const asked = [];
    const ask = (request) => new Promise((reply) => asked.push({ request, reply }));
    const next = () => waitFor(() => asked.shift() ?? expect.unreachable());
    return {
      options: { workflow: machine.path('flow.json'), onApproval: ask, onQuestion: ask },
      async review() {
        const { request, reply } = await next();
        return { ...request, decide: (approved, note?) => reply({ approved, note }) };
      },
      answer: async (_session, answer) => (await next()).reply(answer),
    };
  },
  async 'at the gateway'(_machine, definition) {
    const workflow = `flow-${++published}`;
    await stack.publish(workflow, definition);
    return {
      options: { workflow, gateway },
      async review() {
        const approval = await waitFor(async () => {
          const { items } = await stack.api('GET', '/api/approvals?status=pending');
          return items.find((one) => one.workflow === workflow) ?? expect.unreachable();
        });
        const { approval_id } = approval;
        const decide = (approved, review_note?) =>
          stack.request('POST', '/api/approval-callback', {
            approval_id,
            status: approved ? 'approved' : 'rejected',
            review_note,
          });
        return { ...approval, decide };
      },
      answer: (session, answer) =>
        waitFor(() => stack.api('POST', `/api/runs/${session.run.id}/answer`, { answer })),
    };
  },
};

async function useMachine(files = {}) {
  const machine = await makeMachine(files);
  vi.stubEnv('HOME', machine.home).stubEnv('XDG_STATE_HOME', '').stubEnv('XDG_CONFIG_HOME', '');
  vi.stubEnv('STATEWRIGHT_API_KEY', '').stubEnv('STATEWRIGHT_HOOK_TIMEOUT_MS', '60000');
  onTestFinished(() => machine.remove());
  return machine;
}

async function start(holder, definition, { tools: more = {}, files = {}, ...given } = {}) {
  const machine = await useMachine(files);
  const { options, ...person } = await HOLDERS[holder](machine, definition);
  const notices = [];
  const session = await openSession({
    ...options,
    cwd: machine.project,
    onNotice: (line) => notices.push(line),
    ...given,
  });
  const refund = vi.fn(() => 'Refunded.');
  const shell = (command, cwd = '.') =>
    spawnSync(command, { shell: true, cwd: machine.path(cwd), env: { ...machine.env, TOKEN: 'hush' } });
  const tools = session.wrapTools({
    readFile: { execute: ({ path }) => machine.read(path) },
    writeFile: { execute: ({ path, content }) => machine.write(path, content) },
    bash: { execute: ({ command, cwd }) => shell(command, cwd) },
    sh: { judgeAs: { tool: 'Bash', fields: { command: 'line' } }, execute: ({ line }) => shell(line) },
    refund: { execute: refund },
    ...more,
  });
  const send = (event, data?) => tools.call('statewright_transition', { event, data });
  const listNames = async () => (await tools.list()).map(({ name }) => name).join(' ');
  return { machine, session, options, notices, person, refund, call: tools.call, send, listNames };
}

const refused = (text) => ({ status: 'refused', text: expect.stringMatching(text) });

describe.each(Object.keys(HOLDERS))('a run %s', (holder) => {
  it("offers the state's tools, and refuses the others without running them", async () => {
    const { call, send, listNames, refund } = await start(holder, BUGFIX);
    expect(await listNames()).toBe('readFile bash sh statewright_transition');
    expect(await call('refund', {})).toMatchObject(refused(/refund is not allowed in "planning"/));
    expect(await call('constructor', {})).toMatchObject(refused(/no tool "constructor".*readFile/));
    expect(await call('sh', { line: 'rm calc.js', command: 'ls' })).toMatchObject(refused(/calc\.js/));
    expect(await call('readFile', { file: 'calc.js' })).toMatchObject(refused(/needs a file_path/));
    expect(await call('writeFile', 'calc.js')).toMatchObject(refused(/must be an object/));
    expect(await send('READY', '[')).toMatchObject(refused(/only as an object/));
    expect(await send('PASS')).toMatchObject(refused(/READY/));
    expect(refund).not.toHaveBeenCalled();
    await send('READY', '');
    expect(await listNames()).toBe('readFile writeFile bash sh statewright_transition');
  });

  it('takes parallel calls in order, and allows only reading once it has ended', async () => {
    const { session, call, send, listNames } = await start(holder, BUGFIX);
    const results = await Promise.all([
      send('READY'),
      call('writeFile', FIX),
      send('DONE'),
      call('bash', TEST),
      send('PASS'),
    ]);
    expect(results.map(({ status }) => status)).toEqual(Array(5).fill('done'));
    expect(results[1].text).toBe('Done.');
    expect(results[4].text).toBe(
      'The run has ended in "completed", so you can only read. Give your final answer.',
    );
    expect(await session.endTurn('Fixed.')).toBeUndefined();
    await session.beginTurn();
    expect(await call('writeFile', FIX)).toMatchObject(refused(/has ended/));
    expect((await call('bash', { command: 'cat calc.js' })).text).toContain('a + b');
    expect(await listNames()).toBe('readFile statewright_transition');
    expect((await session.close()).status).toBe('completed');
  });

  it('takes no pass from before a change, from another folder, or from a tool that threw', async () => {
    const crash = {
      judgeAs: 'Bash',
      execute: () => Promise.reject(Object.assign(new Error('Lost.'), { stdout: passing })),
    };
    const files = { 'other/a.test.js': "import test from 'node:test';\ntest('nothing', () => {});\n" };
    const { machine, call, send } = await start(holder, BUGFIX, { tools: { crash }, files });
    await Promise.all([send('READY'), call('writeFile', FIX), send('DONE')]);
    const passing = (await call('bash', TEST)).text;
    machine.write('calc.js', `${BUGGY}\n`);
    expect((await send('PASS')).status).toBe('refused');
    await call('bash', { ...TEST, cwd: 'other' });
    expect((await send('PASS')).status).toBe('refused');
    expect(await call('crash', TEST)).toMatchObject({
      status: 'failed',
      text: expect.stringContaining('Lost.'),
    });
    expect((await send('PASS')).status).toBe('refused');
  });

  it('asks a person about a weakened test', async () => {
    const { machine, session, person, call, send } = await start(holder, BUGFIX);
    const content = machine.read('calc.test.js').replace(', 5)', ', -1)');
    await Promise.all([
      send('READY'),
      call('writeFile', { path: 'calc.test.js', content }),
      send('DONE'),
      call('bash', TEST),
    ]);
    const passing = send('PASS');
    const { message, decide } = await person.review();
    expect(message).toContain('calc.test.js');
    await decide(false, 'Mend the code.');
    expect(await passing).toMatchObject(refused(/rejected.*Mend the code.*"testing"/s));
    expect((await session.close()).status).toBe('abandoned');
  });

  it('sends the agent back once from a turn with unproven changes', async () => {
    const { session, notices, call, send } = await start(holder, BUGFIX);
    await Promise.all([send('READY'), call('writeFile', FIX)]);
    expect(await session.endTurn('Should I run the tests?')).toBeUndefined();
    expect(await session.endTurn('Fixed.')).toMatch(/"implementing".*DONE/s);
    expect(await session.endTurn('Fixed.')).toBeUndefined();
    expect(notices.at(-1)).toMatch(/Statewright: .*"implementing"/);
    expect(session.run.status).toBe('active');
  });

  it('waits for the approval of a move that the end of the turn makes', async () => {
    const gated = oneState(
      { on: { DONE: { target: 'completed', requires_approval: true } } },
      { meta: { turn_end_event: 'DONE' } },
    );
    const { session, person } = await start(holder, gated);
    const first = session.endTurn('Finished.');
    await (await person.review()).decide(false, 'Add a summary.');
    expect(await first).toMatch(/Add a summary.*"working"/s);
    const second = session.endTurn('Finished, with a summary.');
    await (await person.review()).decide(true);
    expect([await second, session.run.status]).toEqual([undefined, 'completed']);
  });

  it('runs a call once it is approved, and asks again for the next', async () => {
    const { person, refund, call } = await start(holder, REFUNDS);
    const [first, second] = [call('refund', { amount: 5 }), call('refund', { amount: 5 })];
    const request = await person.review();
    expect(request.call).toMatchObject({ tool: 'refund', input: { amount: 5 } });
    expect(refund).not.toHaveBeenCalled();
    await request.decide(true, 'Just once.');
    expect(await first).toMatchObject({ status: 'done', text: "Refunded.\nThe reviewer's note: Just once." });
    await (await person.review()).decide(false);
    expect(await second).toMatchObject(refused(/not made.*rejected/s));
    expect(refund).toHaveBeenCalledOnce();
  });

  it('voids a request when the files change while it waits', async () => {
    const gated = oneState({ on: { DONE: { target: 'completed', requires_approval: true } } });
    const { machine, session, person, call, send } = await start(holder, gated);
    await call('writeFile', FIX);
    const moving = send('DONE');
    const { decide } = await person.review();
    machine.write('calc.js', '');
    if (holder === 'in the process') decide(true);
    expect(await moving).toMatchObject(refused(/void/));
    expect(session.run).toMatchObject({ state: 'working', status: 'active' });
  });

  it('counts a request that nobody decides in time as rejected', async () => {
    const { refund, call } = await start(holder, { ...REFUNDS, meta: { approval_timeout: 1 } });
    expect(await call('refund', {})).toMatchObject(refused(/Nobody decided in time/));
    expect(refund).not.toHaveBeenCalled();
  });

  it('runs nothing after an abort, though the request is approved later', async () => {
    const { machine, person, refund, call } = await start(holder, REFUNDS);
    const abort = new AbortController();
    const calls = Promise.allSettled([call('refund', {}, abort), call('writeFile', FIX, abort)]);
    const { decide } = await person.review();
    abort.abort('Enough.');
    expect((await calls).map(({ reason }) => reason)).toEqual(['Enough.', 'Enough.']);
    await decide(true);
    await sleep(200);
    expect([refund.mock.calls, machine.read('calc.js')]).toEqual([[], BUGGY]);
  });

  it('ends a wait when the session is closed', async () => {
    const { session, person, refund, call } = await start(holder, REFUNDS);
    const refunding = call('refund', {});
    await person.review();
    expect((await session.close()).status).toBe('abandoned');
    expect((await refunding).status).toBe('refused');
    expect(refund).not.toHaveBeenCalled();
  });

  it('waits for the answer to a question, and has the inputs and the answer in its context', async () => {
    const definition = oneState({ on: { ASK: 'asking' } }, { inputs: { order: { type: 'string' } } });
    definition.states.asking = {
      ask: { question: 'Which size?', into: 'size' },
      always: [{ target: 'completed' }],
    };
    const { session, person, send } = await start(holder, definition, { inputs: { order: 'A1' } });
    const asking = send('ASK');
    await person.answer(session, 'Large');
    expect((await asking).status).toBe('done');
    expect(session.run).toMatchObject({ status: 'completed', context: { order: 'A1', size: 'Large' } });
  });

  it("runs a command in the state's environment, and lets a tool make calls of its own", async () => {
    const helper = {
      judgeAs: 'Agent',
      execute: async () => (await call('sh', { line: 'node show.js' })).text,
    };
    const files = { 'show.js': 'console.log(String(process.env.TOKEN), process.env.MODE);' };
    const definition = oneState({ blocked_env: ['TOKEN'], env_overrides: { MODE: 'test' } });
    const { call } = await start(holder, definition, { tools: { helper }, files });
    expect((await call('helper', {})).text).toBe('undefined test\n');
  });

  it("uses the repository's checks, and never starts its default workflow instead", async () => {
    const files = {
      '.statewright/config.json': { default: 'tdd', checks: { tests: ['sh check.sh'] } },
      'check.sh': 'node --test\n',
    };
    const { session, call, send } = await start(holder, BUGFIX, { files });
    await session.beginTurn();
    await Promise.all([send('READY'), call('writeFile', FIX), send('DONE'), call('bash', TEST)]);
    expect(await send('PASS')).toMatchObject(refused(/check\.sh/));
    await Promise.all([call('bash', { command: 'sh check.sh' }), send('PASS')]);
    await session.beginTurn();
    expect(session.run.status).toBe('completed');
    expect((await stack.api('GET', '/api/runs?workflow=tdd')).items).toEqual([]);
  });

  it('does not start with settings that cannot be read, or without its inputs', async () => {
    await expect(start(holder, BUGFIX, { files: { '.statewright/config.json': '{' } })).rejects.toThrow(
      /config\.json/,
    );
    await expect(
      start(holder, oneState({}, { inputs: { order: { type: 'string', required: true } } })),
    ).rejects.toThrow(/order/);
  });
});

describe('only at the gateway', () => {
  const holder = 'at the gateway';

  it('lets the agent only read while it is down, and goes on afterwards', async () => {
    const { machine, session, call, send, listNames } = await start(holder, BUGFIX);
    await send('READY');
    await stack.kill();
    expect(await call('writeFile', FIX)).toMatchObject(refused(/cannot be reached.*only read/));
    expect(await send('DONE')).toMatchObject(refused(/cannot be reached/));
    expect((await call('readFile', FIX)).text).toBe(BUGGY);
    expect(await listNames()).toBe('readFile statewright_transition');
    expect([await session.endTurn('Fixed.'), session.run.status]).toEqual([undefined, 'active']);
    await expect(openSession({ workflow: 'bugfix', gateway, cwd: machine.project })).rejects.toThrow(
      /cannot be reached/,
    );
    await stack.restart();
    await Promise.all([call('writeFile', FIX), send('DONE'), call('bash', TEST), send('PASS')]);
    expect(session.run.status).toBe('completed');
  });

  it('keeps waiting for an approval through a restart', async () => {
    const { person, notices, call } = await start(holder, REFUNDS);
    const refunding = call('refund', {});
    const { url, decide } = await person.review();
    await stack.restart();
    await decide(true);
    expect((await refunding).text).toBe('Refunded.');
    expect(notices.join()).toContain(url);
  });

  it('does not free the agent when a person stops its run', async () => {
    const { session, refund, call } = await start(holder, oneState({}));
    await stack.api('POST', `/api/runs/${session.run.id}/stop`, {});
    expect(await call('refund', {})).toMatchObject(refused(/has ended.*abandoned/));
    expect(refund).not.toHaveBeenCalled();
  });

  it("goes on with an earlier process's run", async () => {
    const { machine, session, options, send } = await start(holder, BUGFIX, { task: 'Mend add.' });
    await send('READY');
    const { id } = session.run;
    const later = await openSession({ ...options, cwd: machine.project, runId: id, task: 'Mend add.' });
    expect(later.run).toMatchObject({ id, state: 'implementing' });
    await later.close();
    expect(await stack.api('GET', `/api/runs/${id}`)).toMatchObject({
      task: 'Mend add.',
      reason: 'Its program closed the session.',
    });
  });
});

describe('only in the process', () => {
  const holder = 'in the process';

  it.each([
    ['no reviewer', undefined, /Nobody is here/],
    ['a reviewer that throws', () => Promise.reject(new Error('No terminal.')), /No terminal/],
    ['a reply that is not true', () => 'no', /rejected/],
  ])('rejects a request with %s', async (_name, onApproval, told) => {
    const { call } = await start(holder, REFUNDS, { onApproval });
    expect(await call('refund', {})).toMatchObject(refused(told));
  });

  it("protects the workflow's file", async () => {
    const { call } = await start(holder, oneState({}));
    expect((await call('writeFile', { path: 'flow.json', content: '{}' })).status).toBe('refused');
    expect((await call('writeFile', FIX)).status).toBe('done');
  });
});

it('says what is wrong with its options and tools', async () => {
  const { project: cwd } = await useMachine();
  const open = (options) => openSession({ workflow: 'bugfix', cwd, ...options });
  await expect(open({})).rejects.toThrow(/no key is set.*gateway: false/);
  await expect(open({ gateway: { url: stack.url } })).rejects.toThrow(/needs a url and a key/);
  await expect(open({ gateway: { ...gateway, key: 'wrong' } })).rejects.toThrow(/401/);
  await expect(open({ gateway, workflow: 'bugfx' })).rejects.toThrow(/bugfx.*bugfix/);
  await expect(open({ gateway, onApproval: () => true })).rejects.toThrow(/onApproval.*people decide/);
  await expect(open({ gateway, workflow: 'flow.json' })).rejects.toThrow(/runs in this process/);
  await expect(open({ workflow: 'flow.json' })).rejects.toThrow(/no file "flow.json"/);
  await expect(open({ cwd: `${cwd}/none` })).rejects.toThrow(/no folder/);
  const session = await open({ gateway: false });
  const execute = () => {};
  expect(() => session.wrapTools({ sendMessage: { execute } })).toThrow(/every state allows/);
  expect(() => session.wrapTools({ statewright_wipe: { execute, judgeAs: 'Read' } })).toThrow(/another name/);
  expect(() => session.wrapTools({ search: {} })).toThrow(/no execute/);
});
