import { describe, expect, it } from 'vitest';
import {
  chainWorkflow,
  createFolder,
  listNotices,
  writeRouting,
  obedientModel,
  oneStateWorkflow,
  startScriptedOllama,
  setUpRunner,
} from '../testing/harness.ts';
import { BUSY, call, inTurn, lastMessage, OVERFLOW, say, send, startOllama } from '../testing/ollama.ts';

const workflow = oneStateWorkflow();
const DONE = send('DONE');

describe("Ollama's faults", () => {
  it('says how to start an Ollama that is down, and resumes once one is there', async () => {
    const gone = await startOllama(() => DONE);
    await gone.close();
    const { go, url } = await setUpRunner(() => DONE, { workflow });
    const { exit, last, id } = await go({ ollamaUrl: gone.url, maxRetries: 1 });
    expect([exit, last.event]).toEqual([1, 'agent_failed']);
    expect(last.error).toMatch(/does not answer at .*"ollama serve"/);
    expect((await go({ resume: id, ollamaUrl: `${url}/v1/` })).exit).toBe(0);
  });

  it('says how to get an unknown model, without retrying', async () => {
    const { go, requests } = await setUpRunner(() => DONE, { workflow, models: { other: ['tools'] } });
    expect((await go()).last.error).toContain('"ollama pull small"');
    expect(requests).toHaveLength(1);
  });

  it('says so when the address is not an Ollama', async () => {
    const { go, url } = await setUpRunner(() => DONE, { workflow });
    expect((await go({ ollamaUrl: `${url}/wrong` })).last.error).toContain('does not answer like Ollama');
  });

  it('finishes the job with a model that has no tool support, through a schema', async () => {
    const { go, requests } = await setUpRunner(obedientModel(), { models: { small: [] } });
    expect((await go()).exit).toBe(0);
    expect(requests.filter(({ tools }) => tools)).toHaveLength(1);
    expect(requests.at(-1).messages.map(({ role }) => role)).not.toContain('tool');
    expect(requests.at(-1).format.anyOf).toHaveLength(5);
  });

  it('names --tool-mode when native calls were insisted on', async () => {
    const { go } = await setUpRunner(obedientModel(), { models: { small: [] } });
    expect((await go({ toolMode: 'native' })).last.error).toMatch(/does not support tools.*--tool-mode/);
  });

  it('goes on without thinking where the model has none', async () => {
    const { go, requests } = await setUpRunner(() => DONE, {
      workflow: oneStateWorkflow({ thinking_level: 'high' }),
      models: { small: ['tools'] },
    });
    expect((await go()).exit).toBe(0);
    expect(requests.map(({ think }) => think)).toEqual(['high', undefined]);
  });

  it.each([
    ['a 503', BUSY],
    ['a reply that breaks off', { text: 'I will', drop: true }],
  ])('retries after %s', async (_, fault) => {
    const result = await (await setUpRunner(inTurn(fault, DONE), { workflow })).go();
    expect(listNotices(result)).toContain('Trying again (1 of 3)');
    expect(result.exit).toBe(0);
  });

  it('gives the remedy when the 503 lasts', async () => {
    const { go, requests } = await setUpRunner(() => BUSY, { workflow });
    expect((await go({ maxRetries: 1 })).last.error).toContain('OLLAMA_MAX_QUEUE');
    expect(requests).toHaveLength(2);
  });

  it('retries an error inside the stream with a changed prompt, and makes none of its calls', async () => {
    const broken = { ...call('Write', { file_path: 'a', content: '' }), failure: 'error parsing tool call' };
    const { go, requests } = await setUpRunner(inTurn(broken, broken, DONE), { workflow });
    const { exit, all } = await go();
    expect(new Set(requests.map(lastMessage)).size).toBe(3);
    expect(all('tool_call').map(({ name }) => name)).toEqual(['transition']);
    expect(exit).toBe(0);
  });

  it('tells the model that its reply was cut off', async () => {
    const { go, requests } = await setUpRunner(inTurn({ text: '{"name": "Write", "argu', cut: true }, DONE), {
      workflow,
    });
    await go();
    expect(lastMessage(requests[1])).toContain('cut off');
  });
});

