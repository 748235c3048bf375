import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createFolder, oneStateWorkflow } from '../../agent/src/testing/harness.ts';
import { spawnAgent } from '../support/runner.ts';
import { startLlamaServer } from './server.ts';

const KEY = 'key-of-this-test';

let server;
beforeAll(async () => void (server = await startLlamaServer(KEY)), 900_000);
afterAll(() => server?.stop());

/** No model is named, so the runner takes the one that the server lists. */
function run(workflow, task, args = [], key = KEY) {
  const root = createFolder({ 'a.txt': 'The sky is green.\n' });
  const file = join(createFolder({ 'flow.json': JSON.stringify(workflow) }), 'flow.json');
  const flags = ['--openai-url', server.url, '--num-predict', '60', '--temperature', '0', '--json-events'];
  return spawnAgent([...flags, '--workflow', file, '-w', root, '-t', task, ...args], {
    env: { OPENAI_API_KEY: key },
  }).ended;
}

const reading = oneStateWorkflow({ allowed_tools: ['Read'] });

it("completes a call that the server parsed, and sends the result back in the server's own format", async () => {
  // A model this small makes a call only if it is shown one.
  const task =
    'Read a.txt. Reply with exactly: <tool_call>{"name": "Read", "arguments": {"file_path": "a.txt"}}</tool_call>';
  const { all } = await run(reading, task, [
    '--tool-mode',
    'native',
    '--max-steps',
    '2',
    '--num-predict',
    '40',
  ]);
  expect(all('tool_result')[0]).toMatchObject({
    name: 'Read',
    ok: true,
    result_preview: expect.stringContaining('The sky is green.'),
  });
  const [first, second] = all('llm_response');
  expect(second.prompt_tokens).toBeGreaterThan(first.prompt_tokens + 30);
  expect(all('notice').filter(({ kind }) => kind === 'retry')).toEqual([]);
});

it('finishes a pipeline with a typed output, held to a schema', async () => {
  const judging = {
    instructions: 'Say how the customer feels.',
    reads: ['task'],
    allowed_tools: [],
    thinking_level: 'off',
    output: { mood: { type: 'string', enum: ['glad', 'angry'] } },
  };
  const { status, all } = await run(oneStateWorkflow(judging, { meta: { result: ['mood'] } }), 'I love it!');
  expect([status, all('result')[0].fields.mood]).toEqual([0, expect.stringMatching(/^(glad|angry)$/)]);
});

it('says what to do when the prompt does not fit', async () => {
  const { status, all } = await run(reading, 'one two three '.repeat(800));
  expect([status, all('agent_failed')[0].error]).toEqual([
    1,
    expect.stringMatching(/does not fit.*longer context/),
  ]);
});

it('says what to do about a wrong key, without showing it', async () => {
  const { status, stdout, all } = await run(reading, 'Read a.txt.', [], 'wrong-key');
  expect([status, all('agent_failed')[0].error]).toEqual([1, expect.stringContaining('OPENAI_API_KEY')]);
  expect(stdout).not.toContain('wrong-key');
});
