import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createBuggyProject, createFolder } from '../../agent/src/testing/harness.ts';
import { LONG, sendProbe, PROBES, toReplyShape } from '../../agent/src/testing/probes.ts';
import { spawnAgent } from '../support/runner.ts';
import { startRealOllama } from './server.ts';

const FIXTURE = new URL('../../agent/src/testing/fixtures/ollama.json', import.meta.url);

let ollama;
beforeAll(async () => void (ollama = await startRealOllama()), 900_000);
afterAll(() => ollama?.stop());

it('still gives the replies that the scripted Ollama imitates (RECORD=1 records them anew)', async () => {
  const replies = {};
  const crowd = await Promise.all(Array.from({ length: 30 }, () => sendProbe(ollama.url, PROBES.cut)));
  replies.busy = crowd.find(({ status }) => status === 503);
  for (const [name, body] of Object.entries(PROBES)) replies[name] = await sendProbe(ollama.url, body);
  let crashed = false;
  replies.crash = await sendProbe(
    ollama.url,
    LONG,
    () => crashed || ((crashed = true), ollama.crashModels()),
  );

  if (process.env.RECORD) writeFileSync(FIXTURE, `${JSON.stringify(replies, null, 2)}\n`);
  for (const [name, recorded] of Object.entries(JSON.parse(readFileSync(FIXTURE, 'utf8'))))
    expect(toReplyShape(replies[name]), name).toEqual(toReplyShape(recorded));
});

describe('sw-agent with a real model', () => {
  const run = (...args) =>
    spawnAgent([
      '--ollama-url',
      ollama.url,
      '--num-ctx',
      '2048',
      '--num-predict',
      '80',
      '--temperature',
      '0',
      '--json-events',
      ...args,
    ]).ended;
  const pipeline = {
    initial: 'judging',
    states: {
      judging: {
        instructions: 'Say how the customer feels.',
        reads: ['task'],
        allowed_tools: [],
        thinking_level: 'low',
        output: { mood: { type: 'string', enum: ['glad', 'angry'] } },
        always: [{ target: 'done' }],
      },
      done: { type: 'final' },
    },
    meta: { result: ['mood'] },
  };

  it.each(['tools', 'bare'])('gets a typed output from the model "%s", which cannot think', async (model) => {
    const root = createFolder({ 'flow.json': JSON.stringify(pipeline) });
    const { status, all } = await run(
      '--workflow',
      join(root, 'flow.json'),
      '-w',
      root,
      '-t',
      'I love it!',
      '--model',
      model,
    );
    expect(all('result')[0].fields.mood).toMatch(/^(glad|angry)$/);
    expect(all('llm_response')[0].prompt_tokens).toBeGreaterThan(20);
    expect(status).toBe(0);
  });

  it('makes real calls on a bug, and completes only if the tests were seen to pass', async () => {
    const { status, all } = await run(
      '--workflow',
      'bugfix',
      '-w',
      createBuggyProject(),
      '-t',
      'pageCount in pages.mjs drops the last page.',
      '--model',
      'tools',
      '--max-steps',
      '3',
    );
    expect(all('tool_call').length).toBeGreaterThan(0);
    expect(status).toBe(all('check').at(-1)?.result === 'pass' && all('completed').length > 0 ? 0 : 1);
  });

  it.each([
    ['ollama pull missing', ['--model', 'missing']],
    ['--num-ctx', ['--model', 'tools', '--num-ctx', '256']],
    ['--tool-mode', ['--model', 'bare', '--tool-mode', 'native']],
  ])('gives the remedy "%s"', async (remedy, args) => {
    const { status, all } = await run('-w', createBuggyProject(), '-t', 'Fix it.', ...args);
    expect([status, all('agent_failed')[0].error]).toEqual([1, expect.stringContaining(remedy)]);
  });
});
