import { MAX_DIFF_CHARACTERS } from '@statewright/api/diffs';
import { expect, it } from 'vitest';
import { useCheckout } from './testing/checkout.ts';
import { startRun } from './testing/run.ts';

const checkout = useCheckout();

async function observeDiff(before, after, script = 'true') {
  checkout.commit(before);
  const run = await startRun(checkout);
  checkout.write(after);
  checkout.sh(script);
  return (await run.observe()).diff;
}

it('gives the hunks of each file, tests and settings first', async () => {
  const before = { 'calc.py': 'a\r\nb\r\n', 'gone.py': 'x\n', 'tests/test_calc.py': '', 'run.sh': 'true\n' };
  const after = { 'calc.py': 'a\r\nc\r\n', 'tests/test_calc.py': 'pass\n' };
  expect(await observeDiff(before, after, 'rm gone.py; chmod +x run.sh')).toEqual([
    { path: 'tests/test_calc.py', patch: '@@ -1,0 +1,1 @@\n+pass' },
    { path: 'calc.py', patch: '@@ -1,2 +1,2 @@\n a\n-b\n+c' },
    { path: 'gone.py', patch: '@@ -1,1 +1,0 @@\n-x' },
    { path: 'run.sh', patch: '' },
  ]);
});

it('only names binary, generated and secret-looking files', async () => {
  const secret = [
    '.env',
    'api/.env.local',
    'prod.env',
    'config/secrets.yml',
    'tls/server.key',
    'id_rsa',
    '.npmrc',
  ];
  const shown = ['.env.example', 'src/secrets.ts', 'secrets/vault.py', 'keyboard.json'];
  const diff = await observeDiff(
    { a: '' },
    {
      ...Object.fromEntries([...secret, ...shown].map((path) => [path, 'words\n'])),
      'deploy.txt': '-----BEGIN OPENSSH PRIVATE KEY-----\nwords\n',
      'logo.png': '\0words',
      'yarn.lock': 'words\n',
    },
  );
  expect(Object.fromEntries(diff.map(({ path, hidden, patch }) => [path, patch ? 'shown' : hidden]))).toEqual(
    {
      ...Object.fromEntries(secret.map((path) => [path, 'secret'])),
      ...Object.fromEntries(shown.map((path) => [path, 'shown'])),
      'deploy.txt': 'secret',
      'logo.png': 'binary',
      'yarn.lock': 'generated',
    },
  );
});

it('bounds each file and the whole, and gives the room to tests first', async () => {
  const long = 'a line of some length\n'.repeat(5000);
  const files = Object.fromEntries([...'abcdefg'].map((name) => [`${name}.txt`, long]));
  const diff = await observeDiff(
    { a: '' },
    { ...files, 'a.min': 'x'.repeat(50_000), 'z.test.js': '// new\n' },
  );
  expect(diff[0]).toEqual({ path: 'z.test.js', patch: '@@ -1,0 +1,1 @@\n+// new' });
  expect(diff[1]).toEqual({ path: 'a.min', patch: '', hidden: 'too_large' });
  expect(diff[2].patch.split('\n').length + diff[2].lines_cut).toBe(5001);
  expect(diff.at(-1)).toEqual({ path: 'g.txt', patch: '', hidden: 'too_large' });
  expect(diff.map(({ patch }) => patch).join('').length).toBeLessThanOrEqual(MAX_DIFF_CHARACTERS);
});

it('sends no contents with share_diffs off, even if the agent turns it on', async () => {
  const diff = await observeDiff(
    { '.statewright/config.json': '{"share_diffs": false}' },
    { '.statewright/config.json': '{}', 'calc.py': 'words\n' },
  );
  expect(diff).toEqual(
    ['.statewright/config.json', 'calc.py'].map((path) => ({ path, patch: '', hidden: 'not_shared' })),
  );
});
