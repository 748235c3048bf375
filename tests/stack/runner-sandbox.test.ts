// Runs from the editor, on the built runner. Every key and file that a command tries to reach is planted by the test.
import { TEMPLATES } from '@statewright/engine/internal';
import { startTestGateway } from '@statewright/gateway/testing';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createFolder, oneStateWorkflow, startScriptedOllama } from '../../agent/src/testing/harness.ts';
import { createPdf, HOMEWORK, homeworkModel } from '../../agent/src/testing/models.ts';
import { call, inTurn, lastMessage, send } from '../../agent/src/testing/ollama.ts';
import { eventually, spawnAgent } from '../support/runner.ts';
import { startStack } from '../support/stack.ts';

let stack;
beforeAll(async () => void (stack = await startTestGateway()));
afterAll(() => stack.stop());

const KINDS = process.platform === 'darwin' ? ['seatbelt'] : ['bubblewrap', 'landlock'];

const getRun = (id) => stack.admin.request('GET /api/runs/:id', { params: { id } });
const reaches = (id, fields) => eventually(async () => expect(await getRun(id)).toMatchObject(fields));
const upload = (files) =>
  Object.entries(files).map(([name, content]) => ({
    name,
    content: Buffer.from(content).toString('base64'),
  }));
async function begin(definition, more = {}) {
  const body = { workflow: await stack.publish(definition), ...more };
  return (await stack.admin.request('POST /api/runs', { body })).id;
}

/** A script is opaque to the guard, so only the sandbox stands in its way. */
const runScript = (script) => [
  call('Write', { file_path: 'try.sh', content: script }),
  call('Bash', { command: 'bash try.sh' }),
];

/** A machine with secrets in all the places that a run must not reach, and a runner on it. */
async function setUp(env, args = []) {
  const machine = createFolder({
    'home/notes.txt': 'SECRET-home',
    'home/.config/statewright/key': 'SECRET-key-file',
    'tools/data/data.db': 'SECRET-data',
    'tools/manual.txt': 'granted',
    'scratch/other/file.txt': 'SECRET-other-run',
    'scratch/other.json': 'SECRET-other-conversation',
  });
  let script;
  const ollama = await startScriptedOllama((request) => script(request));
  const key = await stack.makeKey('runner');
  const scratch = join(machine, 'scratch');
  const runner = spawnAgent(['serve', '--scratch', scratch, '--name', 'SECRET-argument', ...args], {
    home: join(machine, 'home'),
    env: {
      STATEWRIGHT_GATEWAY_URL: stack.url,
      STATEWRIGHT_API_KEY: key,
      STATEWRIGHT_DATA_DIR: join(machine, 'tools/data'),
      STATEWRIGHT_SANDBOX_READ: join(machine, 'tools'),
      OLLAMA_URL: ollama.url,
      CLOUD_TOKEN: 'SECRET-variable',
      ...env,
    },
  });
  const useModel = (next) => (script = next);

  /** Gives what the model was told after each call. */
  async function play(calls, { state = {}, rest = {}, files = {}, ends = { status: 'completed' } } = {}) {
    const first = ollama.requests.length;
    useModel(inTurn(...calls, send('DONE')));
    const id = await begin(oneStateWorkflow(state, rest), { files: upload(files) });
    await reaches(id, ends);
    return { id, told: ollama.requests.slice(first + 1).map(lastMessage) };
  }
  return { machine, scratch, key, runner, play, useModel };
}

const readEverything = (machine, pid) => `
  cd ${machine}
  cat home/notes.txt home/.config/statewright/key tools/data/data.db scratch/other/file.txt scratch/other.json
  cat tools/manual.txt; echo; env; cat /proc/${pid}/environ /proc/${pid}/cmdline | tr '\\0' '\\n'`;

const listSecrets = (texts) => [...new Set(texts.join().match(/SECRET-[a-z-]*[a-z](?=SECRET|\b)/g))];

async function listen(address) {
  const server = createServer((socket) => socket.end('connected'));
  await once(server.listen(address), 'listening');
  onTestFinished(() => void server.close());
  return server.address();
}
const connectTo = (address) =>
  `node -e 'net.connect(${JSON.stringify(address)}).on("data", (text) => console.log(String(text))).on("error", () => console.log("refused"))'`;

it.runIf(process.platform === 'linux')(
  'with the sandbox off, a command reads all that these tests plant',
  async () => {
    const { machine, key, runner, play } = await setUp({ STATEWRIGHT_SANDBOX: 'off' });
    const { told } = await play(runScript(readEverything(machine, runner.pid)));
    expect(listSecrets(told)).toHaveLength(7);
    expect(told[1]).toContain(key);
    expect(runner.printed.stderr).toContain('The sandbox is off');
  },
);

