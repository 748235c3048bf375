import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { compile } from '../language/compile.ts';
import { replay } from './step.ts';

// Recorded by the engine of 0.1.0, from the scripts of its templates and from random runs. They hold no working tree.
const logs = readFileSync(new URL('fixtures/logs-0.1.0.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

it.each(logs)(
  'replays a log of $name as it was recorded',
  ({ definition, children, inputs, verdicts, frame, status }) => {
    const steps = replay(compile(definition, children), inputs);
    expect(steps.map(({ outcome }) => outcome.verdict)).toEqual(verdicts);
    expect(steps.at(-1).run).toMatchObject({ frame, status });
  },
);
