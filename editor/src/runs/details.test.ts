import { expect, it } from 'vitest';
import { describeEntry } from './details.ts';
import { logFor, send } from './testing/log.ts';

it("puts a runner's fields in words, and leaves out the empty ones", () => {
  const runner = [
    { event: 'llm_request', tools: ['Bash', 'Read'], reads: [], max_iterations: null },
    { event: 'llm_response', seq: 14, prompt_tokens: 0 },
  ];
  expect(describeEntry({ kind: 'runner', runner })).toEqual({ Tools: 'Bash, Read', 'Prompt tokens': 0 });
});

it('gives the reason for a refused event once', () => {
  const definition = { initial: 'a', states: { a: { on: { GO: 'end' } }, end: { type: 'final' } } };
  const [, refused] = logFor(definition, [send('STAY')]);
  expect(describeEntry(refused)).toMatchObject({ What: 'STAY', State: 'a', Reason: refused.outcome.reason });
});
