// Keeps a data folder of this version as a fixture, with what the API said of it: `npm run keep-release`.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { waitAtGate } from './gate.ts';
import { addMember } from './people.ts';
import { ROOT, createScratchFolder, startStack } from './stack.ts';

const { version } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
const folder = join(ROOT, 'tests/stack/fixtures/releases', version);
if (existsSync(folder)) throw new Error(`${version} is kept already, and a released fixture never changes.`);

const dataDir = await createScratchFolder('release');
const stack = await startStack({ dataDir });

async function startHookedSession(session, workflow) {
  const hook = (event) => stack.api('POST', '/api/hook', { host: 'claude-code', session, ...event }, key);
  const { stamp } = await hook({ event: 'start', project: '/project' });
  const tool = (name, args) => stack.tool(key, name, { ...args, _session: stamp });
  const { run_id } = await tool('load_workflow', { name: workflow });
  const [start, fixed] = ['1', '2'].map((digit) => digit.repeat(40));
  let tree = { root: '/project', id: start };
  await hook({ event: 'tree', trees: [tree] });
  function observeEdit(path, weakened) {
    const file = { path, status: 'modified', version: fixed, added: 1, removed: 1 };
    const changes = { since: start, files: [...(tree.changes?.files ?? []), file], weakened };
    const diff = changes.files.map(({ path }) => ({ path, patch: '@@ -1 +1 @@\n-a\n+b' }));
    const id = String(changes.files.length + 1).repeat(40);
    const manifest = {
      repository: { remote: 'example.com/team/shop', branch: 'main', commit: start },
      tree: id,
      files: [{ path, mode: '100644', id: fixed }],
      untracked: [],
    };
    tree = { ...tree, id, changes, diff, manifest };
  }
  async function use(id, name, input, weakened = []) {
    const files = { [input.file_path]: { real: `/project/${input.file_path}`, exists: true } };
    const facts = { root: '/project', cwd: '/project', temp: [], files };
    const { verdict } = await hook({ event: 'call', id, call: { tool: name, input }, facts, trees: [tree] });
    if (verdict !== 'allow') return;
    if (name === 'Edit') observeEdit(input.file_path, weakened);
    const tests = { runner: 'pytest', end: 'finished', passed: 2, failed: 0, skipped: 0, failures: [] };
    await hook({
      event: 'result',
      id,
      status: 'done',
      trees: [tree],
      ...(name === 'Bash' && { exit_code: 0, tests }),
    });
  }
  return { run_id, send: (event) => tool('transition', { event }), use };
}

const key = await stack.makeKey();
const member = await addMember(stack);
const waiting = await waitAtGate(stack, { note: 'Größe 计划' });

const finished = await startHookedSession('finished', 'bugfix');
await finished.use('refused', 'Bash', { command: 'echo x > a.py' });
await finished.send('READY');
await finished.use('fix', 'Edit', { file_path: 'a.py', old_string: 'a', new_string: 'b' });
await finished.send('DONE');
await finished.use('tests', 'Bash', { command: 'pytest' });
await finished.send('PASS');

const weakened = await startHookedSession('weakened', 'bugfix');
await weakened.send('READY');
const skip = { path: 'test_a.py', kind: 'skipped', detail: 'test_a is skipped' };
await weakened.use('skip', 'Edit', { file_path: skip.path, old_string: 'a', new_string: 'b' }, [skip]);
await weakened.send('DONE');
await weakened.use('tests', 'Bash', { command: 'pytest' });
const { approval_id } = await weakened.send('PASS');

const active = await startHookedSession('active', 'bugfix');
await active.send('READY');
for (const file_path of ['a.py', 'b.py', 'c.py'])
  await active.use(file_path, 'Edit', { file_path, old_string: 'a', new_string: 'b' });

const on = { GO: { invoke: 'gate', on_complete: 'end' } };
await stack.api('PUT', '/api/workflows/draft', {
  initial: 'a',
  team: 'kept',
  states: { a: { on }, end: { type: 'final' } },
});
await stack.publish('extension', {
  extends: 'bugfix',
  states: { testing: { extra_commands: ['make docs'] } },
});
await stack.api('POST', '/api/runs', { workflow: 'gate', files: [{ name: 'a.txt', content: 'YQ==' }] });
await stack.api('POST', '/api/webhooks', { name: 'chat', url: 'http://127.0.0.1:9/', enabled: false });
await stack.api('PUT', '/api/upstreams/shop', {
  transport: 'stdio',
  command: 'shop',
  env: { TOKEN: 'x' },
  enabled: false,
});

// Read after a restart, so that the answers come from the store alone.
await stack.kill('SIGINT');
await stack.restart();
const runs = (await stack.api('GET', '/api/runs')).items.map(({ id }) => `runs/${id}`);
const paths = [
  ...['users', 'keys', 'approvals', 'audit', 'webhooks', 'upstreams', 'workflows/gate', 'workflows/draft'],
  ...[
    'workflows/extension',
    'receipt-keys',
    `runs/${finished.run_id}/receipt`,
    `approvals/${approval_id}/diff`,
  ],
  ...runs.flatMap((run) => [run, `${run}/events`, `${run}/definition`, `${run}/diff`]),
];
const answers = {};
for (const path of paths) answers[path] = await stack.api('GET', `/api/${path}`);
await stack.stop();

await mkdir(folder, { recursive: true });
await writeFile(join(folder, 'data.db.gz'), gzipSync(await readFile(join(dataDir, 'pb_data/data.db'))));
const kept = { key, email: member.email, password: member.password, waiting, answers };
await writeFile(join(folder, 'kept.json'), `${JSON.stringify(kept).replaceAll(stack.url, '{url}')}\n`);
await rm(dataDir, { recursive: true });
