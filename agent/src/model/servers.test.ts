import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { resolveSettings } from '../launch/options.ts';
import {
  chainWorkflow,
  listNotices,
  oneStateWorkflow,
  setUpRunner,
  startScriptedOllama,
  startScriptedOpenai,
  writeRouting,
} from '../testing/harness.ts';
import { call, inTurn, lastMessage, send } from '../testing/ollama.ts';
import { listAvailableModels } from './servers.ts';

const DONE = send('DONE');
const askedModels = ({ requests }) => requests.map(({ model }) => model);
const sentKeys = ({ headers }) => [...new Set(headers.map(({ authorization }) => authorization))];

describe('with both servers', () => {
  async function setUp(states) {
    const openai = await startScriptedOpenai(() => DONE, {
      models: [{ id: 'text-embedding' }, { id: 'served' }],
    });
    const models = { small: ['tools'], 'pulled:latest': ['tools'], served: ['tools'] };
    const ollama = await setUpRunner(() => DONE, { workflow: chainWorkflow(states), models });
    return {
      openai,
      ollama,
      go: (flags = {}) => ollama.go({ openaiUrl: openai.url, maxRetries: 0, ...flags }),
    };
  }

  it("each state's model is asked where it is listed", async () => {
    const { go, openai, ollama } = await setUp([
      { model: 'small' },
      { model: 'served' },
      {},
      { model: 'pulled' },
    ]);
    expect(listNotices(await go({ model: undefined }))).not.toContain('does not list');
    expect([askedModels(ollama), askedModels(openai)]).toEqual([
      ['small', 'pulled'],
      ['served', 'served'],
    ]);
  });

  it('a model that neither has is not answered by another', async () => {
    const { go, openai } = await setUp([{ model: 'missing' }]);
    expect([(await go()).last.error, openai.requests]).toEqual([
      expect.stringContaining('ollama pull missing'),
      [],
    ]);
  });

  it('one that is down stops only its own states', async () => {
    const { go, openai, ollama } = await setUp([{ model: 'small' }, { model: 'other' }]);
    await openai.close();
    expect([(await go()).last.error, askedModels(ollama)]).toEqual([
      expect.stringContaining('No server answers'),
      ['small'],
    ]);
  });

  it('the models of both are offered, as long as each answers', async () => {
    const { openai, ollama } = await setUp([{}]);
    const settings = resolveSettings({ openaiUrl: openai.url, ollamaUrl: ollama.url });
    expect(await listAvailableModels(settings)).toEqual({
      models: ['served', 'small', 'pulled:latest'],
      errors: [],
    });
    await openai.close();
    expect(await listAvailableModels(settings)).toMatchObject({
      models: { length: 3 },
      errors: [{ fault: 'busy' }],
    });
  });
});

it('model_routing sends one state to an OpenAI-compatible server', async () => {
  const openai = await startScriptedOpenai(() => DONE);
  const ollama = await setUpRunner(() => DONE, { workflow: chainWorkflow([{}, {}, {}]) });
  const config = writeRouting({ s1: { openai_url: openai.url, num_predict: 99 } });
  expect((await ollama.go({ config })).exit).toBe(0);
  expect([ollama.requests, openai.requests]).toMatchObject([
    { length: 2 },
    [{ model: 'small', max_tokens: 99 }],
  ]);
});

it.each([
  [{ ollama_url: 'a', openai_url: 'b' }, 'not both'],
  [{ key_variable: 'OPENAI_API_KEY_2' }, 'goes with'],
  [{ openai_url: 'b', key_variable: 'STATEWRIGHT_API_KEY' }, 'begins with OPENAI_API_KEY'],
  [{ openai_url: 'ftp://b' }, "is not a server's address"],
])('model_routing refuses %j', async (entry, message) => {
  const { go } = await setUpRunner(() => DONE);
  await expect(go({ config: writeRouting({ planning: entry }) })).rejects.toThrow(message);
});

