import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { UsageError } from '../errors.ts';
import { createFolder, oneStateWorkflow, setUpRunner } from '../testing/harness.ts';
import { lastMessage, send } from '../testing/ollama.ts';

const fileWith = (content, name = 'file.json') => join(createFolder({ [name]: content }), name);
const flow = (content) => () => ({
  workflow: fileWith(
    typeof content === 'object' && !Buffer.isBuffer(content) ? JSON.stringify(content) : content,
  ),
});
const config = (content) => () => ({ config: fileWith(content) });

it.each([
  ['There is no file "none.json"', () => ({ workflow: 'none.json' })],
  ['neither a workflow file nor a template', () => ({ workflow: 'constructor' })],
  ['file.json:2:', flow('{"initial": "a",\n"states": {"a": {"on": {"GO": "b"}}, "c": {"type": "final"}}}')],
  ['UTF-8', flow(Buffer.from('\uFEFF{}', 'utf16le'))],
  ['over the limit of 1 MiB', flow(' '.repeat(2 ** 20 + 1))],
  [
    'beside it as gone.json',
    flow(oneStateWorkflow({ on: { DONE: { invoke: 'gone', on_complete: 'end' } } })),
  ],
  ['holds several workflows', flow({ workflows: { a: oneStateWorkflow(), b: oneStateWorkflow() } })],
  ['no folder "nowhere"', () => ({ workdir: 'nowhere' })],
  ['--task', () => ({ task: ' ' })],
  ['no state "sleeping"', () => ({ state: 'sleeping' })],
  ['not an Ollama address', () => ({ ollamaUrl: 'ftp://localhost' })],
  ['go with --resume', () => ({ approve: true })],
  ['No unfinished run "../x"', () => ({ resume: '../x' })],
  ['line 1: not valid JSON', config('{"task": }')],
  ['model_routing.a: Unrecognized key: "modle"', config('{"model_routing": {"a": {"modle": "x"}}}')],
])('refuses bad input before any model call: %s', async (message, options) => {
  const { go, requests } = await setUpRunner(() => send('DONE'));
  const error = await go(options()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
  expect(requests).toEqual([]);
});

it('takes the task, the folder and an inline workflow from a config file as editors save it', async () => {
  const { go, requests, root } = await setUpRunner(() => send('DONE'));
  const content = `\uFEFF{\r\n// mine\r\n"task": "From the file", "workdir": ${JSON.stringify(root)}, "workflow": ${JSON.stringify(oneStateWorkflow())},\r\n}`;
  expect(
    (await go({ config: fileWith(content), task: undefined, workdir: undefined, workflow: undefined })).exit,
  ).toBe(0);
  expect(lastMessage(requests[0])).toBe('task: From the file\n\nFiles: pages.mjs, pages.test.mjs');
});

it('lays --context-file over the context', async () => {
  const { go } = await setUpRunner(() => send('DONE'), {
    workflow: oneStateWorkflow({}, { context: { a: 1, b: 1 } }),
  });
  expect((await go({ contextFile: fileWith('{"b": 2}') })).run.frame.context).toEqual({ a: 1, b: 2 });
});

it('routes states with any name', async () => {
  const workflow = JSON.parse(JSON.stringify(oneStateWorkflow()).replaceAll('work', '__proto__'));
  const { go, requests } = await setUpRunner(() => send('DONE'), { workflow });
  await go({ config: fileWith('{"model_routing": {"__proto__": {"model": "routed"}}}') });
  expect(requests[0].model).toBe('routed');
});

it('forgets a paused run that nobody has touched for 90 days, once another starts', async () => {
  const workflow = oneStateWorkflow({ on: { DONE: { target: 'end', requires_approval: true } } });
  const { go, home } = await setUpRunner(() => send('DONE'), { workflow });
  const folder = join(home, 'statewright', 'runner');
  const ids = [(await go()).id, (await go()).id, (await go()).id];
  const [abandoned, recent, resumed] = ids;
  for (const [at, days] of [91, 89, 91].entries()) {
    const then = Date.now() / 1000 - days * 24 * 60 * 60;
    utimesSync(join(folder, `${ids[at]}.json`), then, then);
  }
  expect((await go({ resume: resumed, approve: true })).exit).toBe(0);
  const { id } = await go();
  expect(readdirSync(folder).sort()).toEqual([`${id}.json`, `${recent}.json`].sort());
  await expect(go({ resume: abandoned })).rejects.toThrow('No unfinished run');
});
