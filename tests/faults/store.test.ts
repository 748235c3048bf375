import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { startSeparateProcesses } from '../support/separate-processes.ts';
import { createScratchFolder } from '../support/stack.ts';
import { expectWhole, LOOP, startAgent } from './agent.ts';

async function begin(options = {}) {
  const stack = await startSeparateProcesses(options);
  onTestFinished(() => stack.stop());
  await stack.publish('loop', LOOP);
  return { stack, agent: await startAgent(stack) };
}

/** Passes requests on. After `loseReplyTo(text)`, the next batch that holds the text lands, and its reply is cut off. */
function relay() {
  let marked;
  async function through(storeUrl) {
    const server = createServer(async (incoming, outgoing) => {
      const body = Buffer.concat(await incoming.toArray());
      const lose = marked && /^\/api\/(batch|statewright\/steps)/.test(incoming.url) && body.includes(marked);
      if (lose) marked = undefined;
      request(storeUrl + incoming.url, { method: incoming.method, headers: incoming.headers }, (reply) => {
        if (lose) reply.resume().on('end', () => outgoing.destroy());
        else reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
      })
        .on('error', () => outgoing.destroy())
        .end(body);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  }
  return { through, loseReplyTo: (text) => (marked = text) };
}

it("finds a write whose reply was lost, so that the agent's retry does not move twice", async () => {
  const { through, loseReplyTo } = relay();
  const { stack, agent } = await begin({ through });

  loseReplyTo('lost-move');
  expect(JSON.stringify(await agent.move('READY', 'writing', stack, 'lost-move').catch(String))).toMatch(
    /store/,
  );
  expect(await agent.move('READY', 'writing', stack, 'lost-move')).toMatchObject({ isError: true });
  expect(await agent.state()).toMatchObject({ state: 'review', transition_count: 1 });

  const { approval_id } = await agent.move('AGAIN', 'review');
  loseReplyTo('approval_closed');
  await expect(agent.approve(approval_id)).rejects.toThrow(/503/);
  await agent.approve(approval_id);
  expect(await agent.state()).toMatchObject({ state: 'writing', transition_count: 2 });
  await expectWhole(stack, agent);
});

it('refuses while the disk is full, and goes on once there is room', async ({ skip }) => {
  const disk = await createScratchFolder('disk');
  onTestFinished(async () => {
    spawnSync('umount', [disk]);
    await rm(disk, { recursive: true, force: true });
  });
  skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=32m', 'tmpfs', disk]).status !== 0,
    'mounting a small disk needs root',
  );
  const { stack, agent } = await begin({ dataDir: join(disk, 'data') });

  await expect(writeFile(join(disk, 'filler'), Buffer.alloc(32 * 1024 * 1024))).rejects.toThrow('ENOSPC');
  const untilRefused = async () => {
    for (let calls = 0; calls < 5000; calls++) await agent.work();
  };
  await expect(untilRefused()).rejects.toThrow(/503.*disk is full/);
  const health = () => stack.request('GET', '/health');
  const full = { status: 503, body: { error: { message: expect.stringContaining('disk is full') } } };
  await expect.poll(health, { timeout: 30_000 }).toMatchObject(full);

  await rm(join(disk, 'filler'));
  await expect.poll(health, { timeout: 30_000 }).toMatchObject({ status: 200 });
  expect((await agent.read()).verdict).toBe('allow');
  await expectWhole(stack, agent);
});

it("signs in again when the superuser's token has expired", async () => {
  const { stack, agent } = await begin();
  await stack.store.api(
    'PATCH',
    '/api/collections/_superusers',
    { authToken: { duration: 10 } },
    await stack.superuser(),
  );
  await stack.killGateway();
  await stack.startGateway();
  await agent.work();
  const twin = await stack.superuser();
  await sleep(11_000);

  await expect(stack.store.api('GET', '/api/settings', undefined, twin)).rejects.toThrow(/401/);
  expect((await agent.read()).verdict).toBe('allow');
  await expectWhole(stack, agent);
});

it('never forks a run when a second gateway shares the store', async () => {
  const { stack, agent } = await begin();
  const second = await stack.anotherGateway();
  const failures = [];
  await Promise.all(
    [stack, second].map(async (gateway) => {
      for (let turn = 0; turn < 60; turn++)
        await agent.work(gateway).catch((error) => failures.push(error.message));
    }),
  );
  expect(failures.length).toBeGreaterThan(0);
  expect(failures.filter((message) => !/"status":409.*Try again/.test(message))).toEqual([]);
  expect(agent.told.calls.length).toBeGreaterThan(0);
  await expectWhole(stack, agent);
});

it('serves a run while other clients stall in a request and on the stream', async () => {
  const { stack, agent } = await begin();
  const { host, port } = new URL(stack.url);
  for (const [line, token, rest] of [
    [
      'POST /api/hook',
      agent.key,
      'Content-Type: application/json\r\nContent-Length: 500\r\n\r\n{"host":"test","session":"one"',
    ],
    ['GET /api/stream', stack.adminToken, '\r\n'],
  ]) {
    const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
    onTestFinished(() => void socket.destroy());
    socket.pause().write(`${line} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${token}\r\n${rest}`);
  }
  for (let turn = 0; turn < 300; turn++) await agent.work();
  expect(agent.told.approvals).toHaveLength(100);
  await expectWhole(stack, agent);
});