describe('the context', () => {
  const files = Object.fromEntries(
    [1, 2, 3, 4, 5].map((number) => [`${number}.txt`, `line of file ${number}\n`.repeat(200)]),
  );
  const reads = Object.keys(files).map((file_path) => call('Read', { file_path }));

  it('never lets Ollama cut it', async () => {
    const { go, requests } = await setUpRunner(() => DONE, { workflow });
    await go();
    expect(requests[0]).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 16_384 } });
  });

  it('drops old output first, keeps the task, and tells both the model and the person', async () => {
    const { go, requests } = await setUpRunner(inTurn(...reads, DONE), {
      workflow,
      root: createFolder(files),
    });
    const result = await go({ numCtx: 6000 });
    const sent = JSON.stringify(requests.at(-1).messages);
    for (const kept of ['The last page is missing.', 'Output dropped', 'line of file 5'])
      expect(sent).toContain(kept);
    expect(sent).not.toContain('line of file 1');
    expect(listNotices(result)).toContain('Dropped older tool output');
    expect(requests).toHaveLength(6);
  });

  it('trims further when Ollama refuses the prompt all the same', async () => {
    const { go, requests } = await setUpRunner(inTurn(...reads, OVERFLOW, DONE), {
      workflow,
      root: createFolder(files),
    });
    expect((await go()).exit).toBe(0);
    const [refused, retried] = requests.slice(-2).map(({ messages }) => JSON.stringify(messages).length);
    expect(retried).toBeLessThan(refused * 0.6);
  });

  it('lets the model read again what was dropped', async () => {
    const { go, requests } = await setUpRunner(inTurn(...reads, reads[0], DONE), {
      workflow,
      root: createFolder(files),
    });
    await go({ numCtx: 6000 });
    expect(lastMessage(requests.at(-1))).toContain('line of file 1');
  });

  it('names --num-ctx when nothing can be dropped', async () => {
    const { go } = await setUpRunner(inTurn(reads[0], OVERFLOW), { workflow, root: createFolder(files) });
    expect((await go()).last.error).toMatch(/does not fit.*--num-ctx/);
  });
});

describe('routing', () => {
  it("prefers model_routing, then the state's model, then --model, then default_model", async () => {
    const other = await startScriptedOllama(() => DONE);
    const routing = {
      s0: { model: 'routed', ollama_url: other.url, num_ctx: 2048, temperature: 0, num_predict: 99 },
    };
    const config = writeRouting(routing);
    const { go, requests } = await setUpRunner(() => DONE, {
      workflow: chainWorkflow([{ model: 'own' }, { model: 'own' }, {}], { default_model: 'usual' }),
    });
    await go({ config });
    await go({ model: undefined });
    expect(other.requests).toMatchObject([
      { model: 'routed', options: { num_ctx: 2048, temperature: 0, num_predict: 99 } },
    ]);
    expect(requests.map(({ model }) => model)).toEqual(['own', 'small', 'own', 'own', 'usual']);
  });

  it('uses one model everywhere with --only-model', async () => {
    const { go, requests } = await setUpRunner(() => DONE, { workflow: chainWorkflow([{ model: 'opus' }]) });
    await go({ onlyModel: true });
    expect(requests[0].model).toBe('small');
  });

  it("takes Ollama's newest model when nothing names one, and says which", async () => {
    const { go } = await setUpRunner(() => DONE, {
      workflow,
      models: { 'nomic-embed-text': [], newest: ['tools'], older: ['tools'] },
    });
    expect(listNotices(await go({ model: undefined }))).toBe('Model: newest');
  });

  it('climbs a model_ladder past a missing model and a stuck one', async () => {
    const big = await startScriptedOllama(() => DONE);
    const model_ladder = [{ model: 'missing' }, { model: 'weak' }, { model: 'big', url: big.url }];
    const { go, requests } = await setUpRunner(() => say('Hm.'), {
      workflow: oneStateWorkflow({ model_ladder }),
      models: { weak: ['tools'] },
    });
    expect((await go({ maxRetries: 1 })).exit).toBe(0);
    expect([...requests, ...big.requests].map(({ model }) => model)).toEqual([
      'missing',
      'weak',
      'weak',
      'big',
    ]);
  });
});
