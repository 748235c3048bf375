import { TEMPLATES } from '@statewright/engine/internal';
import { startTestGateway, tool } from '@statewright/gateway/testing';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  createBuggyProject,
  FIX,
  createFolder,
  obedientModel,
  oneStateWorkflow,
  startScriptedOllama,
  startScriptedOpenai,
} from '../../agent/src/testing/harness.ts';
import { HOMEWORK, homeworkModel, createPdf } from '../../agent/src/testing/models.ts';
import { call, inTurn, lastMessage, send, offeredTools } from '../../agent/src/testing/ollama.ts';
import { eventually, spawnAgent } from '../support/runner.ts';
import { ROOT, startStack } from '../support/stack.ts';

let stack;
beforeAll(async () => void (stack = await startTestGateway()));
afterAll(() => stack.stop());

const get = (route, id) => stack.admin.request(`GET /api/runs/:id${route}`, { params: { id } });
const reaches = (id, fields) => eventually(async () => expect(await get('', id)).toMatchObject(fields));
const firstEvent = (agent, name) =>
  eventually(() => agent.all(name)[0] ?? expect.fail(agent.printed.stdout + agent.printed.stderr));

/** A key, a home and a scripted Ollama, and a way to start sw-agent with them. */
async function member(script, role = 'agent', variables = {}) {
  const [key, ollama, home] = [await stack.makeKey(role), await startScriptedOllama(script), createFolder()];
  const env = {
    STATEWRIGHT_GATEWAY_URL: stack.url,
    STATEWRIGHT_API_KEY: key,
    OLLAMA_URL: ollama.url,
    ...variables,
  };
  return {
    key,
    home,
    requests: ollama.requests,
    start: (...args) => spawnAgent([...args, '--json-events'], { env, home }),
  };
}

async function decide(run_id, status, review_note = undefined) {
  const { approval_id } = await eventually(
    async () => (await get('', run_id)).pending_approval ?? expect.fail('none'),
  );
  await stack.admin.request('POST /api/approval-callback', { body: { approval_id, status, review_note } });
}

/** A script whose reply waits until `release` is called. */
function heldUp(reply) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { script: () => released.then(() => reply), release };
}

describe('sw-agent through the gateway', () => {
  const gated = oneStateWorkflow({ on: { DONE: { target: 'end', requires_approval: true } } });

  it("keeps the run there, with the model's cost and without the files' contents", async () => {
    const { start } = await member(obedientModel());
    const { status, all } = await start(
      '--workflow',
      await stack.publish(TEMPLATES.bugfix),
      '-t',
      'Fix it',
      '-w',
      createBuggyProject(),
      '--report',
    ).ended;
    const id = all('machine_loaded')[0].run_id;
    expect([status, (await get('', id)).status]).toEqual([0, 'completed']);
    expect(all('report')[0].report.total).toMatchObject({ model_calls: 6, tool_calls: 3 });
    expect(await get('/report', id)).toEqual(all('report')[0].report);
    expect(JSON.stringify(await get('/events', id))).not.toMatch(/Math\.|ceil/);
  });

  it('exits 3 at a gate, cannot approve itself, and goes on after a person has', async () => {
    const { start } = await member(() => send('DONE'));
    const paused = await start('--workflow', await stack.publish(gated), '-t', 'x').ended;
    const id = paused.all('machine_loaded')[0].run_id;
    expect([paused.status, (await start('--resume', id, '--approve').ended).status]).toEqual([3, 2]);
    await decide(id, 'approved');
    expect((await start('--resume', id).ended).status).toBe(0);
  });

  it('hears of a rejection that came while it was away', async () => {
    const { start, requests } = await member(() => send('DONE'));
    const id = (await start('--workflow', await stack.publish(gated), '-t', 'x').ended).all(
      'machine_loaded',
    )[0].run_id;
    await decide(id, 'rejected', 'Add a test.');
    await start('--resume', id).ended;
    expect(lastMessage(requests[1])).toContain('Add a test.');
  });

  it('waits with --wait, through a restart of the gateway', async () => {
    const { start, requests } = await member(() => send('DONE'));
    const agent = start('--workflow', await stack.publish(gated), '-t', 'x', '--wait');
    const { run_id } = await firstEvent(agent, 'machine_loaded');
    await decide(run_id, 'rejected', 'Not yet.');
    await eventually(() => expect(agent.all('approval_gate')).toHaveLength(2));
    await stack.restart();
    await decide(run_id, 'approved');
    expect((await agent.ended).status).toBe(0);
    expect(lastMessage(requests[1])).toContain('Not yet.');
  });

  it("takes a question's answer from the command line", async () => {
    const { start } = await member(() => send('DONE'));
    const asking = oneStateWorkflow({
      on: null,
      ask: { question: 'Which?', into: 'which' },
      always: [{ target: 'end' }],
    });
    const paused = await start('--workflow', await stack.publish(asking), '-t', 'x').ended;
    const id = paused.all('machine_loaded')[0].run_id;
    expect([paused.status, (await start('--resume', id, '--answer', 'This').ended).status]).toEqual([3, 0]);
    expect((await get('', id)).context.which).toBe('This');
  });

  it('makes no call once a person has stopped the run', async () => {
    const { script, release } = heldUp(call('Write', { file_path: 'late.txt', content: '' }));
    const { start, home, requests } = await member(script);
    const agent = start(
      '--workflow',
      await stack.publish(oneStateWorkflow({ allowed_tools: ['Read'] })),
      '-t',
      'x',
    );
    const { run_id } = await firstEvent(agent, 'machine_loaded');
    await eventually(() => expect(requests).toHaveLength(1));
    await stack.admin.request('POST /api/runs/:id/stop', { params: { id: run_id }, body: {} });
    release();
    expect([(await agent.ended).status, existsSync(join(home, 'late.txt'))]).toEqual([1, false]);
  });

  it('offers and calls only the proxied tools that the state lists', async () => {
    const shelf = createFolder({ 'price.txt': 'twelve euros' });
    const server = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
    await stack.admin.request('PUT /api/upstreams/:name', {
      params: { name: 'shelf' },
      body: { transport: 'stdio', command: process.execPath, args: [server, shelf] },
    });
    const path = join(shelf, 'price.txt');
    const { start, requests } = await member(
      inTurn(
        call('mcp__shelf__write_file', { path, content: 'free' }),
        call('mcp__shelf__read_text_file', { path }),
        send('DONE'),
      ),
    );
    const { status, all } = await start(
      '--workflow',
      await stack.publish(oneStateWorkflow({ allowed_tools: ['mcp__shelf__read_text_file'] })),
      '-t',
      'x',
    ).ended;
    expect(offeredTools(requests[0])).toEqual(['mcp__shelf__read_text_file', 'transition']);
    expect([status, all('guard_blocked').length, lastMessage(requests[2])]).toEqual([0, 1, 'twelve euros']);
  });
});

