import { TEMPLATES } from '@statewright/engine/internal';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { getAtPath, listKeys, setAtPath } from '../../canvas/json.ts';
import { everything } from '../../canvas/testing/definitions.ts';
import { addState, deleteState, expandShorthand, forgetPositions, renameEntry } from '../model/edits.ts';
import { pinAllPositions } from '../model/pin.ts';
import { mergeDefinitions } from './merge.ts';

const base = everything();
const READY = ['states', 'plan', 'on', 'READY'];
const put = (path, value) => (definition) => setAtPath(definition, path, value);
const rename = (path, from, to) => (definition) => renameEntry(definition, path, from, to);
const gate = put(READY, { target: 'build', requires_approval: true });
const apply = (edits) => edits.reduce((definition, edit) => edit(definition), base);
const merge = (mine, theirs, choices = []) =>
  mergeDefinitions({ base, mine: apply(mine), theirs: apply(theirs) }, choices);

it.each([
  ['a gate, and its event renamed', [gate], [rename(READY.slice(0, 3), 'READY', 'GO')]],
  ['a gate, and its target renamed', [gate], [rename(['states'], 'build', 'make')]],
  [
    'a gate, and its state, event and target renamed',
    [gate],
    [
      rename(READY.slice(0, 3), 'READY', 'GO'),
      rename(['states'], 'build', 'make'),
      rename(['states'], 'plan', 'think'),
    ],
  ],
  [
    'a gate, and an alternative before it',
    [gate],
    [(d) => put(READY, [{ target: 'done', guard: 'green' }, getAtPath(d, ...READY)])(d)],
  ],
  [
    'instructions, and the state renamed and changed',
    [put(['states', 'build', 'instructions'], 'Go')],
    [put(['states', 'build', 'max_visits'], 9), rename(['states'], 'build', 'make')],
  ],
  [
    'commands, and their check renamed',
    [put(['checks', 'tests', 'commands'], ['pytest'])],
    [rename(['checks'], 'tests', 'suite')],
  ],
  [
    'instructions, and a name passed on to another state',
    [put(['states', 'write', 'instructions'], 'Go')],
    [rename(['states'], 'write', 'draft'), rename(['states'], 'lint', 'write')],
  ],
  [
    'instructions, and two states that swapped names',
    [put(['states', 'plan', 'instructions'], 'Go')],
    [rename(['states'], 'plan', 'x'), rename(['states'], 'build', 'plan'), rename(['states'], 'x', 'build')],
  ],
  [
    'a new check, and the last one removed',
    [put(['checks', 'lint'], { commands: ['eslint'] })],
    [put(['checks', 'tests'], undefined)],
  ],
])('combines %s', (_, first, second) => {
  for (const result of [merge(first, second), merge(second, first)])
    expect([result.merged, result.clashes]).toEqual([apply([...first, ...second]), []]);
});

it('keeps the additions and removals of both in a list', () => {
  const path = ['states', 'build', 'allowed_tools'];
  const { merged } = merge([put(path, ['Read', 'Edit', 'Bash'])], [put(path, ['Read', 'WebFetch', 'Bash'])]);
  expect(getAtPath(merged, ...path)).toEqual(['Read', 'WebFetch', 'Bash']);
});

it('asks before the removals of both leave a list empty', () => {
  const [both, mine, theirs] = [['a', 'b'], ['a'], ['b']].map((list) =>
    put(['states', 'build', 'allowed_commands'], list)(base),
  );
  expect(mergeDefinitions({ base: both, mine, theirs }, ['theirs'])).toMatchObject({
    merged: theirs,
    clashes: [{ mine: ['a'] }],
  });
});

it('counts no layout as an edit', () => {
  const add = (definition) => addState(definition, 'extra', { allowed_tools: ['Read'] });
  const remove = (definition) => deleteState(definition, 'confirm');
  const { merged, clashes } = merge([pinAllPositions, add], [remove]);
  expect([forgetPositions(merged), clashes]).toEqual([apply([add, remove]), []]);
  expect(getAtPath(merged, 'states', 'plan', '_position')).toBeDefined();
});

it.each([
  ['one value', put(['states', 'plan', 'max_iterations'], 1), put(['states', 'plan', 'max_iterations'], 2)],
  ['two names', rename(['states'], 'plan', 'a'), rename(['states'], 'plan', 'b')],
  ['a deleted state', put(['states', 'write', 'instructions'], 'Go'), (d) => deleteState(d, 'write')],
  [
    'a deleted state that became a fallback',
    put(['states', 'write', 'safe_next'], 'confirm'),
    (d) => deleteState(d, 'confirm'),
  ],
  [
    'the two halves of a comparison',
    put(['guards', 'green', 'op'], 'neq'),
    put(['guards', 'green', 'value'], 'fail'),
  ],
  [
    'an edge that invokes or leads elsewhere',
    put(READY, { invoke: 'other', on_complete: 'build' }),
    put(READY, 'done'),
  ],
  ['a deleted event', gate, put(READY, undefined)],
  [
    'two new states of one name',
    put(['states', 'new'], { model: 'a' }),
    put(['states', 'new'], { type: 'final' }),
  ],
])('lets the person choose about %s', (_, mine, theirs) => {
  expect(merge([mine], [theirs]).clashes).toHaveLength(1);
  expect(merge([mine], [theirs], ['mine']).merged).toEqual(mine(base));
  expect(merge([mine], [theirs], ['theirs']).merged).toEqual(theirs(base));
});