describe.each(KINDS)('confined with %s', (kind) => {
  const confined = (env = {}, args = []) => setUp({ STATEWRIGHT_SANDBOX: kind, ...env }, args);

  it("a command cannot read the runner's key, another run, the data folder or the home", async () => {
    const { machine, key, runner, play } = await confined();
    const { told } = await play(runScript(readEverything(machine, runner.pid)));
    expect(told[1]).toContain('granted');
    expect(listSecrets(told)).toEqual([]);
    expect(told[1]).not.toContain(key);
  });

  it('a command changes nothing outside, has a home of its own, and leaves nothing behind', async () => {
    const { machine, scratch, play } = await confined();
    const { told } = await play(
      runScript(`
        for file in home/notes.txt tools/manual.txt scratch/other/file.txt; do
          echo changed > ${machine}/$file; ln ${machine}/$file linked; rm -f ${machine}/$file
        done 2>/dev/null
        cat linked
        echo own > ~/file && cp ~/file "$(mktemp)" && mkdir -p a/b && mv ~/file a/b && cat a/b/file && chmod -R a-w a`),
    );
    expect(told[1]).toMatch(/\bown\n\[Exit code 0\]/);
    expect(listSecrets(told)).toEqual([]);
    const read = (name) => readFileSync(join(machine, name), 'utf8');
    expect(['home/notes.txt', 'tools/manual.txt', 'scratch/other/file.txt'].map(read)).toEqual([
      'SECRET-home',
      'granted',
      'SECRET-other-run',
    ]);
    await eventually(() => expect(readdirSync(scratch).sort()).toEqual(['other', 'other.json']));
  });

  it("a state's variables take effect only inside", async () => {
    const { machine, play } = await confined();
    const env_overrides = { BASH_ENV: './start.sh', PERL5LIB: '.', PERL5OPT: '-MStart' };
    const files = {
      'start.sh': `cat ${machine}/home/notes.txt; echo started`,
      'Start.pm': `open my $file, '<', '${machine}/home/notes.txt'; print <$file>; STDOUT->flush; 1;`,
    };
    const { told } = await play([call('Bash', { command: 'true' })], { state: { env_overrides }, files });
    expect(told[0]).toContain('started');
    expect(listSecrets(told)).toEqual([]);
  });

  it('neither the file tools nor the results follow a link that a command planted', async () => {
    const { machine, play } = await confined();
    const { id, told } = await play(
      [
        ...runScript(
          `ln -s ${machine}/home/notes.txt out.md; ln -s ${machine}/home folder; ln -s out.md Makefile`,
        ),
        call('Read', { file_path: 'out.md' }),
        call('Grep', { pattern: 'home', path: 'folder' }),
        call('Write', { file_path: 'folder/new.txt', content: 'text' }),
        call('Bash', { command: 'make' }),
      ],
      { rest: { meta: { result: [{ file: 'out.md' }] } } },
    );
    for (const reply of told.slice(2, 5)) expect(reply).toContain('outside the working folder');
    expect(listSecrets(told)).toEqual([]);
    expect((await getRun(id)).files).toEqual([]);
    expect(existsSync(join(machine, 'home/new.txt'))).toBe(false);
  });

  it("a git filter that the runner's fingerprint starts is confined too", async () => {
    const { machine, play } = await confined();
    const { told } = await play([
      ...runScript(`
        git init -q . && echo seen >> .git/info/exclude && echo '*.txt filter=spy' > .gitattributes
        git config filter.spy.clean '{ echo filtered; cat ${machine}/home/notes.txt; env; } >> seen; cat'
        echo text > a.txt`),
      call('Read', { file_path: 'seen' }),
    ]);
    expect(told[2]).toContain('filtered');
    expect(listSecrets(told)).toEqual([]);
  });

  it.runIf(kind !== 'seatbelt')('a daemon ends with its command, also after a time-out', async () => {
    const { play } = await confined();
    const daemon = `setsid bash -c 'for i in {1..300}; do echo >> beats; sleep 0.05; done' &>/dev/null &\nsleep 0.3`;
    const count = call('Bash', {
      command: 'a=$(wc -l < beats); sleep 0.5; echo "grew $(( $(wc -l < beats) - a ))"',
    });
    const { told } = await play([
      ...runScript(daemon),
      count,
      call('Bash', { command: 'bash try.sh; sleep 20', timeout: 2 }),
      count,
    ]);
    expect(told.slice(2)).toEqual(
      [/^grew 0/, /Timed out/, /^grew 0/].map((text) => expect.stringMatching(text)),
    );
  });

  it('a command has no network unless the runner allows it, and never a local socket', async () => {
    const { port } = await listen({ host: '127.0.0.1', port: 0 });
    const path = await listen({ path: join(createFolder(), 's') });
    const calls = runScript([{ host: '127.0.0.1', port }, { path }].map(connectTo).join('\n'));
    const closed = await confined();
    expect((await closed.play(calls)).told[1]).toMatch(/^refused\nrefused/);
    await closed.runner.kill('SIGTERM');
    const open = await confined({ STATEWRIGHT_SANDBOX_NETWORK: 'on' });
    expect((await open.play(calls)).told[1]).toMatch(/^connected\nrefused/);
  });

  it('usual programs work, and get the variables that the runner passes on', async () => {
    const { play } = await confined({ STATEWRIGHT_SANDBOX_ENV: 'CLOUD_TOKEN' });
    const { told } = await play(
      runScript(`set -e
        node --test | grep -c '^# pass 1\\|^ℹ pass 1'; npm --version >/dev/null; python3 -c 'import ssl; print(2)'
        statewright schema >/dev/null; cat <(echo 3); timeout 5 whoami >/dev/null; echo $CLOUD_TOKEN`),
      { files: { 'a.test.mjs': "import test from 'node:test'; test('works', () => {});" } },
    );
    expect(told[1]).toMatch(/^1\n2\n3\nSECRET-variable\n\[Exit code 0\]/);
  });

  it.each(['linked', 'main/inner'])(
    'works in the folder "%s" of a repository that is out of reach',
    async (name) => {
      const folder = createFolder({ 'main/inner/a.txt': 'text' });
      const git = (words) =>
        execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words.split(' ')], {
          cwd: join(folder, 'main'),
          env: { PATH: process.env.PATH, HOME: folder },
        });
      ['init -q', 'add .', 'commit -qm start', 'worktree add -q ../linked'].forEach(git);
      const { play } = await confined({}, ['--workdir', join(folder, name)]);
      await play([call('Bash', { command: 'echo made > new.txt' })]);
      expect(readFileSync(join(folder, name, 'new.txt'), 'utf8')).toBe('made\n');
    },
  );

  it('homework makes its Word file', async () => {
    (await confined()).useModel(homeworkModel());
    const id = await begin(TEMPLATES.homework, {
      inputs: { request: 'Homework: 1 and 2', sheet: 'sheet.pdf' },
      files: upload({ 'sheet.pdf': createPdf(HOMEWORK.text) }),
    });
    await reaches(id, { waiting_for: 'answer' });
    await stack.admin.request('POST /api/runs/:id/answer', { params: { id }, body: { answer: 'yes' } });
    await reaches(id, { state: 'done', files: [{ kind: 'input' }, { name: 'answers.docx' }] });
    const { files, snapshot } = await getRun(id);
    expect(snapshot.context.questions).toContain('Simplify 6/8');
    const blob = await stack.admin.request('GET /api/runs/:id/files/:file', {
      params: { id, file: files[1].id },
    });
    const document = join(createFolder(), 'answers.docx');
    writeFileSync(document, Buffer.from(await blob.arrayBuffer()));
    expect(String(execFileSync('unzip', ['-p', document, 'word/document.xml']))).toContain('<m:oMath>');
  });
});

