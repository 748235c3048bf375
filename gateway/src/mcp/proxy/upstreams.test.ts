import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { sharedGateway } from '../../testing/shared.ts';
import { startUpstream } from './testing/upstream.ts';

const team = sharedGateway();
const put = (name, body) => team.admin.request('PUT /api/upstreams/:name', { params: { name }, body });
const find = async (name) => (await team.admin.all('GET /api/upstreams')).find((one) => one.name === name);

it("sends a URL's password as a header, and shows neither it nor a token in the query", async () => {
  const upstream = await startUpstream();
  const url = `${upstream.url.replace('//', '//ann:p%40ss-word@')}?api_key=k3y-in-query`;
  const shown = await put('basic', { transport: 'http', url });
  expect(shown).toMatchObject({ status: 'connected', url: `${upstream.url}?api_key=[secret]` });

  await put('basic', { transport: 'http', url: shown.url, timeout_seconds: 5 });
  expect(upstream.headers.at(-1).authorization).toBe(`Basic ${btoa('ann:p@ss-word')}`);
  expect(team.gateway.services.upstreams.find('basic').settings.url).toContain('k3y-in-query');
  await expect(put('basic', { transport: 'http', url: `${shown.url}&more=1` })).rejects.toThrow('real value');
});

it("hides a token among a program's arguments, and keeps it when they are sent back", async () => {
  const body = { transport: 'stdio', command: 'server', args: ['--token', 'abc123', 'data'], enabled: false };
  const { args } = await put('program', body);
  expect(args).toEqual(['--token', '[secret]', 'data']);
  await put('program', { ...body, command: 'no-such-program', args: ['-v', ...args], enabled: true });
  expect(team.gateway.services.upstreams.find('program').settings.args).toEqual(['-v', ...body.args]);
});

it('shows a stopped server as down before any agent calls it', async () => {
  const upstream = await startUpstream();
  await put('stopped', { transport: 'http', url: upstream.url });
  await upstream.stop();
  await expect.poll(async () => (await find('stopped')).status, { timeout: 10_000 }).toBe('down');
});

it('lists the tools of a server that hangs after a restart, without waiting for it', async () => {
  const upstream = await startUpstream();
  await put('hung', { transport: 'http', url: upstream.url });
  const agent = await team.agent();
  const silent = createServer((socket) => socket.resume());
  onTestFinished(() => void silent.close());
  await team.restart(async () => {
    await upstream.stop();
    await once(silent.listen(Number(new URL(upstream.url).port), '127.0.0.1'), 'listening');
  });
  expect((await agent.api.listTools()).map(({ name }) => name)).toContain('hung__echo');
  expect(await find('hung')).toMatchObject({ status: 'down', error: null });
});
