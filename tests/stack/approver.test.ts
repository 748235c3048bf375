import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { runCli, startStack } from '../support/stack.ts';
import { askToFinishWithSkip, TASK } from '../support/weakened-fix.ts';

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack?.stop());

async function showApproval(id) {
  const env = { STATEWRIGHT_GATEWAY_URL: stack.url, STATEWRIGHT_ADMIN_TOKEN: stack.adminToken };
  return (await runCli(['approvals', 'show', id], { env })).stdout;
}

it('shows the change in the terminal, and sends webhooks only its summary', async () => {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(await text(request));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  for (const format of ['standard', 'slack'])
    await stack.api('POST', '/api/webhooks', { name: format, url, format, events: ['approval.requested'] });

  const shown = await showApproval((await askToFinishWithSkip(stack)).approvalId);
  for (const part of [
    TASK,
    'tests/test_calc.py skips test_other.',
    '1 passed, 1 skipped',
    'It was seen to fail before this change.',
    '.env (+1 −0, added, changed by someone else)\n  This file may hold secrets',
  ])
    expect(shown).toContain(part);
  expect(shown).toMatch(/\+@pytest\.mark\.skip.*- {4}return a - b/s);
  expect(shown).not.toContain('private words');
  expect(shown.match(/tests: \w+/g)).toEqual(['tests: fail', 'tests: pass']);

  await expect.poll(() => bodies, { timeout: 60_000 }).toHaveLength(2);
  for (const body of bodies) expect(body).toContain('skips test_other');
  expect(bodies.join()).toContain('3 files changed (+4 −1), 1 by someone else');
  expect(bodies.join()).not.toMatch(/pytest\.mark|a - b/);
});

it('stores no contents for a repository that does not share them', async () => {
  const files = { '.statewright/config.json': '{"share_diffs": false}' };
  const { approvalId, run } = await askToFinishWithSkip(stack, files);
  const shown = await showApproval(approvalId);
  expect(shown).toContain(
    'calc.py (+1 −1)\n  The repository keeps the contents of its files off the gateway.',
  );
  const stored = await Promise.all(
    ['diff', 'events'].map((part) => stack.api('GET', `/api/runs/${run.id}/${part}`)),
  );
  expect(shown + JSON.stringify(stored)).not.toMatch(/pytest\.mark|a - b/);
});
