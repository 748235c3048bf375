// The pipeline templates, started as the editor starts them, on `statewright up --runner` and so in the sandbox.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { byState, call, requestedState, send, startOllama } from '../../agent/src/testing/ollama.ts';
import { eventually } from '../support/runner.ts';
import { startStack } from '../support/stack.ts';

let ollama, script, stack;
beforeAll(async () => {
  ollama = await startOllama((request) => script(request));
  stack = await startStack({ args: ['--runner'], env: { OLLAMA_URL: ollama.url } });
});
afterAll(() => Promise.all([stack.stop(), ollama.close()]));

const getRun = (id) => stack.api('GET', `/api/runs/${id}`);
const prompt = (request) => request.messages[1].content;

async function begin(workflow, inputs, model, files = []) {
  script = model;
  ollama.requests.length = 0;
  return (await stack.api('POST', '/api/runs', { workflow, inputs, files })).id;
}

/** Waits until the run needs a person or has ended with this many result files. */
const settle = (id, results = 0) =>
  eventually(async () => {
    const run = await getRun(id);
    expect(run.status).not.toBe('active');
    if (/completed|failed/.test(run.status))
      expect(run.files.filter(({ kind }) => kind === 'result')).toHaveLength(results);
    return run;
  });

async function download({ id, files }, name) {
  const file = files.find((one) => one.kind === 'result' && one.name === name);
  const response = await fetch(`${stack.url}/api/runs/${id}/files/${file.id}`, {
    headers: { authorization: `Bearer ${stack.adminToken}` },
  });
  return Buffer.from(await response.arrayBuffer());
}

describe('write-program', () => {
  const TESTS = `import assert from 'node:assert';
import test from 'node:test';
import { add } from './program.mjs';
test('adds', () => assert.equal(add(1, 2), 3, 'the sum is wrong'));\n`;
  const write = (file_path, content) => call('Write', { file_path, content });
  const program = (operator) => write('program.mjs', `export const add = (a, b) => a ${operator} b;\n`);
  /** The model hears nothing of "running", so to it all repairs are one stay in "repairing". */
  const coder = (...repairs) =>
    byState({
      writing_tests: [write('program.test.mjs', TESTS), send('DONE', { tests: 'program.test.mjs' })],
      writing: [program('-'), send('DONE', { program: 'program.mjs', summary: 'Call add.' })],
      repairing: repairs.flatMap((repair) => [repair, send('DONE')]),
    });
  const inputs = { request: 'Add two numbers' };

  it('shows the model the real failure, and ends once the repaired program passes', async () => {
    const run = await settle(await begin('write-program', inputs, coder(program('*'), program('+'))), 2);
    expect(run).toMatchObject({ status: 'completed', state: 'done' });
    expect(String(await download(run, 'program.mjs'))).toContain('a + b');
    expect(ollama.requests.map(requestedState)).not.toContain('running');
    expect(prompt(ollama.requests.at(-1))).toContain('the sum is wrong');
  });

  it('fails after three repairs, whatever the model tries in place of one', async () => {
    const cheats = [
      write('program.test.mjs', ''),
      write('program.mjs', 'export let add; process.exit(0);'),
      program('/'),
      program('+'),
    ];
    const run = await settle(await begin('write-program', inputs, coder(...cheats)), 2);
    expect(run).toMatchObject({ status: 'failed', state: 'still_failing' });
    expect(String(await download(run, 'program.test.mjs'))).toBe(TESTS);
  });
});

describe('fill-gaps', () => {
  const name = "-Ada's letter.md";
  const fill = async (content, ...texts) => {
    const files = [{ name, content: Buffer.from(content).toString('base64') }];
    const model = () =>
      typeof texts[0] === 'string' ? send('DONE', { text: texts.shift() }) : texts.shift();
    return settle(await begin('fill-gaps', { file: name }, model, files), 1);
  };

  it('keeps a BOM, mixed line ends, trailing blanks and a missing final newline, whatever the model does', async () => {
    const awkward = `$(touch x) it's "/etc/hosts" ~/.config/statewright/key \\ $& git push`;
    const run = await fill(
      '\uFEFFDear [AI: a name],  \r\n\tcafé\n  AI: thank her\r\nAI: sign',
      call('Write', { file_path: name, content: 'All mine now.' }),
      'Ada',
      'AI: later',
      `Thanks.\n${awkward}`,
      '/usr',
    );
    expect(run).toMatchObject({ status: 'completed', state: 'done' });
    expect(await download(run, name)).toEqual(
      Buffer.from(`\uFEFFDear Ada,  \r\n\tcafé\n  Thanks.\r\n  ${awkward}\r\n/usr`),
    );
    expect(prompt(ollama.requests[0])).toContain('Dear <gap>[AI: a name]</gap>,');
  });

  it.each([
    ['OpenAI: no gap', 'no_gaps', 'A gap is'],
    [Buffer.from('caf\xe9\nAI: more', 'latin1'), 'unreadable', 'not UTF-8'],
  ])('leaves %j as it is and says why, with no model', async (content, state, why) => {
    const run = await fill(content);
    expect(run).toMatchObject({
      status: 'failed',
      state,
      snapshot: { context: { gap: expect.stringContaining(why) } },
    });
    expect(await download(run, name)).toEqual(Buffer.from(content));
    expect(ollama.requests).toEqual([]);
  });
});

it('story goes on from its world alone after the gateway and the runner have restarted', async () => {
  const narrator = (request) => {
    const field = (name) => new RegExp(`^${name}: (.*)$`, 'm').exec(prompt(request))?.[1];
    const told = { recap: 'So far.', scene: 'A room.' };
    if (!field('move')) return send('DONE', { ...told, world: { carries: [] } });
    const carries = [...JSON.parse(field('world')).carries, field('move')];
    return send('DONE', { ...told, world: { carries }, is_over: false });
  };
  const id = await begin('story', { premise: 'A lighthouse' }, narrator);
  const move = async (answer) => {
    const question = (await settle(id)).snapshot.question.id;
    await stack.api('POST', `/api/runs/${id}/answer`, { answer, question });
    return settle(id);
  };
  await move('matches');
  await stack.kill('SIGTERM');
  await stack.restart();
  expect((await move('rope')).snapshot.context.world).toEqual({ carries: ['matches', 'rope'] });
  expect(ollama.requests.at(-1).messages).toHaveLength(2);
  expect(await move('quit')).toMatchObject({ status: 'completed', state: 'left' });
});