describe('credentials', () => {
  const BASIC = `Basic ${btoa('ada:s3cret')}`;
  const withLogin = (url) => url.replace('://', '://ada:s3cret@');
  const readAllFiles = (folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));

  it('go each to its own server', async () => {
    const [usual, routed] = [await startScriptedOpenai(() => DONE), await startScriptedOpenai(() => DONE)];
    const ollama = await setUpRunner(() => DONE, {
      workflow: chainWorkflow([{}, {}, { model: 'scripted' }]),
    });
    vi.stubEnv('OLLAMA_API_KEY', 'one');
    vi.stubEnv('OPENAI_API_KEY', 'two\n');
    vi.stubEnv('OPENAI_API_KEY_GPU', 'three');
    const config = writeRouting({ s1: { openai_url: routed.url, key_variable: 'OPENAI_API_KEY_GPU' } });
    expect((await ollama.go({ openaiUrl: usual.url, config })).exit).toBe(0);
    expect([[...ollama.authorizations], sentKeys(usual), sentKeys(routed)]).toEqual([
      ['Bearer one'],
      ['Bearer two'],
      ['Bearer three'],
    ]);
  });

  it("never go to an address that only a workflow's ladder names, which may be of either kind", async () => {
    const [openai, ollama] = [await startScriptedOpenai(() => DONE), await startScriptedOllama(() => DONE)];
    const own = await startScriptedOpenai(() => DONE, { authorization: 'Bearer s3cret' });
    const states = [openai.url, `${ollama.url}/v1`, own.url].map((url) => ({
      model_ladder: [{ model: 'small', url }],
    }));
    const { go } = await setUpRunner(() => DONE, { workflow: chainWorkflow(states) });
    for (const name of ['OLLAMA_API_KEY', 'OPENAI_API_KEY', 'OPENAI_ADMIN_KEY', 'OPENAI_ORG_ID'])
      vi.stubEnv(name, 's3cret');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Key: s3cret');
    expect((await go({ openaiUrl: own.url })).exit).toBe(0);
    expect([openai, ollama, own].map(askedModels)).toEqual([['small'], ['small'], ['small']]);
    expect([sentKeys(openai), [...ollama.authorizations]]).toEqual([[undefined], [undefined]]);
    expect(JSON.stringify(openai.headers)).not.toContain('s3cret');
  });

  it.each([
    ['a wrong key', 's3cret', (url) => url],
    ['a key that no header can hold', 's3cret\nmore', (url) => url],
    ['a wrong password', '', withLogin],
  ])('stay out of events and saved runs when the fault is %s', async (_, key, toAddress) => {
    const { url } = await startScriptedOpenai(() => DONE, { authorization: 'Bearer right' });
    const { go, home } = await setUpRunner(() => DONE, { workflow: oneStateWorkflow() });
    vi.stubEnv('OPENAI_API_KEY', key);
    const config = writeRouting({ work: { openai_url: toAddress(url) } });
    const { events, last } = await go({ config, maxRetries: 0 });
    expect(last.error).toContain('[hidden]');
    expect(JSON.stringify([events, readAllFiles(home)])).not.toMatch(new RegExp(`s3cret|${BASIC}`));
  });

  it('are needed again to resume, from the variable or the flag', async () => {
    const glob = call('Glob', { pattern: '*' });
    const { go, url } = await setUpRunner(inTurn(glob, glob, DONE), {
      workflow: oneStateWorkflow(),
      authorization: BASIC,
    });
    const { id } = await go({ ollamaUrl: withLogin(url), maxSteps: 1 });
    expect((await go({ resume: id })).last.error).toMatch(
      /refused access.*OLLAMA_API_KEY, or user:password@/,
    );
    expect((await go({ resume: id, ollamaUrl: withLogin(url) })).last.event).toBe('aborted');
    vi.stubEnv('OLLAMA_HOST', withLogin(url));
    expect((await go({ resume: id })).exit).toBe(0);
  });

  it("are kept from the model's commands", async () => {
    const { go, requests, url } = await setUpRunner(
      inTurn(call('Bash', { command: 'env | grep -E "^O(PENAI|LLAMA)_"' }), DONE),
      { workflow: oneStateWorkflow() },
    );
    for (const name of ['OLLAMA_API_KEY', 'OPENAI_API_KEY', 'OPENAI_API_KEY_GPU']) vi.stubEnv(name, 's3cret');
    vi.stubEnv('OLLAMA_URL', withLogin(url));
    vi.stubEnv('OLLAMA_HOST', url);
    await go();
    expect(lastMessage(requests[1])).toContain(`OLLAMA_HOST=${url}`);
    expect(lastMessage(requests[1])).not.toContain('s3cret');
  });
});
