import * as current from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { tool } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';

const team = sharedGateway();

async function connect(key, headers = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${key}`, ...headers } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', team.url), { requestInit }));
  onTestFinished(() => client.close());
  return client;
}
const call = async (client, name, args = {}) =>
  JSON.parse((await client.callTool({ name: `statewright_${name}`, arguments: args })).content[0].text);

describe('the official client, with no hook', () => {
  it('lists the workflow tools', async () => {
    const { tools } = await (await connect(await team.makeKey())).listTools();
    expect(
      tools
        .map(({ name }) => name.replace('statewright_', ''))
        .sort()
        .join(' '),
    ).toBe(
      'await_approval create_workflow deactivate force_state get_state get_status get_workflow list_workflows load_workflow pause run_agent start transition',
    );
  });

  it('is told that its run is advisory and cannot be finished', async () => {
    const loaded = await call(await connect(await team.makeKey()), 'start', { workflow: 'bugfix' });
    expect(loaded).toMatchObject({
      enforcement: 'advisory',
      warnings: [expect.stringMatching(/^Advisory/), expect.stringContaining('cannot be finished')],
    });
  });

  it('may send an object or a flag as JSON text, as models do', async () => {
    const client = await connect(await team.makeKey());
    await call(client, 'load_workflow', { name: 'bugfix', resume: 'false', inputs: '' });
    expect((await call(client, 'transition', { event: 'READY', data: '{oops' })).error).toMatch(/^data: /);
    await call(client, 'transition', { event: 'READY', data: '{"cause": "a sign"}' });
    expect((await call(client, 'get_state')).context).toEqual({ cause: 'a sign' });
  });

  it('is told which argument is missing', async () => {
    const client = await connect(await team.makeKey());
    expect((await call(client, 'load_workflow')).error).toBe('name: This is required.');
  });

  it('is told of errors once, and offered only workflows that it can load', async () => {
    const client = await connect(await team.makeKey());
    await call(client, 'create_workflow', { name: 'unsound', definition: { initial: 'a', states: {} } });
    expect(Object.keys(await call(client, 'start', { workflow: 'unsound' }))).toEqual(['error', 'code']);
    const { error } = await call(client, 'start', { workflow: 'bugfx' });
    expect(error).toContain('bugfix');
    expect(error).not.toContain('unsound');
  });

  it("gets every field that the original's clients read", async () => {
    const client = await connect(await team.makeKey());
    await call(client, 'load_workflow', { name: 'bugfix', session_id: 'a label', project_id: 'another' });
    const fields =
      'workflow run_id state is_final allowed_tools disallowed_tools allowed_commands transitions iteration max_iterations transition_count instructions model default_model thinking_level blocked_env env_overrides context guards';
    expect(Object.keys(await call(client, 'get_state'))).toEqual(expect.arrayContaining(fields.split(' ')));
    expect(
      await call(client, 'transition', { event: 'READY', data: { rationale: 'Found it.' } }),
    ).toMatchObject({
      transitioned: true,
      transition_count: 1,
      instructions: expect.any(String),
      allowed_tools: expect.arrayContaining(['Edit']),
    });
    expect(await call(client, 'get_status')).toMatchObject({
      active_workflow: 'bugfix',
      current_state: 'implementing',
      is_final: false,
    });
    expect(await call(client, 'list_workflows')).toMatchObject({
      active: 'bugfix',
      workflows: expect.arrayContaining(['bugfix', 'tdd']),
    });
    expect((await call(client, 'deactivate')).deactivated).toBe(true);
    expect((await call(client, 'get_status')).active_workflow).toBeNull();
  });

  it('has a session for each client id, and reaches any of its runs by id', async () => {
    const key = await team.makeKey();
    const [one, other] = await Promise.all(
      ['one', 'other'].map((id) => connect(key, { 'x-statewright-client-id': id })),
    );
    const [{ run_id }] = await Promise.all(
      [one, other].map((client) => call(client, 'load_workflow', { name: 'bugfix' })),
    );
    await call(one, 'transition', { event: 'READY' });
    expect((await call(other, 'get_state')).state).toBe('planning');
    expect((await tool(team.as(key), 'get_state')).error).toMatch(/^No active workflow/);
    expect((await tool(team.as(key), 'get_state', { run_id })).state).toBe('implementing');
  });
});

describe('a hand-written client', () => {
  const rpc = (method, params?, id: unknown = 1) => ({ jsonrpc: '2.0', id, method, params });

  it('gets the status that the protocol names', async () => {
    const key = await team.makeKey();
    const post = (body) => team.http('POST', '/mcp', key, body);
    expect((await post(rpc('server/discover'))).body.error.code).toBe(-32601);
    expect((await post({ jsonrpc: '2.0', method: 'notifications/initialized' })).status).toBe(202);
    expect((await post([rpc('ping', {}, 'a'), rpc('ping', {}, 7)])).body.map(({ id }) => id)).toEqual([
      'a',
      7,
    ]);
    expect((await post(rpc('tools/call', { name: 7 }))).body.error).toBeDefined();
    for (const body of ['{', 'null', [], { method: 'ping' }]) expect((await post(body)).status).toBe(400);
    expect((await team.http('GET', '/mcp', key)).status).toBe(405);
  });

  it('is told which argument or tool is wrong', async () => {
    const api = team.as(await team.makeKey());
    expect(await tool(api, 'transition', { event: 7 })).toMatchObject({
      isError: true,
      error: expect.stringContaining('event'),
    });
    expect(await tool(api, 'fly')).toMatchObject({
      isError: true,
      error: expect.stringContaining('statewright_fly'),
    });
    expect((await tool(api, 'create_workflow', { name: 'x', definition: 7 })).isError).toBe(true);
  });
});

describe('the current revision', () => {
  const REVISION = '2026-07-28';

  it('is spoken with a client that insists on it', async () => {
    const client = new current.Client(
      { name: 'test', version: '1' },
      { versionNegotiation: { mode: { pin: REVISION } } },
    );
    const requestInit = { headers: { authorization: `Bearer ${await team.makeKey()}` } };
    await client.connect(
      new current.StreamableHTTPClientTransport(new URL('/mcp', team.url), { requestInit }),
    );
    onTestFinished(() => client.close());
    expect(client.getInstructions()).toContain('statewright_transition');
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('statewright_transition');
    await call(client, 'load_workflow', { name: 'bugfix' });
    expect(await call(client, 'transition', { event: 'READY' })).toMatchObject({ to: 'implementing' });
  });

  it('is not offered through a bridge that sends no headers, so that its host falls back', async () => {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': REVISION,
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const response = await fetch(new URL('/mcp', team.url), {
      method: 'POST',
      headers: { authorization: `Bearer ${await team.makeKey()}`, 'content-type': 'application/json' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'server/discover', params: { _meta } }),
    });
    expect([response.status, (await response.json()).error.code]).toEqual([200, -32601]);
  });
});
