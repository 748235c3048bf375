import { describe, expect, it, vi } from 'vitest';
import {
  chainWorkflow,
  createFolder,
  oneStateWorkflow,
  setUpRunner,
  startScriptedOpenai,
} from '../../testing/harness.ts';
import { call, inTurn, lastMessage, say, send } from '../../testing/ollama.ts';

const workflow = oneStateWorkflow();
const DONE = send('DONE');
const READ = call('Read', { file_path: 'pages.mjs' });

describe('thinking', () => {
  it('goes back with the result of the call that it led to', async () => {
    const { go, requests } = await setUpRunner(inTurn({ ...READ, thinking: 'I should look first.' }, DONE), {
      workflow,
    });
    await go();
    expect(requests[1].messages.slice(-2)).toMatchObject([
      { role: 'assistant', thinking: 'I should look first.', tool_calls: [{ function: { name: 'Read' } }] },
      { role: 'tool', tool_name: 'Read' },
    ]);
  });

  it('is dropped before any output when the context is full', async () => {
    const reads = ['a', 'b'].map((name) => ({
      ...call('Read', { file_path: name }),
      thinking: `On ${name}. `.repeat(900),
    }));
    const root = createFolder({ a: 'first file\n'.repeat(40), b: 'second file' });
    const { go, requests } = await setUpRunner(inTurn(...reads, DONE), { workflow, root });
    await go({ numCtx: 6000 });
    const sent = JSON.stringify(requests[2].messages);
    expect(['On a.', 'first file', 'On b.'].map((text) => sent.includes(text))).toEqual([false, true, true]);
  });

  const thinkOptions = async (model, levels, settings = {}, script = () => DONE) => {
    const states = levels.map((thinking_level) => ({ thinking_level }));
    const { go, requests } = await setUpRunner(script, { workflow: chainWorkflow(states), ...settings });
    expect((await go({ model })).exit).toBe(0);
    return requests.map(({ think }) => think);
  };

  it('has its level passed to any model', async () =>
    expect(await thinkOptions('qwen3', ['off', 'minimal', 'Medium', 'high', 'xhigh', 'on'])).toEqual([
      false,
      'low',
      'medium',
      'high',
      'max',
      true,
    ]));

  it('is never off or "max" for gpt-oss, whatever it is named', async () =>
    expect(await thinkOptions('mine', ['off', 'max'], { shown: { details: { family: 'gptoss' } } })).toEqual([
      'low',
      'high',
    ]));

  it('stays on where an older Ollama refuses the level', async () => {
    const script = ({ think }) =>
      typeof think === 'string'
        ? { status: 400, error: `think value "${think}" is not supported for this model` }
        : DONE;
    expect(await thinkOptions('qwen3', ['max', 'off'], { version: '0.17.6' }, script)).toEqual([
      'high',
      true,
      false,
    ]);
  });
});

describe("Ollama's version", () => {
  it.each(['0.12.5', '0.9.6'])('%s is refused, since it would cut the prompt', async (version) => {
    const { go, requests } = await setUpRunner(() => DONE, { workflow, version });
    expect((await go()).last.error).toMatch(/too old.*0\.12\.6 or newer/);
    expect(requests).toEqual([]);
  });

  it.each(['0.12.6', '0.100.0-rc1', '1.0.0', '0.0.0', null])('%s is taken', async (version) =>
    expect((await (await setUpRunner(() => DONE, { workflow, version })).go()).exit).toBe(0),
  );
});

describe.each([
  ['the MLX runner', 'small', { details: { format: 'safetensors' } }],
  ['a cloud model', 'gpt-oss:120b-cloud', {}],
  ['a copy of a cloud model', 'mine', { remote_host: 'https://ollama.com:443' }],
])('%s, which ignores `format`,', (_, model, shown) => {
  it.each(['auto', 'raw'])('is told in the prompt what the schema would enforce (%s)', async (toolMode) => {
    const { go, requests } = await setUpRunner(inTurn(say('Hm.'), DONE), { workflow, shown });
    expect((await go({ model, toolMode })).exit).toBe(0);
    expect(requests.map(({ format }) => format)).toEqual([undefined, undefined]);
    expect(lastMessage(requests[1])).toMatch(/nothing but one call of: Read.*transition/);
    expect(JSON.stringify(requests[1]).replaceAll('\\', '')).toContain('"enum":["pages.mjs"');
  });
});

it('is found through OLLAMA_HOST, after OLLAMA_URL', async () => {
  const { go, url } = await setUpRunner(() => DONE, { workflow });
  vi.stubEnv('OLLAMA_HOST', url.replace('http://127.0.0.1', '0.0.0.0'));
  expect((await go({ ollamaUrl: undefined })).exit).toBe(0);
  vi.stubEnv('OLLAMA_URL', (await startScriptedOpenai(() => DONE)).url);
  expect((await go({ ollamaUrl: undefined })).last.error).toMatch(
    /does not answer like Ollama.*--openai-url/,
  );
});
