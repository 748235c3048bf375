import { expect, it } from 'vitest';
import recorded from './fixtures/ollama.json' with { type: 'json' };
import { startScriptedOllama } from './harness.ts';
import { BUSY, call, say } from './ollama.ts';
import { LONG, MODELS, sendProbe, PROBES, toReplyShape } from './probes.ts';

const SCRIPTED = {
  text: say('hi'),
  cut: { text: 'Once upon', cut: true },
  tool_call: call('Read', { file_path: 'a.txt' }),
  busy: BUSY,
  crash: { text: 'Once', failure: recorded.crash.lines.at(-1).error },
};

it.each(Object.keys(recorded))('the scripted Ollama answers as the real one did: %s', async (name) => {
  const { url } = await startScriptedOllama(() => SCRIPTED[name], { models: MODELS });
  expect(toReplyShape(await sendProbe(url, PROBES[name] ?? LONG))).toEqual(toReplyShape(recorded[name]));
});
