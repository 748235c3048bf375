import { execFileSync } from 'node:child_process';
import { createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toSignedEntity, Verifier } from '@sigstore/verify';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { makeMachine } from '../hosts/support/machine.ts';
import { decideApproval } from '../support/gate.ts';
import { createHookedAgent } from '../support/hooked-agent.ts';
import { CLI_PATH, ROOT, startStack } from '../support/stack.ts';

const README = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n';
const UNCHECKED = { initial: 'a', states: { a: { on: { DONE: 'b' } }, b: { type: 'final' } } };

let stack, machine, origin, base, fixed, receipt, key;
let clones = 0;

const git = (...args) =>
  machine
    .git(...args)
    .toString()
    .trim();
const cli = (...args) => machine.statewright(args);
const decode = ({ payload }) => JSON.parse(Buffer.from(payload, 'base64').toString());
const saveFile = (name, content) => (
  machine.write(join(machine.top, name), content),
  join(machine.top, name)
);

/** Runs a program in a fresh clone, on a machine that knows no gateway. */
function inFreshClone(program, args, more = {}) {
  const cwd = join(machine.top, `clone-${++clones}`);
  git('clone', '--no-local', origin, cwd);
  return machine.run(program, args, {
    cwd,
    more: { STATEWRIGHT_GATEWAY_URL: '', STATEWRIGHT_API_KEY: '', ...more },
  });
}
const verifyInClone = (...args) => inFreshClone(process.execPath, [CLI_PATH, 'verify', ...args]);

/** Commits a change on top of a commit, on a branch of its own. */
function commitOn(parent, files) {
  git('checkout', '--force', '-B', `branch-${++clones}`, parent);
  for (const [path, content] of Object.entries(files)) machine.write(path, content);
  git('add', '--', ...Object.keys(files));
  git('commit', '-m', 'Change');
  return git('rev-parse', 'HEAD');
}

async function runUnchecked(name, content) {
  git('checkout', '--force', '--detach', base);
  const agent = createHookedAgent(stack, machine);
  await agent.load(name);
  await agent.write('calc.js', content);
  await agent.send('DONE');
  git('commit', '-am', 'Unchecked');
  return agent.run();
}

beforeAll(async () => {
  [stack, machine] = await Promise.all([startStack(), makeMachine({ README })]);
  Object.assign(machine.env, {
    STATEWRIGHT_GATEWAY_URL: stack.url,
    STATEWRIGHT_API_KEY: await stack.makeKey(),
  });
  origin = join(machine.top, 'origin.git');
  git('init', '--bare', '--initial-branch=main', origin);
  git('branch', '-M', 'main');
  git('remote', 'add', 'origin', origin);
  machine.write('.git/hooks/pre-push', '#!/bin/sh\ncat > .git/pushed\n');
  expect((await cli('init', '--yes')).status).toBe(0);
  git('add', '.');
  git('commit', '-m', 'Set up');
  git('push', 'origin', 'main');
  base = git('rev-parse', 'HEAD');

  git('checkout', '-b', 'fix');
  machine.write('private-notes.txt', 'mine');
  const agent = createHookedAgent(stack, machine);
  await agent.hook('UserPromptSubmit', { prompt: '/statewright start bugfix add() subtracts' });
  await agent.bash('npm test');
  await agent.send('READY');
  await agent.edit('calc.js', 'a - b', 'a + b');
  await agent.write('helper.js', 'export const SOURCE_TEXT = 1;\n');
  await agent.edit('calc.test.js', 'add(2, 3), 5', 'add(2, 4), 6');
  machine.write('README', README.replace('one', 'ONE'));
  await agent.send('DONE');
  await agent.bash('npm test');
  await decideApproval(stack, (await agent.send('PASS')).approval_id);
  git('add', '--', 'calc.js', 'calc.test.js', 'helper.js', 'README');
  git('commit', '-m', 'Fix');
  git('push', 'origin', 'fix');
  fixed = git('rev-parse', 'HEAD');
  receipt = JSON.parse((await cli('receipt')).stdout);
  key = (await cli('receipt', '--public-key')).stdout;
}, 600_000);
afterAll(() => Promise.all([stack?.stop(), machine?.remove()]));

