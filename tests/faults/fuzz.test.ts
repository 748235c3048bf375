import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe as describeCall, readPatch, TEMPLATES } from '@statewright/engine/internal';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startSeparateProcesses } from '../support/separate-processes.ts';
import { ROOT } from '../support/stack.ts';
import { isShort, LOOP, SEED, startAgent } from './agent.ts';
import { mutants } from './mutate.ts';

const EACH = isShort ? 25 : 200;
const facts = {
  root: '/project',
  cwd: '/project',
  temp: ['/tmp'],
  files: { a: { real: '/project/a', exists: true, lines: 1 } },
};
const edit = { file_path: 'a', old_string: 'a', new_string: 'b' };
let stack;

beforeAll(async () => {
  stack = await startSeparateProcesses();
  await stack.publish('loop', LOOP);
});
afterAll(() => stack.stop());

/** Upstream servers and webhooks are left out: junk there would be taken for a command or an address. */
async function goodRequests() {
  const [agent, waiting, driver] = [await startAgent(stack), await startAgent(stack), await stack.makeKey()];
  await waiting.move('READY', 'writing');
  const { approval_id } = await waiting.move('AGAIN', 'review');
  const driven = await stack.api(
    'POST',
    '/api/runner/runs',
    { workflow: 'loop', project: '/project' },
    driver,
  );
  const origin = { host: 'test', session: 'one', actor: 'main', project: '/project' };
  const hook = (event) => ['POST', '/api/hook', { ...origin, ...event }, agent.key];
  const tool = (name, args) => [
    'POST',
    '/mcp',
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: `statewright_${name}`, arguments: args } },
    agent.key,
  ];
  const input = (body) => ['POST', `/api/runner/runs/${driven.run_id}/inputs`, body, driver];
  return [
    hook({ event: 'call', id: 'c', call: { tool: 'Edit', input: edit }, facts }),
    hook({ event: 'call', id: 'd', call: { tool: 'Bash', input: { command: 'ls' } }, facts }),
    hook({ event: 'result', id: 'c', status: 'done', exit_code: 0, output_bytes: 1, run_id: agent.run_id }),
    hook({
      event: 'start',
      source: 'clear',
      previous: 'two',
      settings: { default: 'loop', checks: { tests: ['pytest'] } },
    }),
    tool('transition', { event: 'READY', from: 'writing', data: { a: 1 }, run_id: agent.run_id }),
    tool('load_workflow', { name: 'bugfix', resume: false, inputs: { task: 't' } }),
    tool('create_workflow', { name: 'drafted', definition: LOOP, overwrite: true }),
    input({ type: 'transition', event: 'READY', data: { a: 1 } }),
    input({ type: 'call', id: 'e', call: { tool: 'Edit', input: edit }, facts }),
    ['PUT', '/api/workflows/fuzzed', TEMPLATES.feature],
    ['POST', '/api/workflows/fuzzed/publish', { hash: 'f'.repeat(64) }],
    ['POST', '/api/workflows/fuzzed/restore', { version: 1 }],
    ['POST', '/api/keys', { name: 'key', role: 'agent', workflow: 'loop' }],
    ['POST', '/api/invitations', { email: 'member@example.com', role: 'member' }],
    [
      'POST',
      '/api/invitations/accept',
      { token: 'token', name: 'Name', email: 'member@example.com', password: 'a long password' },
    ],
    ['POST', '/api/sign-in', { email: 'member@example.com', password: 'a long password' }],
    [
      'POST',
      '/api/runs',
      { workflow: 'loop', inputs: {}, task: 't', files: [{ name: 'a.txt', content: 'YQ==' }] },
    ],
    ['POST', `/api/runs/${agent.run_id}/allow-once`, { seq: 1 }],
    ['POST', `/api/runs/${agent.run_id}/answer`, { answer: 'yes' }],
    [
      'POST',
      '/api/approval-callback',
      { approval_id, status: 'approved', review_note: 'ok', edited_context: { a: 1 } },
    ],
  ];
}

it('answers every broken body without a fault of its own', { timeout: 900_000 }, async () => {
  const faults = [];
  const statuses = new Set();
  for (const [index, [method, path, good, key]] of (await goodRequests()).entries()) {
    for (const body of mutants(good, SEED + index, EACH)) {
      const { status, body: reply } = await stack.request(method, path, body, key);
      statuses.add(status);
      const isFault =
        status >= 500 || /could not be judged|"code\\?":\\?"internal/.test(JSON.stringify(reply));
      if (isFault || (status >= 400 && !reply.error.message))
        faults.push(`${path} ${JSON.stringify(body).slice(0, 400)} → ${JSON.stringify(reply)}`);
    }
  }
  expect(faults).toEqual([]);
  expect([...statuses]).toEqual(expect.arrayContaining([200, 400]));
});

it.each([
  ['claude-code', { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: edit }],
  [
    'claude-code',
    {
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'ls' },
      tool_response: { stdout: '' },
    },
  ],
  [
    'codex',
    {
      hook_event_name: 'PreToolUse',
      tool_name: 'apply_patch',
      tool_input: { command: '*** Begin Patch\n*** Add File: a\n+a\n*** End Patch' },
    },
  ],
  [
    'cursor',
    {
      hook_event_name: 'preToolUse',
      conversation_id: 'one',
      tool_name: 'Shell',
      tool_input: { command: 'ls' },
    },
  ],
])("%s's hook answers every broken payload in the host's own terms", async (host, event) => {
  const { key } = await startAgent(stack);
  const env = { HOME: stack.home, STATEWRIGHT_GATEWAY_URL: stack.url, STATEWRIGHT_API_KEY: key };
  for (const payload of mutants(
    { session_id: 'one', cwd: stack.home, tool_use_id: 'call', ...event },
    SEED,
    EACH,
  )) {
    const input = JSON.stringify(payload) ?? '';
    const hook = [join(ROOT, 'dist/statewright-hook.cjs'), host];
    const { status, stdout, stderr } = spawnSync(process.execPath, hook, {
      cwd: stack.home,
      env,
      input,
      encoding: 'utf8',
      timeout: 60_000,
    });
    expect([0, 2], `${input.slice(0, 400)} → ${stderr}`).toContain(status);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(() => JSON.parse(stdout || '{}')).not.toThrow();
  }
});

it('reads any patch as its files or as an error, and misses no file that it names', () => {
  const header = fc.tuple(
    fc.constantFrom('', ' '),
    fc.constantFrom('Add File', 'Update File', 'Delete File', 'Move to'),
    fc.string(),
  );
  const line = fc.oneof(
    header.map(([indent, kind, path]) => `${indent}*** ${kind}: ${path}`),
    fc.constantFrom('+a', '-a', ' a', '@@', '', '*** End of File'),
    fc.string({ unit: 'binary' }).map((text) => `+${text.replaceAll('\n', '')}`),
  );
  const property = fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, eol) => {
    const patch = ['*** Begin Patch', ...lines, '*** End Patch'].join(eol);
    const { edits, unreadable } = describeCall({ tool: 'Patch', input: { patch } }, facts);
    if ('error' in readPatch(patch)) expect(unreadable).toContain('cannot be read');
    else expect(edits).toHaveLength(lines.filter((text) => /^ ?\*\*\* \w+ \w+:/.test(text)).length);
  });
  fc.assert(property, { seed: SEED, numRuns: EACH * 40 });
});
