import { readdirSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { decideApproval } from '../support/gate.ts';
import { ROOT, createScratchFolder, startStack } from '../support/stack.ts';

const RELEASES = join(ROOT, 'tests/stack/fixtures/releases');

it.each(readdirSync(RELEASES))('opens a data folder of %s whole, and its runs go on', async (version) => {
  const dataDir = await createScratchFolder('release');
  await mkdir(join(dataDir, 'pb_data'));
  await writeFile(
    join(dataDir, 'pb_data/data.db'),
    gunzipSync(await readFile(join(RELEASES, version, 'data.db.gz'))),
  );
  const stack = await startStack({ dataDir, env: { STATEWRIGHT_RETENTION_DAYS: '0' } });
  onTestFinished(() => stack.stop().then(() => rm(dataDir, { recursive: true })));
  const kept = await readFile(join(RELEASES, version, 'kept.json'), 'utf8');
  const { key, email, password, waiting, answers } = JSON.parse(kept.replaceAll('{url}', stack.url));

  // A later version may add fields, and may have recorded things of its own since it started.
  for (const [path, answer] of Object.entries(answers)) {
    const now = await stack.api('GET', `/api/${path}`);
    if (path === 'audit') now.items = now.items.slice(-answer.items.length);
    expect(now, path).toMatchObject(answer);
  }

  expect((await stack.request('POST', '/api/sign-in', { email, password }, '')).status).toBe(200);
  await decideApproval(stack, waiting.approval_id);
  expect(await stack.api('GET', `/api/runs/${waiting.run_id}`)).toMatchObject({
    status: 'completed',
    context: { note: 'Größe 计划' },
  });

  const call = { tool: 'Write', input: { file_path: 'fourth.py', content: 'x' } };
  const facts = { root: '/project', cwd: '/project', temp: [] };
  const reply = await stack.api(
    'POST',
    '/api/hook',
    { host: 'claude-code', session: 'active', event: 'call', id: 'later', call, facts },
    key,
  );
  expect(reply.reason).toContain('You can still change a.py, b.py and c.py');
});
