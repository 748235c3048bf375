import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTestGateway } from '@statewright/gateway/testing';
import { obtainPocketBase } from '@statewright/pocketbase';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { forwardMcpRequest } from '../bridge.ts';
import { CONFIG_FILE } from '../config.ts';
import { credentialsFile } from '../credentials.ts';
import { stateFolder } from '../folders.ts';
import { GatewayError } from '../http.ts';
import { useScratch } from '../testing/scratch.ts';
import { createContext } from '../context.ts';
import { listGovernedSessions, releaseSessions } from '../sessions/release.ts';
import { parseSlashCommand } from '../slash-command.ts';
import { handle } from './handle.ts';

const scratch = useScratch();
let team,
  calls = 0;
beforeAll(async () => {
  // Found now, since it is cached under the HOME that each test replaces.
  process.env.POCKETBASE_BIN = await obtainPocketBase();
  team = await startTestGateway();
});
afterAll(() => team.stop());
beforeEach(async () => {
  vi.stubEnv('STATEWRIGHT_GATEWAY_URL', team.url);
  vi.stubEnv('STATEWRIGHT_API_KEY', await team.makeKey());
});

const options = (id = 'one', process = '1') => ({
  host: 'test',
  id,
  process: process ?? undefined,
  cwd: scratch.root,
});
function session(...which) {
  const send = (event) => handle({ ...event, session: options(...which) }, createContext());
  return {
    start: (source) => send({ type: 'start', source }),
    prompt: () => send({ type: 'prompt', person: true }),
    command: (words) => send({ type: 'command', words }),
    call: (id, call) => send({ type: 'call', id, call }),
    result: (result) => send({ type: 'result', result }),
  };
}
const releaseAll = () => releaseSessions(createContext(), listGovernedSessions(createContext()));
const call = (tool, input, ...which) => session(...which).call(`call-${++calls}`, { tool, input });
const write = (...which) => call('Write', { file_path: 'a.txt', content: 'a' }, ...which);
const slash = (words, ...which) => session(...which).command(words);
const offline = (work) => team.restart(work);
const statusOf = async ({ id }) => (await team.admin.request('GET /api/runs/:id', { params: { id } })).status;

