// A client that a common generator makes from the gateway's OpenAPI document, in a folder outside the checkout.
import Ajv from 'ajv/dist/2020.js';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { openSession } from '../../sdk/src/index.ts';
import { BUGGY, makeMachine } from '../hosts/support/machine.ts';
import { startStack } from '../support/stack.ts';
import { NODE_24, PINNED, TSC } from './app.ts';

const REVIEWER = `import { client } from './api/client.gen.js';
import { decideApproval, listApprovals, type Approval, type RunDetail } from './api/index.js';

client.setConfig({ baseUrl: process.argv[2], auth: process.argv[3] });

const hasPassed = ({ witnessed }: Approval) => witnessed.checks.some(({ result, current }) => result === 'pass' && current);
export const listEvents = ({ snapshot }: RunDetail): string[] => snapshot.transitions.map(({ event }) => event);
// @ts-expect-error
export const mistake = ({ snapshot }: RunDetail) => snapshot.shell === 'everything';

const { data } = await listApprovals({ query: { status: 'pending' }, throwOnError: true });
for (const approval of data.items) {
  const files = approval.witnessed.changes?.files.map(({ path }) => path);
  const status = hasPassed(approval) ? 'approved' : 'rejected';
  const body = { approval_id: approval.approval_id, status, review_note: \`I read \${files}.\` } as const;
  console.log((await decideApproval({ body, throwOnError: true })).data.status);
}
`;

let stack, machine, document, session;

beforeAll(async () => {
  [stack, machine] = await Promise.all([startStack(), makeMachine()]);
  vi.stubEnv('HOME', machine.home).stubEnv('XDG_STATE_HOME', '').stubEnv('XDG_CONFIG_HOME', '');
  document = await stack.api('GET', '/api/openapi.json');
  const PASS = { target: 'completed', guards: ['tests_passed'], requires_approval: true };
  await stack.publish('reviewed', { extends: 'bugfix', states: { testing: { on: { PASS } } } });
  const gateway = { url: stack.url, key: await stack.makeKey() };
  session = await openSession({ workflow: 'reviewed', gateway, cwd: machine.project, onNotice() {} });
}, 300_000);

afterAll(() => Promise.all([stack?.stop(), machine?.remove()]));

it('type-checks, and decides an approval on its evidence', async () => {
  const cwd = join(machine.top, 'reviewer');
  const run = async (...args) => {
    const { status, stdout, stderr } = await machine.run(NODE_24, args, { cwd });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  writeFileSync(join(cwd, 'reviewer.ts'), REVIEWER);
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    types: ['node'],
    typeRoots: [join(PINNED, '@types')],
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await run(join(PINNED, '.bin/openapi-ts'), '-i', `${stack.url}/api/openapi.json`, '-o', 'api');
  await run(TSC);

  const tools = session.wrapTools({
    write: { execute: ({ path, content }) => machine.write(path, content) },
    bash: {
      execute: ({ command }) => spawnSync(command, { shell: true, cwd: machine.project, env: machine.env }),
    },
  });
  const fix = { path: 'calc.js', content: BUGGY.replace('a - b', 'a + b') };
  await tools.call('write', fix);
  await session.transition('READY');
  await tools.call('write', fix);
  await session.transition('DONE');
  await tools.call('bash', { command: 'npm test' });
  const passing = session.transition('PASS');
  await expect.poll(() => session.run.status, { timeout: 60_000 }).toBe('waiting');

  expect(await run('reviewer.js', stack.url, await stack.makeKey('approver'))).toBe('approved\n');
  expect((await passing).text).toContain('I read calc.js.');
  expect(session.run.status).toBe('completed');
});

it("is sent what the document says, in every part of that run's record", async () => {
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const parts = ['', '/events', '/definition', '/report', '/diff', '/receipt'].map(
    (part) => `/api/runs/{id}${part}`,
  );
  for (const path of [
    ...parts,
    '/api/runs',
    '/api/approvals',
    '/api/templates',
    '/api/workflows',
    '/api/insights',
  ]) {
    const { schema } = document.paths[path].get.responses[200].content['application/json'];
    const validate = ajv.compile({ ...schema, components: document.components });
    validate(await stack.api('GET', path.replace('{id}', session.run.id)));
    expect(validate.errors, path).toBeNull();
    expect(validate({}), path).toBe(false);
  }
});