describe("sw-agent serve in a member's checkout", () => {
  it('does the state that run_agent hands over, and leaves the run to its agent when it cannot', async () => {
    const root = createBuggyProject();
    const { key, start } = await member(inTurn(FIX, send('DONE'), { status: 400, error: 'no luck' }));
    const mcp = (name, args) => tool(stack.as(key), name, args);
    const { run_id } = await mcp('load_workflow', {
      name: await stack.publish({ ...TEMPLATES.bugfix, initial: 'implementing' }),
    });
    expect((await mcp('run_agent', { task: 'Fix it' })).error).toContain('sw-agent serve');
    start('serve', '-w', root);
    const handed = await eventually(async () => {
      const result = await mcp('run_agent', { task: 'Fix it' });
      return result.error ? expect.fail(result.error) : result;
    });
    expect(handed).toMatchObject({ status: 'completed', summary: expect.stringContaining('Edit pages.mjs') });
    expect(readFileSync(join(root, 'pages.mjs'), 'utf8')).toContain('ceil');
    expect(await mcp('run_agent', { task: 'Test it' })).toMatchObject({
      status: 'failed',
      summary: expect.stringContaining('no luck'),
    });
    expect((await mcp('run_agent', { task: 'Look', workdir: '..' })).summary).toContain(
      'outside the working folder',
    );
    expect(await get('', run_id)).toMatchObject({ state: 'testing', status: 'active' });
    expect(JSON.stringify(await get('/events', run_id))).toContain('llm_response');
  });
});