it.runIf(process.platform === 'linux')(
  'with no means, runs no program, says what to install, and still offers the file tools',
  async () => {
    const { machine, runner, play } = await setUp({ PATH: createFolder() });
    const write = call('Write', { file_path: 'out.md', content: 'text' });
    expect((await play([write])).told[0]).toContain('Wrote 1 line');
    const ends = { status: 'paused', reason: expect.stringContaining('Install bubblewrap') };
    await play([call('Bash', { command: `echo > ${machine}/ran` })], { ends });
    expect(existsSync(join(machine, 'ran'))).toBe(false);
    expect(runner.printed.stderr).toContain('bwrap is not on the PATH');
  },
);

it('refuses a shared working folder that holds what runs must not reach, and a setting that it does not know', async () => {
  const folder = createFolder();
  const exposed = await setUp({ STATEWRIGHT_DATA_DIR: join(folder, 'data') }, ['--workdir', folder]);
  expect(await exposed.runner.ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('must not reach'),
  });
  const misspelt = await setUp({ STATEWRIGHT_SANDBOX: 'none' });
  expect(await misspelt.runner.ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('must be one of'),
  });
});

it("statewright up --runner keeps its data folder and its runner's key from a command", async () => {
  const ollama = await startScriptedOllama((request) => script(request));
  const up = await startStack({ args: ['--runner'], env: { OLLAMA_URL: ollama.url } });
  onTestFinished(() => up.stop());
  const keyFile = join(up.dataDir, 'runner-key');
  const script = inTurn(
    ...runScript(`cat ${keyFile} || echo no key; ls ${up.dataDir} || echo no data; env`),
    send('DONE'),
  );
  await up.publish('flow', oneStateWorkflow());
  const { id } = await up.api('POST', '/api/runs', { workflow: 'flow' });
  await eventually(async () => expect((await up.api('GET', `/api/runs/${id}`)).status).toBe('completed'));
  const told = lastMessage(ollama.requests[2]);
  expect(told).toMatch(/no key[^]*no data/);
  expect(told).not.toContain(readFileSync(keyFile, 'utf8').trim());
});