/** Edits that find their place by position, so that they mean the same before and after a rename. */
function pick(definition, path, index) {
  const names = listKeys(getAtPath(definition, ...path));
  return names[index % names.length];
}
const inState =
  (edit) =>
  (definition, { state, ...rest }) =>
    edit(definition, ['states', pick(definition, ['states'], state)], rest);
const renameIn = (definition, path, { entry, mark }) => {
  const name = pick(definition, path, entry);
  return name === undefined ? definition : renameEntry(definition, path, name, mark);
};
const append = (definition, path, mark) =>
  setAtPath(definition, path, [...(getAtPath(definition, ...path) ?? []), mark]);
const EDITS = {
  renameState: (d, { state, mark }) => renameIn(d, ['states'], { entry: state, mark }),
  renameCheck: (d, choice) => renameIn(d, ['checks'], choice),
  renameGuard: (d, choice) => renameIn(d, ['guards'], choice),
  renameEvent: inState((d, path, choice) => renameIn(d, [...path, 'on'], choice)),
  instruct: inState((d, path, { mark }) => setAtPath(d, [...path, 'instructions'], mark)),
  addTool: inState((d, path, { mark }) => append(d, [...path, 'allowed_tools'], mark)),
  addCommand: (d, { entry, mark }) => {
    const check = pick(d, ['checks'], entry);
    return check === undefined ? d : append(d, ['checks', check, 'commands'], mark);
  },
  gate: inState((d, path, { entry, mark }) => {
    const at = [...path, 'on', pick(d, [...path, 'on'], entry)];
    const edge = at[3] && getAtPath(d, ...at);
    if (!edge || Array.isArray(edge)) return d;
    return setAtPath(d, at, {
      ...expandShorthand(edge, 'target'),
      requires_approval: true,
      approval_message: mark,
    });
  }),
};
const STRUCTURAL = {
  addState: (d, { mark }) => addState(d, mark, { allowed_tools: ['Read'] }),
  deleteState: (d, { state }) => deleteState(d, pick(d, ['states'], state)),
};
const scripts = (edits, who) =>
  fc
    .array(fc.record({ kind: fc.constantFrom(...Object.keys(edits)), state: fc.nat(11), entry: fc.nat(3) }), {
      maxLength: 4,
    })
    .map((steps) => steps.map((step, index) => ({ ...step, mark: `${who}_mark_${index}` })));
const play = (start, steps) =>
  steps.reduce((d, step) => ({ ...EDITS, ...STRUCTURAL })[step.kind](d, step), start);
const starts = fc.constantFrom(base, TEMPLATES.bugfix, TEMPLATES.release);
const listMarks = (value) => JSON.stringify(value).match(/(my|their)_mark_\d/g) ?? [];
const sortLists = (value) =>
  JSON.parse(JSON.stringify(value), (key, inner) =>
    ['allowed_tools', 'commands'].includes(key) ? inner.toSorted() : inner,
  );

it('drops no edit without announcing a clash', () => {
  const all = { ...EDITS, ...STRUCTURAL };
  fc.assert(
    fc.property(starts, scripts(all, 'my'), scripts(all, 'their'), (start, first, second) => {
      const versions = { base: start, mine: play(start, first), theirs: play(start, second) };
      const { merged, clashes } = mergeDefinitions(versions);
      if (clashes.some(({ mine }) => mine === undefined)) {
        // Choosing a deletion takes the edges into the state along, so the edits must survive the other choice.
        const keep = clashes.map(({ mine }) => (mine === undefined ? 'theirs' : 'mine'));
        clashes.push(mergeDefinitions(versions, keep));
      }
      expect(listMarks([merged, clashes])).toEqual(
        expect.arrayContaining(listMarks([versions.mine, versions.theirs])),
      );
    }),
    { numRuns: 200 },
  );
});

it('gives what editing in turn would give, when nothing clashes', () => {
  fc.assert(
    fc.property(starts, scripts(EDITS, 'my'), scripts(EDITS, 'their'), (start, first, second) => {
      const { merged, clashes } = mergeDefinitions({
        base: start,
        mine: play(start, first),
        theirs: play(start, second),
      });
      fc.pre(clashes.length === 0);
      expect(sortLists(merged).states).toEqual(sortLists(play(play(start, first), second)).states);
    }),
    { numRuns: 300 },
  );
});