describe('a receipt', () => {
  it('says what was tested, checked and approved, and holds no source or private name', () => {
    const { subject, predicate } = decode(receipt);
    expect(subject[0].digest.gitTree).toBe(git('rev-parse', `${fixed}^{tree}`));
    expect(predicate).toMatchObject({
      repository: { remote: origin.replace('.git', ''), branch: 'fix', commit: base },
      workflow: { name: 'bugfix' },
      states: ['planning', 'implementing', 'testing', 'completed'],
      checks: [{ command: 'npm test', result: 'pass', counts: { passed: 1 }, failed_earlier: true }],
      approvals: [{ of: 'PASS', by: 'Admin token', concerns: [{ kind: 'changed', path: 'calc.test.js' }] }],
      changed_by_others: ['README'],
    });
    expect(JSON.stringify(predicate)).not.toMatch(/SOURCE_TEXT|a \+ b|private-notes|subtracts/);
  });

  it("is accepted by Sigstore's own DSSE verifier, unless it was altered", () => {
    const trust = { publicKey: () => ({ publicKey: createPublicKey(key), validFor: () => true }) };
    const verifier = new Verifier(trust, {
      tlogThreshold: 0,
      ctlogThreshold: 0,
      tsaThreshold: 0,
      timestampThreshold: 0,
    });
    const verify = (payload) => {
      const signatures = receipt.signatures.map(({ keyid, sig }) => ({
        keyid,
        sig: Buffer.from(sig, 'base64'),
      }));
      const content = {
        $case: 'dsseEnvelope',
        dsseEnvelope: { payloadType: receipt.payloadType, payload, signatures },
      };
      const material = { content: { $case: 'publicKey', publicKey: { hint: '' } }, tlogEntries: [] };
      return verifier.verify(toSignedEntity({ content, verificationMaterial: material }));
    };
    const payload = Buffer.from(receipt.payload, 'base64');
    expect(() => verify(payload)).not.toThrow();
    expect(() => verify(Buffer.concat([payload, Buffer.from(' ')]))).toThrow(/signature/);
  });

  it("travels with the push, and leaves the clone's own hook its input", async () => {
    expect(await verifyInClone('origin/fix')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('is verified'),
    });
    expect(machine.read('.git/pushed')).toContain(`refs/heads/fix ${fixed}`);
  });
});

