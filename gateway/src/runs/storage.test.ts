import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sharedGateway } from '../testing/shared.ts';
import { single } from '../testing/workflows.ts';
import { applyDelta, computeDelta } from './delta.ts';
import { readRun } from './storage.ts';
import { entryTable } from './tables.ts';

const team = sharedGateway();
const stored = (value) => JSON.parse(JSON.stringify(value));

const sortKeys = (_key, part) =>
  part && typeof part === 'object' && !Array.isArray(part)
    ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
    : part;
const sorted = (value) => JSON.stringify(value, sortKeys);

it('turns any value into any other by a stored delta', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, '', 'a', [0, 1], { to: 1 }),
      fc.array(tie('value'), { maxLength: 6 }),
      fc
        .array(
          fc.tuple(
            fc.constantFrom('a', 'to', '__proto__', 'constructor'),
            fc.option(tie('value'), { nil: undefined }),
          ),
          { maxLength: 4 },
        )
        .map(Object.fromEntries),
    ),
  }));
  const property = fc.property(value, value, (before, after) => {
    const delta = computeDelta(before, after);
    expect(sorted(delta ? applyDelta(stored(before), stored(delta)) : stored(before))).toBe(
      sorted(stored(after)),
    );
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

it('reads back exactly the run that it holds, after every step of a burst', async () => {
  const { store, runs } = team.gateway.services;
  const { agent, id } = await team.running(
    single({ allowed_tools: ['Read', 'Edit'], max_files_per_state: 5 }),
  );
  for (let index = 0; index < 40; index++) {
    await (index % 3 ? agent.ask('Read', { file_path: 'a.py' }) : agent.edit(`${index}.py`));
    expect(await readRun(store, id)).toEqual((await runs.read(id)).record);
  }
  const entries = await store.all(entryTable, [['run', '=', id]]);
  expect(entries.some(({ delta }) => delta)).toBe(true);
  const listed = await team.admin.all('GET /api/runs');
  expect(listed[0]).toMatchObject({ seq: entries.length, calls: 40 });
  runs.forget(id);
  expect(await team.admin.all('GET /api/runs')).toEqual(listed);
  expect((await team.log(id)).some((entry) => 'delta' in entry)).toBe(false);
});
