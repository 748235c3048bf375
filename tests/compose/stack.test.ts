import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createClient } from '@statewright/api/client';
import { decideApproval, waitAtGate } from '../support/gate.ts';
import { createGatewayClient } from '../support/stack.ts';

const PATIENTLY = { timeout: 120_000, interval: 1000 };
const token = randomBytes(24).toString('hex');
let compose, direct, editor;

beforeAll(async () => {
  const engine = await (process.env.COMPOSE_ENGINE === 'buildah'
    ? import('./buildah.ts')
    : import('./docker.ts'));
  compose = await engine.start({ STATEWRIGHT_ADMIN_TOKEN: token });
  direct = createGatewayClient(compose.gateway, token);
  editor = createGatewayClient(compose.editor, token);
}, 1_800_000);
afterAll(() => compose?.stop());

const health = () =>
  editor.request('GET', '/health').then(
    ({ status }) => status,
    () => 'down',
  );

it.each(['pocketbase', 'gateway', 'editor', 'runner'])(
  'runs %s as a user other than root',
  async (service) => {
    expect((await compose.exec(service, ['id', '-u'])).stdout.trim()).toBe('1000');
  },
);

it.each(['/', '/workflows/v1.2', '/frame.html'])(
  "serves %s as the gateway's own server does",
  async (path) => {
    const [served, expected] = await Promise.all([editor, direct].map(({ url }) => fetch(url + path)));
    expect(served.status).toBe(200);
    expect(await served.text()).toBe(await expected.text());
    expect(served.headers.get('content-security-policy')).toBe(
      expected.headers.get('content-security-policy'),
    );
  },
);

it("serves the client at the editor's address", async () => {
  const { gateway } = await editor.api('GET', '/api/me');
  for (const path of ['/client.tgz', '/sdk.tgz', new URL(gateway.client).pathname])
    expect((await fetch(editor.url + path)).headers.get('content-type')).toBe('application/gzip');
});

it("takes a run through its gate at the editor's address, and streams it", async () => {
  const { approval_id, run_id } = await waitAtGate(editor);
  for await (const event of createClient({ url: editor.url, token }).stream({ run_id })) {
    if (event.type === 'reset') await decideApproval(editor, approval_id);
    else if (event.run?.status === 'completed') break;
  }
  expect((await direct.api('GET', `/api/runs/${run_id}`)).state).toBe('shipped');
});

it.each(['pocketbase', 'gateway'])('loses nothing when %s restarts', async (service) => {
  const { approval_id } = await waitAtGate(editor);
  await compose.restart(service);
  await expect.poll(health, PATIENTLY).toBe(200);
  expect((await decideApproval(editor, approval_id)).status).toBe('approved');
});

it('has a runner that takes a run from the editor, under the one key that was made for it', async () => {
  const states = { a: { allowed_tools: [], on: { DONE: 'done' } }, done: { type: 'final' } };
  await editor.publish('short', { initial: 'a', states });
  const { id } = await editor.api('POST', '/api/runs', { workflow: 'short', model: 'echo' });
  await expect
    .poll(async () => (await editor.api('GET', `/api/runs/${id}`)).status, PATIENTLY)
    .toBe('completed');
  expect((await editor.api('GET', '/api/keys')).items.filter(({ role }) => role === 'runner')).toHaveLength(
    1,
  );
});

it("gives the runner document converters and none of the gateway's secrets", async () => {
  const { status, stdout } = await compose.exec('runner', [
    'sh',
    '-c',
    'pdftotext -v && pandoc -v && env && test ! -e /secrets',
  ]);
  expect(status).toBe(0);
  expect(stdout).not.toContain(token);
});

it("confines a run's commands in the runner's container", async () => {
  const script = 'cat /runner/key || echo NO-KEY; ls /workspace || echo NO-RUNS; pandoc -o a.docx </dev/null';
  const run_command = { command: 'bash try.sh', into: 'output', exit_code_into: 'exit_code' };
  const states = { a: { run_command, always: [{ target: 'done' }] }, done: { type: 'final' } };
  await editor.publish('confined', { initial: 'a', states });
  const files = [{ name: 'try.sh', content: Buffer.from(script).toString('base64') }];
  const { id } = await editor.api('POST', '/api/runs', { workflow: 'confined', model: 'small', files });
  const read = () => editor.api('GET', `/api/runs/${id}`);
  await expect.poll(async () => (await read()).status, PATIENTLY).toBe('completed');
  expect((await read()).snapshot.context).toEqual({
    exit_code: 0,
    output: expect.stringMatching(/Permission denied\nNO-KEY\n.*Permission denied\nNO-RUNS/),
  });
});

it('makes a backup', async () => {
  expect((await editor.api('POST', '/api/backups')).size).toBeGreaterThan(0);
});