/** A server that takes connections and never answers. Gives how many it has had. */
async function hang() {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  vi.stubEnv('STATEWRIGHT_GATEWAY_URL', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('STATEWRIGHT_HOOK_TIMEOUT_MS', '500');
  return () => sockets.length;
}

it('takes its environment, folder and home from the context, and not from the process', async () => {
  const home = scratch.path('../another home');
  const context = createContext({ env: { ...process.env }, home, cwd: scratch.root });
  vi.stubEnv('STATEWRIGHT_GATEWAY_URL', 'not an address');
  const send = (event) => handle({ ...event, session: { host: 'test', id: 'own', cwd: '.' } }, context);
  await send({ type: 'command', words: 'start bugfix' });
  const call = { tool: 'Read', input: { file_path: '~/.config/statewright/credentials.json' } };
  expect(await send({ type: 'call', id: 'key', call })).toMatchObject({
    verdict: 'deny',
    run: { state: 'planning' },
  });
  expect(context.sessions.list()).toMatchObject([{ root: scratch.root, governed: true }]);
  expect(createContext().sessions.list()).toEqual([]);
});

describe('with the gateway away', () => {
  it('lets a governed session read, but not our key, and refuses the rest with the way out', async () => {
    await slash('start bugfix');
    await offline(async () => {
      expect((await call('Read', { file_path: 'a.txt' })).verdict).toBe('allow');
      expect((await call('Read', { file_path: credentialsFile() })).verdict).toBe('deny');
      expect((await call('Bash', { command: 'ls && git log | head -3' })).verdict).toBe('allow');
      for (const command of ['ls > list', 'npm test', 'echo $TOKEN', 'env', `cat ${credentialsFile()}`])
        expect((await call('Bash', { command })).verdict, command).toBe('deny');
      expect((await write()).reason).toMatch(/cannot be reached.*statewright release/);
      expect(await write('another')).toMatchObject({ verdict: 'allow', notes: [] });
    });
  });

  it('is governed from just before a load, and free again if the load failed', async () => {
    await session().call('load', { tool: 'statewright_load_workflow', input: { name: 'none' }, own: true });
    await offline(async () => expect((await write()).verdict).toBe('deny'));
    await session().result({ id: 'load', status: 'failed' });
    await offline(async () => expect((await write()).verdict).toBe('allow'));
  });

  it('refuses a load, and leaves the session free', () =>
    offline(async () => {
      expect((await slash('start bugfix')).notes[0]).toMatch(/Refused.*cannot be reached/);
      expect((await write()).verdict).toBe('allow');
    }));

  it('governs even the first session of a pinned key on this machine, until it is released', async () => {
    vi.stubEnv('STATEWRIGHT_API_KEY', await team.makeKey('agent', { workflow: 'bugfix' }));
    await offline(async () => {
      expect((await write('new')).verdict).toBe('deny');
      await releaseAll();
      expect((await write('new')).verdict).toBe('allow');
    });
  });

  it('holds a session to the default workflow that could not start yet, and tells so once', async () => {
    scratch.write(CONFIG_FILE, '{"default": "bugfix"}');
    await offline(async () => {
      expect((await session().start('startup')).notice).toContain('can only read');
      expect((await session().prompt()).notice).toBeUndefined();
      expect((await write()).verdict).toBe('deny');
      expect((await write('never started')).verdict).toBe('deny');
    });
    expect(await write()).toMatchObject({ verdict: 'deny', run: { state: 'planning' } });
  });

  it('stays governed when another call is answered between a load and its result', async () => {
    await session().call('load', { tool: 'statewright_load_workflow', input: { name: 'bugfix' }, own: true });
    await call('Read', { file_path: 'a.txt' });
    await offline(async () => expect((await write()).verdict).toBe('deny'));
  });

  it('reports a release through the next session that starts', async () => {
    const { run } = await slash('start bugfix');
    await offline(async () => expect(await releaseAll()).toEqual({ reported: false }));
    expect(await statusOf(run)).toBe('active');
    await session('another').start('startup');
    expect(await statusOf(run)).toBe('abandoned');
  });

  it('delivers a result later, so that its interrupt still fires', async () => {
    const name = await team.publish({
      id: 'w',
      initial: 'work',
      interrupts: { look: { trigger: { file_pattern: '*.txt' }, target: 'vet' } },
      states: {
        work: { on: { DONE: 'end' } },
        vet: { allowed_tools: [], on: { OK: '$return' } },
        end: { type: 'final' },
      },
    });
    await slash(`start ${name}`);
    await write();
    await offline(() => session().result({ id: `call-${calls}`, status: 'done' }));
    expect(await write()).toMatchObject({ verdict: 'deny', run: { state: 'vet' } });
  });

  it('carries a run over a clear', async () => {
    const { run } = await slash('start bugfix');
    await offline(async () => {
      await session('two').start('clear');
      expect((await write('two')).verdict).toBe('deny');
    });
    expect((await write('two')).run.id).toBe(run.id);
  });

  it('keeps the list of tools for a host that starts meanwhile', async () => {
    const list = () => forwardMcpRequest({ jsonrpc: '2.0', id: 7, method: 'tools/list' }, createContext());
    const online = await list();
    expect(online.result.tools.map(({ name }) => name)).toContain('statewright_transition');
    await offline(async () => expect((await list()).result.tools).toEqual(online.result.tools));
  });
});

it('waits for a hanging gateway once in a session with no run, and each time in a governed one', async () => {
  await slash('start bugfix');
  const connections = await hang();
  for (let turn = 0; turn < 3; turn++) expect((await write('free')).verdict).toBe('allow');
  expect(connections()).toBe(1);
  for (let turn = 0; turn < 2; turn++) expect((await write()).reason).toContain('no answer');
  expect(connections()).toBe(3);
});

it('refuses a governed call while the store is down, or with a key that is not taken', async () => {
  await slash('start bugfix');
  await team.withoutStore(async () => expect((await write()).reason).toContain('statewright release'));
  vi.stubEnv('STATEWRIGHT_API_KEY', 'revoked');
  expect((await write()).reason).toContain('401');
});

it('tells of broken settings, and starts no run on them', async () => {
  scratch.write(CONFIG_FILE, '{"checks": ');
  expect((await session().start('startup')).notice).toContain('config.json, line 1');
  expect(await slash('start bugfix')).toMatchObject({
    governed: false,
    notes: [expect.stringContaining('config.json')],
  });
});

it('refuses a load that it could not remember, and disturbs no other call', async () => {
  scratch.write(stateFolder(), 'a file where the folder should be');
  expect((await write()).verdict).toBe('allow');
  expect((await slash('start bugfix')).notes[0]).toContain('cannot record this session');
});

it("does not take over another process's run on a clear", async () => {
  await slash('start bugfix');
  expect((await session('two', '2').start('clear')).governed).toBe(false);
});

it('reads a quoted name and a task, and gives the usage for anything else', async () => {
  expect(parseSlashCommand(' start "[a] b/c" fix\nit')).toMatchObject({ name: '[a] b/c', task: 'fix\nit' });
  for (const words of ['start', 'constructor']) expect((await slash(words)).notes[0]).toContain('Usage');
});

it('does not guess a run where the host names no process, nor for a fork in another one', async () => {
  await slash('start bugfix', 'one', null);
  expect((await session('two', null).start('clear')).governed).toBe(false);
  expect((await session('three', '3').start('fork')).governed).toBe(false);
});

it('refuses a change when the gateway stalls on a key that is new to the machine', async () => {
  await hang();
  await session().start('startup');
  expect((await call('Bash', { command: 'git push --force' })).verdict).toBe('deny');
});

describe('the time that an event waits', () => {
  /** A context whose gateway uses up `delay` of each request's time limit, and the limits that it was given. */
  function slowContext(delay) {
    const context = createContext({ env: { ...process.env, STATEWRIGHT_HOOK_TIMEOUT_MS: undefined } });
    const limits = [];
    let clock = 0;
    const spy = vi.spyOn(process, 'uptime').mockImplementation(() => clock / 1000);
    onTestFinished(() => spy.mockRestore());
    context.transport.request = async ({ timeout }) => {
      limits.push(timeout);
      clock += Math.min(delay, timeout);
      if (delay > timeout) throw new GatewayError('no answer', { timedOut: true });
      return { verdict: 'allow', notes: [], governed: true };
    };
    return { limits, send: (event) => handle({ ...event, session: options() }, context) };
  }
  const calling = (id, tool, input) => ({ type: 'call', id, call: { tool, input } });

  it('is short for reads and their results while the gateway hangs', async () => {
    await slash('start bugfix');
    const { limits, send } = slowContext(Infinity);
    await send(calling('a', 'Read', { file_path: 'a.txt' }));
    await send({ type: 'result', result: { id: 'a', status: 'done' } });
    expect((await send(calling('b', 'Bash', { command: 'cat a.txt' }))).verdict).toBe('allow');
    expect(limits).toEqual([1500, 250]);
  });

  it('is the stated time in all, however much the session has to deliver first', async () => {
    await slash('start bugfix');
    await offline(async () => {
      for (const id of 'abcde') await session().result({ id, status: 'done' });
    });
    const { limits, send } = slowContext(3000);
    expect((await send(calling('f', 'Write', { file_path: 'a.txt', content: '' }))).verdict).toBe('deny');
    expect(limits).toEqual([8000, 5000, 2000]);
  });
});

describe('a default workflow that cannot start', () => {
  it.each([
    ['names no workflow', '{"default": "nonesuch"}', /nonesuch.*only read/s],
    ['is in a broken file', '{"default": "bugfix", "checks": ', /config.json.*only read/s],
  ])('lets the session only read when it %s, until it is released', async (_case, config, reason) => {
    scratch.write(CONFIG_FILE, config);
    await session().start('startup');
    expect((await write()).reason).toMatch(reason);
    expect((await call('Bash', { command: 'ls' })).verdict).toBe('allow');
    await releaseAll();
    expect(await write()).toMatchObject({ verdict: 'allow', governed: false });
  });
});

describe('a call that reaches the gateway after its deadline', () => {
  const read = (id, context) =>
    handle({ type: 'call', id, call: { tool: 'WebSearch', input: {} }, session: options() }, context);
  const countCalls = async ({ id }) =>
    (await team.admin.request('GET /api/runs/:id', { params: { id } })).calls;

  it('is left out of the log', async () => {
    const { run } = await slash('start bugfix');
    const context = createContext({ env: { ...process.env, STATEWRIGHT_HOOK_TIMEOUT_MS: '50' } });
    const { request } = context.transport;
    let late;
    context.transport.request = async (sent) => {
      late = await sleep(100).then(() => request({ ...sent, timeout: 50_000 }).catch((error) => error));
      throw new GatewayError('no answer', { timedOut: true });
    };
    expect((await read('late', context)).verdict).toBe('deny');
    expect([late.status, await countCalls(run)]).toEqual([408, 0]);
  });

  it("is judged all the same when it is only the gateway's clock that is ahead", async () => {
    await slash('start bugfix');
    const context = createContext();
    const { request } = context.transport;
    context.transport.request = (sent) =>
      request({ ...sent, headers: sent.headers && { 'x-statewright-deadline': '1' } });
    expect((await read('early', context)).fault).toBeUndefined();
  });
});
