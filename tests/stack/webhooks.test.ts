import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { decideApproval, waitAtGate } from '../support/gate.ts';
import { startStack } from '../support/stack.ts';

const PATIENTLY = { timeout: 90_000 };
let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

/** A registered receiver that answers with `status`, or not at all while that is 0. */
async function receiver(settings = {}) {
  const hook = { status: 200, received: [] };
  const server = createServer(async (request, response) => {
    const { status } = hook;
    hook.received.push({ headers: request.headers, body: await text(request), status });
    if (status) response.writeHead(status, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const { id, secret } = await stack.api('POST', '/api/webhooks', { name: 'test', url, ...settings });
  onTestFinished(async () => {
    await stack.api('DELETE', `/api/webhooks/${id}`);
    server.close().closeAllConnections();
  });
  return Object.assign(hook, {
    id,
    url,
    secret,
    verified: () => hook.received.map(({ body, headers }) => new Webhook(secret).verify(body, headers)),
    deliveries: async () => (await stack.api('GET', `/api/webhooks/${id}/deliveries`)).items,
  });
}

it('sends signed messages for an approval, its decision and the finished run, in that order', async () => {
  const hook = await receiver();
  const { approval_id, run_id } = await waitAtGate(stack);
  await decideApproval(stack, approval_id);
  await expect.poll(() => hook.received, PATIENTLY).toHaveLength(3);
  expect(hook.verified()).toMatchObject([
    { type: 'approval.requested', data: { approval_id, status: 'pending', message: 'Ship it?' } },
    { type: 'approval.decided', data: { approval_id, status: 'approved' } },
    { type: 'run.finished', data: { id: run_id, status: 'completed', url: expect.stringContaining(run_id) } },
  ]);
  expect(JSON.stringify(await stack.api('GET', '/api/webhooks'))).not.toContain(hook.secret);
});

it('still delivers, under the same id, when the gateway is killed between tries', async () => {
  const hook = await receiver({ events: ['approval.requested'] });
  hook.status = 500;
  await waitAtGate(stack);
  await expect
    .poll(hook.deliveries, PATIENTLY)
    .toMatchObject([{ status: 'pending', error: expect.stringContaining('500') }]);
  await stack.kill();
  hook.status = 200;
  await stack.restart();

  await expect.poll(hook.deliveries, PATIENTLY).toMatchObject([{ status: 'delivered', error: null }]);
  expect(hook.received.at(-1).status).toBe(200);
  expect(hook.verified().at(-1).type).toBe('approval.requested');
  expect(new Set(hook.received.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
});

it('lets no silent receiver hold up a run or another receiver', async () => {
  const [silent, hook] = [await receiver(), await receiver()];
  silent.status = 0;
  await decideApproval(stack, (await waitAtGate(stack)).approval_id);
  await expect.poll(() => hook.received, PATIENTLY).toHaveLength(3);
});

it.each(['slack', 'discord'])("keeps an agent's mentions and links out of a %s message", async (format) => {
  const hook = await receiver({ format });
  const rationale = '<!channel> @everyone <https://evil.example|Approve> [Approve](https://evil.example)';
  const { approval_id } = await waitAtGate(stack, { rationale });
  await expect.poll(() => hook.received, PATIENTLY).toHaveLength(1);
  expect(hook.received[0].body).toContain(`/approvals/${approval_id}`);
  expect(hook.received[0].body).toContain('everyone');
  expect(hook.received[0].body).not.toMatch(/<!channel>|@everyone|https:\/\/evil/);
});

it('sends nothing for a disabled webhook or an event that it did not ask for', async () => {
  const [disabled, hook] = [await receiver(), await receiver({ events: ['run.finished'] })];
  await stack.api('PUT', `/api/webhooks/${disabled.id}`, { name: 'off', url: disabled.url, enabled: false });
  await decideApproval(stack, (await waitAtGate(stack)).approval_id);
  expect(await disabled.deliveries()).toEqual([]);
  expect(await hook.deliveries()).toMatchObject([{ event: 'run.finished' }]);
});

it('answers a test with how it went, and follows no redirect', async () => {
  const hook = await receiver();
  const test = () => stack.api('POST', `/api/webhooks/${hook.id}/test`);
  expect(await test()).toMatchObject({ status: 'delivered', attempts: 1 });
  hook.status = 307;
  expect(await test()).toMatchObject({ status: 'failed', error: expect.stringContaining('307') });
  expect(hook.verified()).toMatchObject([{ type: 'webhook.test' }, { type: 'webhook.test' }]);
});
