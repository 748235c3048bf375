import { expect, it } from 'vitest';
import { hashDefinition } from '../files/hash.ts';
import { compile } from '../language/compile.ts';
import { stateSchema } from '../language/schema.ts';
import { diffSurface, buildSurface } from './surface.ts';

const z = { type: 'final' };
const parent = {
  initial: 'a',
  meta: { default_model: 'small' },
  states: {
    a: { allowed_tools: ['read_file'], on: { GO: { invoke: 'kid', on_complete: 'z' } } },
    lost: {},
    z,
  },
};
const work = { allowed_tools: ['Bash'], allowed_commands: ['git push'], on: { END: 'z' } };
const kid = (changes = {}) => ({ initial: 'work', states: { work: { ...work, ...changes }, z } });
const surfaceWith = (changes?) => buildSurface(compile(parent, { kid: kid(changes) }));

it('lists every reachable state, in invoked workflows too, with what is in effect there', () => {
  expect(surfaceWith()).toMatchObject([
    {
      state: 'a',
      privilege: 1,
      tools: ['Read', 'Grep', 'Glob', 'LS', 'LSP', 'Bash'],
      shell: ['read'],
      model: ['small'],
    },
    { state: 'z', tools: [], exits: ['ends'] },
    { workflow: 'kid', state: 'work', privilege: 4, shell: ['run'], commands: ['git push'] },
    { workflow: 'kid', state: 'z' },
  ]);
});

it.each([
  ['tools', { allowed_tools: ['Bash', 'mcp__shop__refund'] }, 'mcp__shop__refund'],
  ['exits', { on: { END: { target: 'z', guard: { field: 'n', op: 'gt', value: 1 } } } }, 'END → z if n > 1'],
  ['exits', { on: { END: 'z', AGAIN: 'work' } }, 'AGAIN → work'],
])('shows a change to the %s of a child, and changes what the parent signs', (column, changes, entry) => {
  expect(diffSurface(surfaceWith(), surfaceWith(changes))).toMatchObject([
    { workflow: 'kid', state: 'work', change: 'changed', columns: [{ column, added: [entry] }] },
  ]);
  const signed = (child) => hashDefinition(parent, { kid: hashDefinition(child) });
  expect(signed(kid(changes))).not.toBe(signed(kid()));
});

it('shows states that come and go, and nothing for new wording', () => {
  expect(diffSurface([], surfaceWith()).map(({ change }) => change)).toEqual(Array(4).fill('added'));
  expect(diffSurface(surfaceWith(), []).map(({ change }) => change)).toEqual(Array(4).fill('removed'));
  expect(diffSurface(surfaceWith(), surfaceWith({ instructions: 'Push.' }))).toEqual([]);
});

const ONLY_WORDING = ['description', 'instructions', '_position'];
const SAMPLE_VALUES = [
  ...['read', 'z', 'exploratory_read_only', 'final', 'failure', 7, true, ['Read'], { A: 'z' }],
  ...[[{ model: 'big' }], [{ target: 'z' }], { n: { type: 'string' } }, { question: 'Well?', into: 'n' }],
  { command: 'git push', into: 'n', exit_code_into: 'status' },
];

it.each(Object.keys(stateSchema.shape).filter((field) => !ONLY_WORDING.includes(field)))(
  'shows the publisher a change to the state field %s',
  (field) => {
    const surfaceOf = (states) => buildSurface(compile({ initial: 'work', states: { work, z, ...states } }));
    const changes = SAMPLE_VALUES.filter((value) => stateSchema.shape[field].safeParse(value).success)
      .flatMap((value) => [{ work: { ...work, [field]: value } }, { z: { ...z, [field]: value } }])
      .flatMap((states) => diffSurface(surfaceOf({}), surfaceOf(states)));
    expect(changes).not.toEqual([]);
  },
);