describe('verify', () => {
  const withFiles = (commit, envelope = receipt, ...more) =>
    cli(
      'verify',
      commit,
      '--receipt',
      saveFile('receipt.json', envelope),
      '--key',
      saveFile('key.pem', key),
      ...more,
    );
  const expectFailure = ({ status, stdout }, cause) =>
    expect([status, stdout]).toEqual([1, expect.stringMatching(cause)]);

  it('takes a squashed commit, with or without a file that was untracked before', async () => {
    const squashed = git('commit-tree', `${fixed}^{tree}`, '-m', 'Other words');
    expect((await withFiles(squashed)).status).toBe(0);
    expect((await withFiles(commitOn(fixed, { 'private-notes.txt': 'mine' }))).status).toBe(0);
    expectFailure(await withFiles(commitOn(fixed, { 'private-notes.txt': 'other' })), /private-notes\.txt/);
  });

  it('names the file with one changed byte, in CI too', async () => {
    const commit = commitOn(fixed, { 'helper.js': 'export const SOURCE_TEXT = 2;\n' });
    git('push', 'origin', 'HEAD');
    expectFailure(await verifyInClone(commit), /differ from those that were tested\.\n {2}helper\.js\n\n/);
  });

  it('names a new file that was tested and not committed', async () => {
    git('checkout', '--force', '--detach', fixed);
    git('rm', '-q', 'helper.js');
    git('commit', '--amend', '-m', 'Fix');
    expectFailure(await withFiles('HEAD'), /tested\.\n {2}helper\.js\n\n/);
  });

  it.each([
    ['another file', { 'other.js': '' }],
    ['the same file', { README: README.replace('eight', 'EIGHT') }],
  ])('says that the same change was tested on another base, which changed %s', async (_, files) => {
    commitOn(base, files);
    git('cherry-pick', fixed);
    expectFailure(await withFiles('HEAD'), /same change was tested on another base/);
  });

  it('refuses an altered receipt and a forged one', async () => {
    const statement = decode(receipt);
    statement.predicate.workflow.name = 'tdd';
    const payload = JSON.stringify(statement);
    const altered = { ...receipt, payload: Buffer.from(payload).toString('base64') };
    expectFailure(await withFiles(fixed, altered), /signature does not match/);
    const message = `DSSEv1 28 ${receipt.payloadType} ${Buffer.byteLength(payload)} ${payload}`;
    const sig = sign(null, Buffer.from(message), generateKeyPairSync('ed25519').privateKey).toString(
      'base64',
    );
    expectFailure(await withFiles(fixed, { ...altered, signatures: [{ sig }] }), /signature does not match/);
    expectFailure(await withFiles(fixed, '{"payload"'), /no Statewright receipt/);
  });

  it("refuses another repository's receipt, though the files are the same", async () => {
    git('remote', 'set-url', 'origin', 'https://example.com/other/repository.git');
    const result = await withFiles(fixed);
    git('remote', 'set-url', 'origin', origin);
    expectFailure(result, /another repository/);
  });

  it.each([
    [
      '.statewright/receipt-key.pem',
      String(generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' })),
    ],
    ['.statewright/config.json', '{"required_workflows": ["research"]}'],
    ['.statewright/workflows/bugfix.json', JSON.stringify(UNCHECKED)],
  ])('refuses a pull request that changes %s', async (path, content) => {
    const commit = commitOn(fixed, { [path]: content });
    expectFailure(await cli('verify', commit, '--base', base), `a person must review it instead.\n  ${path}`);
  });

  it('exits 2 on bad usage', async () => {
    const results = [
      cli('verify', 'nowhere'),
      cli('verify', '--format', 'pdf'),
      cli('verify', '--key', 'README'),
    ];
    expect((await Promise.all(results)).map(({ status }) => status)).toEqual([2, 2, 2]);
  });

  it('keeps an old receipt valid after the key is rotated and the gateway restarted', async () => {
    await stack.api('POST', '/api/receipt-keys');
    await stack.restart();
    const [old, fresh] = [
      key,
      JSON.parse((await cli('receipt', '--run', decode(receipt).predicate.run.id)).stdout),
    ];
    expectFailure(await withFiles(fixed, fresh), /signature/);
    key = (await cli('receipt', '--public-key')).stdout;
    expect(key.endsWith(old)).toBe(true);
    expect([(await withFiles(fixed)).status, (await withFiles(fixed, fresh)).status]).toEqual([0, 0]);
  });

  it('refuses a weaker workflow than the one required', async () => {
    await stack.publish('unchecked', UNCHECKED);
    git('checkout', '--force', '--detach', base);
    await runUnchecked('unchecked', 'weak');
    expect((await cli('verify', '--key', saveFile('key.pem', key))).status).toBe(0);
    const required = ['--key', saveFile('key.pem', key)];
    expectFailure(
      await cli('verify', ...required, '--workflow', 'bugfix'),
      /"unchecked", but "bugfix" is required/,
    );
    expectFailure(await cli('verify', ...required, '--base', base), /"unchecked", but "everyday" or/);
  });

  it('never takes a run in observe mode', async () => {
    await stack.publish('watching', { ...UNCHECKED, meta: { mode: 'observe' } });
    await runUnchecked('watching', 'observed');
    expectFailure(await cli('verify', '--key', saveFile('key.pem', key)), /observe mode/);
  });

  it("takes a workflow from the repository's own file only once CI has published it", async () => {
    const file = '.statewright/workflows/local.yaml';
    machine.write(file, '\uFEFFinitial: a\r\nstates:\r\n  a: {on: {DONE: b}}\r\n  b: {type: final}\r\n');
    expect(await runUnchecked('local', 'draft')).toMatchObject({ status: 'completed', draft: true });
    expectFailure(await cli('verify', '--key', saveFile('key.pem', key)), /followed a draft/);

    const more = { STATEWRIGHT_API_KEY: await stack.makeKey('ci') };
    for (let push = 0; push < 2; push++)
      expect(
        (await machine.statewright(['workflows', 'push', file, '--publish'], { more })).stdout,
      ).toContain('version 1 is published');
    expect(await runUnchecked('local', 'published')).toMatchObject({ version: 1, draft: false });
    expect((await cli('verify', '--key', saveFile('key.pem', key))).status).toBe(0);
  });
});

describe('in CI', () => {
  const readYaml = (path) => parse(readFileSync(join(ROOT, 'integrations', path), 'utf8'));
  const runScript = (script, more) => inFreshClone('bash', ['-eo', 'pipefail', '-c', script], more);

  it.each([
    ['', 0, '✅'],
    ['tdd', 1, '❌'],
  ])("the GitHub action's steps, requiring %j, exit %d", async (workflow, status, mark) => {
    const summary = saveFile('summary.md', '');
    const script = readYaml('github/action.yml').runs.steps.map(({ run }) => `(${run})`);
    const result = await runScript(script.join('\n'), {
      GITHUB_ACTION_PATH: join(ROOT, 'integrations/github'),
      GITHUB_STEP_SUMMARY: summary,
      ...{ WORKFLOW: workflow, BASE: base, COMMIT: fixed, REMOTE: origin },
    });
    expect([result.status, result.stderr]).toEqual([status, '']);
    expect(machine.read(summary)).toMatch(
      new RegExp(`^### ${mark}.*\\| Check \\| tests: npm test passed`, 's'),
    );
  });

  it('the GitHub workflow and its action pass actionlint', () => {
    const folder = join(machine.top, 'linted');
    git('init', folder);
    machine.write(
      join(folder, '.github/workflows/statewright.yml'),
      readFileSync(join(ROOT, 'integrations/github/statewright.yml'), 'utf8'),
    );
    machine.write(
      join(folder, '.statewright-action/integrations/github/action.yml'),
      readFileSync(join(ROOT, 'integrations/github/action.yml'), 'utf8'),
    );
    expect(execFileSync('actionlint', { cwd: folder, encoding: 'utf8' })).toBe('');
  });

  it("the GitLab job's script verifies the merge request", async () => {
    const program = `statewright() { "${process.execPath}" "${CLI_PATH}" "$@"; }`;
    const script = [program, ...readYaml('gitlab/statewright.yml').statewright.script].join('\n');
    const more = { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' };
    expect((await runScript(script, { ...more, CI_COMMIT_SHA: fixed })).status).toBe(0);
    expect((await runScript(script, { ...more, CI_COMMIT_SHA: base })).status).toBe(1);
  });
});

it('finds runs by repository, branch, commit, date and words, and totals them', async () => {
  const { id } = decode(receipt).predicate.run;
  const find = async (query) =>
    (await stack.api('GET', `/api/runs?${new URLSearchParams(query)}`)).items.map((run) => run.id);
  const today = new Date().toISOString().slice(0, 10);
  expect(
    await find({
      repository: origin,
      branch: 'fix',
      commit: base.slice(0, 7),
      workflow: 'bugfix',
      until: today,
    }),
  ).toEqual([id]);
  for (const q of [id, 'SUBTRACTS admin add()']) expect(await find({ q })).toEqual([id]);
  for (const query of [
    { repository: 'example.com/x' },
    { commit: 'abcdef0' },
    { until: '2020-01-01' },
    { q: 'subtracts never' },
  ])
    expect(await find(query)).toEqual([]);
  const { workflows } = await stack.api(
    'GET',
    `/api/insights?${new URLSearchParams({ repository: origin, since: '2020-01-01' })}`,
  );
  expect(workflows.find(({ workflow }) => workflow === 'bugfix')).toMatchObject({
    completed: 1,
    tests_weakened: 1,
    sent_back: 0,
  });
});
