import { expect, it, onTestFinished, vi } from 'vitest';
import { sharedGateway } from '../testing/shared.ts';
import { gated } from '../testing/workflows.ts';

const team = sharedGateway({ logLevel: 'silent' });

async function scrape(key) {
  const { status, headers, body } = await team.http('GET', '/metrics', key);
  expect([status, headers.get('content-type')]).toEqual([200, expect.stringContaining('version=0.0.4')]);
  return Object.fromEntries(
    [...body.matchAll(/^([^#\s]+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  );
}

it('counts verdicts and waiting approvals, and goes on answering while the store is down', async () => {
  const key = await team.makeKey('metrics');
  const { agent } = await team.running(gated());
  await agent.edit('a.py');
  await agent.ask('WebFetch', { url: 'https://example.com' });
  await agent.send('SHIP');
  expect(await scrape(key)).toMatchObject({
    'statewright_verdicts_total{outcome="allow"}': 1,
    'statewright_verdicts_total{outcome="deny"}': 1,
    'statewright_verdict_duration_seconds_bucket{le="+Inf"}': 2,
    statewright_approvals_waiting: 1,
    statewright_store_up: 1,
  });

  await team.withoutStore(async () => {
    // Past the time for which a credential is cached.
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
    onTestFinished(() => clock.mockRestore());
    await expect.poll(() => scrape(key), { timeout: 20_000 }).toMatchObject({ statewright_store_up: 0 });
    expect((await team.http('GET', '/health')).status).toBe(503);
    expect((await team.http('GET', '/api/me', agent.key)).status).toBe(503);
  });
});

it('refuses a metrics key once it is revoked', async () => {
  const { id, key } = await team.admin.request('POST /api/keys', { body: { name: 'old', role: 'metrics' } });
  await scrape(key);
  await team.admin.request('DELETE /api/keys/:id', { params: { id } });
  expect((await team.http('GET', '/metrics', key)).status).toBe(401);
});
