import { describe, expect, it } from 'vitest';
import {
  chainWorkflow,
  createFolder,
  listNotices,
  obedientModel,
  oneStateWorkflow,
  setUpRunner,
  startScriptedOpenai,
} from '../../testing/harness.ts';
import { call, inTurn, lastMessage, offeredTools, say, send } from '../../testing/ollama.ts';

const DONE = send('DONE');
const READ = call('Read', { file_path: 'pages.mjs' });
const part = (fields, name, json) => ({ tool_calls: [{ ...fields, function: { name, arguments: json } }] });

async function run(script, { workflow = oneStateWorkflow(), root, flags, ...settings } = {}) {
  const server = await startScriptedOpenai(script, settings);
  const { go, read } = await setUpRunner(() => DONE, { workflow, root });
  const result = await go({ ollamaUrl: undefined, openaiUrl: server.url, ...flags });
  return {
    ...result,
    requests: server.requests,
    read,
    calls: result.all('tool_call').map(({ subject }) => subject),
  };
}

it.each(['auto', 'raw'])('fixes a bug under the rules, and counts the tokens (%s)', async (toolMode) => {
  const { exit, read, all, requests } = await run(obedientModel(), {
    workflow: 'bugfix',
    flags: { toolMode },
  });
  expect([exit, read('pages.mjs')]).toEqual([0, expect.stringContaining('ceil')]);
  expect(offeredTools(requests[0])).not.toContain('Edit');
  expect(requests[0]).toMatchObject({ model: 'small', max_tokens: 4096, temperature: 0.2 });
  expect(all('llm_response')[0]).toMatchObject({ prompt_tokens: 100, completion_tokens: 10 });
});

it('holds a model that writes prose to a schema, with no tools beside it', async () => {
  const { exit, requests } = await run(inTurn(READ, say('Hm.'), DONE));
  expect([exit, requests[2].tools, offeredTools(requests[2]).at(-1)]).toEqual([0, undefined, 'transition']);
});

describe('a streamed reply', () => {
  it.each([
    [{ reasoning_content: 'Look.' }],
    [{ reasoning: 'Look.' }],
    [{ reasoning: 'Look.', reasoning_content: 'Look.' }],
  ])('has its thinking in %j sent back with the result', async (delta) => {
    const deltas = [delta, part({ index: 0 }, 'Read', '{"file_path": "pages.mjs"}')];
    const { requests } = await run(inTurn({ deltas }, DONE));
    expect(requests[1].messages.at(-2)).toMatchObject({
      content: '',
      reasoning: 'Look.',
      reasoning_content: 'Look.',
    });
  });

  const [A, B] = ['{"pattern": "a"}', '{"pattern": "b"}'];
  it.each([
    ['interleaved', [part({ index: 0 }, 'Glob'), part({ index: 1 }, 'Glob', B), part({ index: 0 }, null, A)]],
    ['with one index', [part({ index: 0, id: 'x' }, 'Glob', A), part({ index: 0, id: 'y' }, 'Glob', B)]],
    ['with no index', [part({ id: 'x' }, 'Glob', A), part({ id: 'y' }, 'Glob'), part({}, '', B)]],
    [
      'with the name repeated',
      [part({ index: 0 }, 'Glob'), part({ index: 0 }, 'Glob', A), part({ index: 1 }, 'Glob', B)],
    ],
    [
      'as an object, or encoded twice',
      [part({ index: 0 }, 'Glob', JSON.parse(A)), part({ index: 1 }, 'Glob', JSON.stringify(B))],
    ],
  ])('may give its calls %s', async (_, deltas) =>
    expect((await run(inTurn({ deltas }, DONE))).calls).toEqual(['a', 'b', 'DONE']),
  );

  it.each(['{"file_path": "a", "content": "x', '["a"]'])(
    'with the arguments %j has no call made, and the model is told why',
    async (json) => {
      const deltas = [part({ index: 0 }, 'Glob', A), part({ index: 1 }, 'Write', json)];
      const { calls, requests } = await run(inTurn({ deltas }, DONE));
      expect([calls, lastMessage(requests[1])]).toEqual([
        ['DONE'],
        expect.stringContaining('not a valid JSON object'),
      ]);
    },
  );

  it('that is cut off has only its whole calls made', async () => {
    const torn = part({ index: 1 }, 'Write', '');
    const { calls, requests } = await run(
      inTurn(
        { deltas: [part({ index: 0 }, 'Glob', A), torn], cut: true },
        { deltas: [torn], cut: true },
        DONE,
      ),
    );
    expect([calls, lastMessage(requests[2])]).toEqual([['a', 'DONE'], expect.stringContaining('cut off')]);
  });

  it.each([
    ['loses its connection', { ...READ, drop: true }],
    ['ends early', { ...READ, unfinished: true }],
    ['ends in an error', { ...READ, failure: 'Failed to parse input at pos 9: the context size' }],
    ['is a 503', { status: 503, error: 'Loading model' }],
  ])('that %s is asked for again', async (_, fault) => {
    const result = await run(inTurn(fault, DONE));
    expect([result.calls, listNotices(result)]).toEqual([
      ['DONE'],
      expect.stringContaining('Trying again (1 of 3)'),
    ]);
  });
});