describe('sw-agent serve with a runner key', () => {
  const begin = async (definition, more = {}) =>
    (
      await stack.admin.request('POST /api/runs', {
        body: { workflow: await stack.publish(definition), ...more },
      })
    ).id;

  it('takes homework from an uploaded PDF, across its own restart, to a .docx with equations', async () => {
    const { start } = await member(homeworkModel(), 'runner');
    const scratch = createFolder();
    const first = start('serve', '--scratch', scratch);
    const files = [{ name: 'sheet.pdf', content: createPdf(HOMEWORK.text).toString('base64') }];
    const id = await begin(TEMPLATES.homework, {
      inputs: { request: 'Homework: 1 and 2', sheet: 'sheet.pdf' },
      files,
    });
    await reaches(id, { waiting_for: 'answer' });
    await reaches(await begin(oneStateWorkflow(), { model: 'echo' }), { status: 'completed' });
    expect((await first.kill('SIGTERM')).status).toBe(0);
    await stack.admin.request('POST /api/runs/:id/answer', { params: { id }, body: { answer: 'yes' } });
    start('serve', '--scratch', scratch);
    await reaches(id, { state: 'done', files: [{ kind: 'input' }, { name: 'answers.docx' }] });

    const blob = await stack.admin.request('GET /api/runs/:id/files/:file', {
      params: { id, file: (await get('', id)).files[1].id },
    });
    const document = join(createFolder(), 'answers.docx');
    writeFileSync(document, Buffer.from(await blob.arrayBuffer()));
    expect(String(execFileSync('unzip', ['-p', document, 'word/document.xml']))).toContain('<m:oMath>');
    await eventually(() => expect(readdirSync(scratch)).toEqual([]));
  });

  it('leaves its run resumable when it dies, and the next runner goes on with its files', async () => {
    const { start, requests } = await member(
      inTurn(call('Write', { file_path: 'out.md', content: 'kept' }), heldUp().script, send('DONE')),
      'runner',
    );
    const first = start('serve');
    const id = await begin(oneStateWorkflow({}, { meta: { result: [{ file: 'out.md' }] } }));
    await eventually(() => expect(requests).toHaveLength(2));
    await first.kill('SIGKILL');
    await reaches(id, { status: 'paused' });
    start('serve');
    await stack.admin.request('POST /api/runs/:id/resume', { params: { id } });
    await reaches(id, { status: 'completed', files: [{ name: 'out.md', size: 4 }] });
  });

  it('works on as many runs at once as --jobs says, and no more', async () => {
    const { script, release } = heldUp(send('DONE'));
    const { start, requests } = await member(script, 'runner');
    const ids = [
      await begin(oneStateWorkflow()),
      await begin(oneStateWorkflow()),
      await begin(oneStateWorkflow()),
    ];
    const runner = start('serve', '--jobs', '2');
    await eventually(() => expect(requests).toHaveLength(2));
    release();
    await eventually(() => expect(runner.all('completed')).toHaveLength(3));
    const order = runner.printed.stdout.match(/(?<="event":")(machine_loaded|completed)/g);
    expect(order.slice(0, 3)).toEqual(['machine_loaded', 'machine_loaded', 'completed']);
    for (const id of ids) await reaches(id, { status: 'completed' });
  });

  it('does every run in the folder of --workdir, keeps its files, and lets no upload replace one', async () => {
    const root = createFolder({ 'notes.txt': 'mine' });
    const { start, requests } = await member(
      inTurn(
        call('Write', { file_path: 'out.md', content: 'from the first run' }),
        send('DONE'),
        call('Read', { file_path: 'out.md' }),
        send('DONE'),
      ),
      'runner',
    );
    expect((await start('serve', '--workdir', root, '--jobs', '2').ended).status).toBe(2);
    const ids = [await begin(oneStateWorkflow()), await begin(oneStateWorkflow())];
    start('serve', '--workdir', root);
    for (const id of ids) await reaches(id, { status: 'completed' });
    expect(lastMessage(requests[3])).toContain('from the first run');

    const files = [{ name: 'notes.txt', content: Buffer.from('theirs').toString('base64') }];
    await reaches(await begin(oneStateWorkflow(), { files }), {
      status: 'paused',
      reason: expect.stringContaining('would replace'),
    });
    expect(readFileSync(join(root, 'notes.txt'), 'utf8')).toBe('mine');
    expect(readdirSync(root).sort()).toEqual(['notes.txt', 'out.md']);
  });

  it('offers the models of both servers, and runs the one that is picked on its own server', async () => {
    const models = [{ id: 'served' }, { id: 'long'.repeat(60) }];
    const openai = await startScriptedOpenai(() => send('DONE'), { models, authorization: 'Bearer s3cret' });
    const { start, requests } = await member(() => send('DONE'), 'runner', {
      OPENAI_URL: openai.url,
      OPENAI_API_KEY: 's3cret',
    });
    start('serve', '--name', 'both');
    for (const model of ['served', 'scripted'])
      await reaches(await begin(oneStateWorkflow(), { model }), { status: 'completed' });
    expect([openai.requests, requests]).toMatchObject([[{ model: 'served' }], [{ model: 'scripted' }]]);
    expect(JSON.stringify(await stack.admin.request('GET /api/runners'))).toContain(
      '"name":"both","models":["served","scripted"]',
    );
  });

  it('pauses a run with the remedy when Ollama fails', async () => {
    (await member(() => ({ status: 404, error: "model 'big' not found" }), 'runner')).start('serve');
    await reaches(await begin(oneStateWorkflow(), { model: 'big' }), {
      status: 'paused',
      reason: expect.stringContaining('ollama pull big'),
    });
  });
});

it('statewright up --runner takes runs with no other set-up', async () => {
  const up = await startStack({ args: ['--runner'] });
  try {
    await up.publish('flow', oneStateWorkflow());
    const { id } = await up.api('POST', '/api/runs', { workflow: 'flow', model: 'echo' });
    await eventually(async () => expect((await up.api('GET', `/api/runs/${id}`)).status).toBe('completed'));
  } finally {
    await up.stop();
  }
});
