import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { unzipSync } from 'fflate';
import { expect, it, onTestFinished } from 'vitest';
import { sharedGateway } from '../testing/shared.ts';
import { gated } from '../testing/workflows.ts';
import { DUMMY_SECRETS } from './testing/dummy-secrets.ts';

const team = sharedGateway();
const EVERY_SECRET = DUMMY_SECRETS.map(({ command }) => command).join('\n');

it('keeps secrets out of the data folder, a backup, webhooks and the replies to every role', async () => {
  const received = [];
  const receiver = createServer(async (request, response) =>
    response.end(`${received.push(await text(request))}`),
  );
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void receiver.close().closeAllConnections());
  for (const format of ['standard', 'slack', 'discord']) {
    const url = `http://127.0.0.1:${receiver.address().port}`;
    await team.admin.request('POST /api/webhooks', { body: { name: format, url, format } });
  }

  const name = await team.publish(
    gated({ capture_output: true }, {}, { allowed_tools: undefined, approve_tools: ['Bash'] }),
  );
  const agent = await team.agent();
  const { run_id: id } = await agent.load(name, { inputs: { task: EVERY_SECRET } });
  const replies = [];
  for (const { command } of DUMMY_SECRETS) {
    const asked = await agent.bash(command);
    expect(asked.verdict, asked.reason).toBe('pending');
    await team.decide((await team.run(id)).pending_approval.approval_id, 'approved', {
      review_note: command,
    });
    const allowed = await agent.use('Bash', { command }, { exit_code: 0, output: `+ ${command}\n` });
    expect(allowed.verdict).toBe('allow');
    replies.push(asked, allowed);
  }
  await agent.edit('deploy.sh', EVERY_SECRET);
  await agent.edit('large.sh', `${EVERY_SECRET}\n`.repeat(40));
  const { approval_id } = await agent.send('SHIP', { rationale: EVERY_SECRET });
  await agent.api.request('POST /api/runner/runs/:id/events', {
    params: { id },
    body: { events: [{ event: 'tool_result', output: EVERY_SECRET }] },
  });
  replies.push(await agent.mcp('get_state'), await team.approval(approval_id));
  await team.admin.request('POST /api/runs/:id/stop', { params: { id }, body: { reason: EVERY_SECRET } });

  await team.admin.request('POST /api/runs', { body: { workflow: name, task: EVERY_SECRET } });
  const runner = team.as(await team.makeKey('runner'));
  const member = (await team.makeUser()).api;
  replies.push(
    await runner.request('POST /api/runner/jobs/take', { body: { name: 'one', wait_seconds: 5 } }),
    await team.as(await team.makeKey('approver')).all('GET /api/approvals'),
    await member.all('GET /api/runs'),
    await member.all('GET /api/runs/:id/events', { params: { id } }),
    await member.request('GET /api/runs/:id', { params: { id } }),
    await member.request('GET /api/workflows/:name/stats', { params: { name } }),
    await team.admin.all('GET /api/audit'),
  );
  await expect.poll(() => received.length, { timeout: 40_000 }).toBe(3 * (2 * DUMMY_SECRETS.length + 3));

  const backup = await team.admin.request('POST /api/backups');
  const archive = await team.admin.request('GET /api/backups/:name', { params: { name: backup.name } });
  const entries = await readdir(team.dataDir, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const places = {
    replies: JSON.stringify(replies),
    webhooks: received.join().replaceAll('\u200b', ''),
    backup: Buffer.concat(Object.values(unzipSync(new Uint8Array(await archive.arrayBuffer())))),
    data: Buffer.concat(await Promise.all(files.map((file) => readFile(file)))),
  };
  for (const [place, content] of Object.entries(places)) {
    expect(content.includes('psql postgres://app:[redacted]@db.example.com'), place).toBe(true);
    const leaked = DUMMY_SECRETS.filter(({ secret }) => content.includes(secret)).map(({ kind }) => kind);
    expect(leaked, place).toEqual([]);
  }
}, 180_000);
