import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect, it, onTestFinished } from 'vitest';
import { sharedGateway } from '../testing/shared.ts';
import { single } from '../testing/workflows.ts';

const team = sharedGateway();
const PATIENT = { timeout: 30_000 };

/** A webhook whose receiver gives these answers in turn, and 200 after them. */
async function addWebhook(answers = [], format = 'standard') {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ at: Date.now(), headers: request.headers, body: await text(request) });
    const [status, headers, body] = answers.shift() ?? [200];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const body = { name: 'test', url: `http://127.0.0.1:${server.address().port}`, format };
  const { id, secret } = await team.admin.request('POST /api/webhooks', { body });
  const params = { id };
  onTestFinished(async () => {
    await team.admin.request('DELETE /api/webhooks/:id', { params });
    server.close().closeAllConnections();
  });
  const deliveries = () => team.admin.all('GET /api/webhooks/:id/deliveries', { params });
  return { params, body, secret, received, deliveries };
}
const finishRun = async () => (await team.running(single())).agent.send('DONE');
const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

it('is disabled by a 410, keeps what the receiver said, and can send the message again', async () => {
  const { params, body, received, deliveries } = await addWebhook([[410, {}, 'channel_is_archived\n']]);
  await finishRun();
  const failed = { status: 'failed', attempts: 1, error: 'The receiver answered 410. channel_is_archived' };
  await expect.poll(deliveries, PATIENT).toMatchObject([failed]);
  expect(await team.admin.all('GET /api/webhooks')).toMatchObject([
    { enabled: false, disabled_reason: expect.stringContaining('410') },
  ]);
  await finishRun();

  expect(await team.admin.request('PUT /api/webhooks/:id', { params, body })).not.toHaveProperty(
    'disabled_reason',
  );
  const [{ id }] = await deliveries();
  await team.admin.request('POST /api/webhooks/:id/deliveries/:delivery/resend', {
    params: { ...params, delivery: id },
  });
  expect(await deliveries()).toMatchObject([{ status: 'delivered', attempts: 2, error: null }]);
  expect(received.map(({ headers }) => headers['webhook-id'])).toEqual([id, id]);
});

it('sends nothing at all until the time that Retry-After names', async () => {
  const { received, deliveries } = await addWebhook([[429, { 'retry-after': '4' }]]);
  await finishRun();
  await finishRun();
  await expect.poll(deliveries, PATIENT).toMatchObject([{ status: 'delivered' }, { status: 'delivered' }]);
  expect(received[1].at - received[0].at).toBeGreaterThanOrEqual(4000);
});

it('takes a date in Retry-After', async () => {
  const later = new Date(Date.now() + 3600_000).toUTCString();
  const { deliveries } = await addWebhook([[503, { 'retry-after': later }]]);
  await finishRun();
  await expect.poll(deliveries, PATIENT).toMatchObject([{ next_attempt_at: new Date(later).toISOString() }]);
});

it('signs with both secrets after a rotation', async () => {
  const { params, secret, received } = await addWebhook();
  const rotated = await team.admin.request('POST /api/webhooks/:id/rotate-secret', { params });
  await team.admin.request('POST /api/webhooks/:id/test', { params });
  expect(rotated.secret).not.toBe(secret);
  for (const one of [secret, rotated.secret]) expect(verify(one, received[0]).type).toBe('webhook.test');
  expect(JSON.stringify(await team.admin.all('GET /api/webhooks'))).not.toContain('whsec_');
});

it('gives a secret on a change from Slack to signed JSON, and resends in the new format', async () => {
  const { params, body, received } = await addWebhook([[400]], 'slack');
  const { id } = await team.admin.request('POST /api/webhooks/:id/test', { params });
  const change = () =>
    team.admin.request('PUT /api/webhooks/:id', { params, body: { ...body, format: 'standard' } });
  const { secret } = await change();
  expect(await change()).not.toHaveProperty('secret');
  await team.admin.request('POST /api/webhooks/:id/deliveries/:delivery/resend', {
    params: { ...params, delivery: id },
  });
  expect(verify(secret, received[1]).type).toBe('webhook.test');
});