describe('what a server refuses', () => {
  const VLLM = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set';
  it.each([
    ['vLLM', { status: 400, error: VLLM }],
    ['an older vLLM', { status: 400, body: { object: 'error', message: VLLM } }],
    ['llama.cpp', { status: 500, error: 'tools param requires --jinja flag' }],
  ])('%s with no tool calls gets a schema instead', async (_, refusal) => {
    const script = (request) => (request.tools ? refusal : DONE);
    expect((await run(script)).exit).toBe(0);
    expect((await run(script, { flags: { toolMode: 'native' } })).last.error).toContain('--tool-mode');
  });

  it('a schema gives way to a required call', async () => {
    const replies = inTurn(say('Hm.'), DONE);
    const { exit, requests } = await run((request) =>
      request.response_format
        ? { status: 400, error: "Invalid schema for response_format 'tool_call'" }
        : replies(),
    );
    expect([exit, requests.at(-1).tool_choice]).toEqual([0, 'required']);
  });

  it('each optional field is left out from then on', async () => {
    const fields = [
      'chat_template_kwargs',
      'reasoning_effort',
      'stream_options',
      'temperature',
      'max_tokens',
      'reasoning_content',
    ];
    const replies = inTurn({ ...READ, thinking: 'Look.' }, DONE);
    const script = (request) => {
      const field = fields.find((name) => JSON.stringify(request).includes(`"${name}"`));
      const hint = field === 'max_tokens' ? " Use 'max_completion_tokens' instead." : '';
      return field ? { status: 400, error: `Unsupported parameter: '${field}'.${hint}` } : replies();
    };
    const { exit, requests } = await run(script, { workflow: oneStateWorkflow({ thinking_level: 'high' }) });
    expect([exit, requests.length, requests.at(-1).max_completion_tokens]).toEqual([0, 8, 4096]);
  });

  it('a refusal that nothing mends ends the run with its words', async () => {
    const { last, requests } = await run(() => ({ status: 400, error: 'temperature is cursed' }));
    expect([last.error, requests.length]).toEqual([expect.stringContaining('temperature is cursed'), 2]);
  });

  it('an unknown model is named, with those that there are', async () => {
    const result = await run(() => ({ status: 404, error: 'The model `big` does not exist.' }), {
      flags: { model: 'big' },
    });
    expect(result.last.error).toMatch(/has no model "big".*--model/);
    expect(listNotices(result)).toContain('does not list "big". It has: small.');
  });
});

it('sends a thinking level both as the standard field and to the chat template', async () => {
  const workflow = chainWorkflow([{ thinking_level: 'off' }, { thinking_level: 'high' }, {}]);
  const { requests } = await run(() => DONE, { workflow });
  expect(requests.map((one) => [one.reasoning_effort, one.chat_template_kwargs?.enable_thinking])).toEqual([
    ['none', false],
    ['high', true],
    [undefined, undefined],
  ]);
});

describe('the context', () => {
  const files = Object.fromEntries(
    [1, 2, 3, 4].map((number) => [number, `line of file ${number}\n`.repeat(200)]),
  );
  const reads = Object.keys(files).map((file_path) => call('Read', { file_path }));
  const keepsFirstFile = async (script, settings) => {
    const { exit, requests } = await run(script, { root: createFolder(files), ...settings });
    expect([exit, lastMessage(requests.at(-1))]).toEqual([0, expect.stringContaining('line of file 4')]);
    return JSON.stringify(requests.at(-1)).includes('line of file 1');
  };
  const loaded = { models: [{ loaded_instances: [{ id: 'small', config: { context_length: 5000 } }] }] };

  it('is kept whole while it fits', async () =>
    expect(await keepsFirstFile(inTurn(...reads, DONE))).toBe(true));

  it.each([
    ['vLLM', { models: [{ id: 'small', max_model_len: 5000 }] }],
    ['llama.cpp', { models: [{ id: 'small', meta: { n_ctx: 5000 } }] }],
    ['LM Studio', { routes: { '/api/v1/models': loaded } }],
  ])('is trimmed to the size that %s reports', async (_, settings) =>
    expect(await keepsFirstFile(inTurn(...reads, DONE), settings)).toBe(false),
  );

  it.each([
    {
      status: 400,
      error: 'request (2009 tokens) exceeds the available context size (1024 tokens), try increasing it',
    },
    {
      status: 400,
      error:
        "This model's maximum context length is 4096 tokens. However, your request has 5000 input tokens.",
    },
    {
      status: 400,
      body: {
        error: 'The number of tokens to keep from the initial prompt is greater than the context length.',
      },
    },
    { failure: 'Context size has been exceeded.' },
  ])('is trimmed after %j', async (refusal) =>
    expect(await keepsFirstFile(inTurn(...reads, refusal, DONE))).toBe(false),
  );

  it('loses nothing when only the longest reply would not fit', async () => {
    const error =
      "This model's maximum context length is 4096 tokens. However, you requested 4096 output tokens and your prompt contains at least 900 input tokens.";
    const replies = inTurn(...reads, DONE);
    expect(await keepsFirstFile((request) => (request.max_tokens ? { status: 400, error } : replies()))).toBe(
      true,
    );
  });
});

describe('a wrong address', () => {
  it('is named when nothing answers there', async () => {
    const gone = await startScriptedOpenai(() => DONE);
    await gone.close();
    const { last } = await run(() => DONE, { flags: { openaiUrl: gone.url, maxRetries: 0 } });
    expect(last.error).toMatch(/No server answers at .*ECONNREFUSED.*--openai-url/);
  });

  it.each([
    { status: 404, body: { detail: 'Not Found' } },
    { status: 200, body: { error: 'Unexpected endpoint or method.' } },
  ])('is named when the answer is %j', async (answer) =>
    expect((await run(() => answer)).last.error).toContain(
      'does not answer like an OpenAI-compatible server',
    ),
  );
});

it('stops at once while the server is silent', async () => {
  const stop = new AbortController();
  const { url } = await startScriptedOpenai(() => (stop.abort(), new Promise(() => {})));
  const { go } = await setUpRunner(() => DONE);
  expect((await go({ openaiUrl: url }, { signal: stop.signal })).exit).toBe(130);
});
