import { expect, it } from 'vitest';
import recorded from './fixtures/ollama.json' with { type: 'json' };
import { scripted } from './harness.ts';
import { BUSY, call, say } from './ollama.ts';
import { LONG, MODELS, probe, PROBES, shapeOf } from './probes.ts';

const SCRIPTED = {
  text: say('hi'),
  cut: { text: 'Once upon', cut: true },
  tool_call: call('Read', { file_path: 'a.txt' }),
  busy: BUSY,
  crash: { text: 'Once', failure: recorded.crash.lines.at(-1).error },
};

it.each(Object.keys(recorded))('the scripted Ollama answers as the real one did: %s', async (name) => {
  const { url } = await scripted(() => SCRIPTED[name], { models: MODELS });
  expect(shapeOf(await probe(url, PROBES[name] ?? LONG))).toEqual(shapeOf(recorded[name]));
});
