import { hashDefinition, validate } from '@statewright/engine/internal';
import { expect, it } from 'vitest';
import { everything } from '../../canvas/testing/definitions.ts';
import { addState, deleteState, forgetPositions, moveStates, renameEntry, changeEdgeKind } from './edits.ts';

const text = (value) => JSON.stringify(value);
const errors = (definition) =>
  validate(definition)
    .filter(({ severity }) => severity === 'error')
    .map(({ path }) => path);

it.each(Object.keys(everything().states))(
  'renames the state %s everywhere, and changes nothing else',
  (name) => {
    const renamed = renameEntry(everything(), ['states'], name, '__proto__');
    expect(text(renameEntry(renamed, ['states'], '__proto__', name))).toBe(text(everything()));
    // One branch has the name of its first state, and is no reference to it.
    expect(text(renamed).split(`"${name}"`).length - 1).toBe(name === 'lint' ? 1 : 0);
  },
);

it('renames a guard on edges and inside other guards', () => {
  expect(text(renameEntry(everything(), ['guards'], 'green', '计划'))).toBe(
    text(everything()).replaceAll('"green"', '"计划"'),
  );
});

it('renames a check in guards and assertions', () => {
  expect(text(renameEntry(everything(), ['checks'], 'tests', 'unit'))).toBe(
    text(everything()).replaceAll('tests"', 'unit"'),
  );
});

it('renames an event in the assertions that rest on its gate', () => {
  const renamed = renameEntry(everything(), ['states', 'review', 'on'], 'SHIP', 'GO');
  expect(text(renamed)).toBe(text(everything()).replaceAll('"SHIP"', '"GO"'));
});

it('leaves an assertion alone while another state gates the same event', () => {
  const definition = everything();
  definition.states.plan.on.SHIP = { target: 'confirm', requires_approval: true };
  expect(renameEntry(definition, ['states', 'review', 'on'], 'SHIP', 'GO').assertions).toEqual(
    definition.assertions,
  );
});

it('deletes a state with the edges and settings that lead to it', () => {
  expect(text(deleteState(everything(), 'failed'))).not.toContain('"failed"');
  expect(errors(deleteState(everything(), 'failed'))).toEqual(errors(everything()));
  expect(deleteState(everything(), 'migrate').interrupts).toEqual({});
  const { SHIP } = deleteState(everything(), 'build').states.review.on;
  expect(SHIP).toEqual([{ target: 'confirm', guard: 'green', guards: ['ready'], requires_approval: true }]);
});

it('leaves a fork or an assertion that needed a deleted state for the validator', () => {
  const deleted = deleteState(everything(), 'review');
  expect(errors(deleted)).toContain('states.build.on.SPLIT.fork.on_complete');
  expect(deleted.assertions).toEqual(everything().assertions);
});

it('starts in the first state that is added, and never picks another start unasked', () => {
  expect(errors(deleteState(everything(), 'plan'))).toContain('initial');
  expect(addState({}, 'only', {})).toEqual({ initial: 'only', states: { only: {} } });
});

it('moves a state by its _position alone, so the hash stays', () => {
  const moved = moveStates(everything(), [['plan', { x: 10, y: 20 }]]);
  expect(moved.states.plan._position).toEqual({ x: 10, y: 20 });
  expect(text(forgetPositions(moved))).toBe(text(everything()));
  expect(hashDefinition(moved, {})).toBe(hashDefinition(everything(), {}));
});

it('keeps the gate, the destination and unknown keys when an edge changes its kind', () => {
  const edge = { target: 'done', requires_approval: true, note: 'kept' };
  expect(changeEdgeKind(edge, 'invoke')).toEqual({
    invoke: '',
    on_complete: 'done',
    requires_approval: true,
    note: 'kept',
  });
  expect(changeEdgeKind(changeEdgeKind(edge, 'fork'), 'target')).toEqual(edge);
  expect(changeEdgeKind(changeEdgeKind('done', 'invoke'), 'target')).toBe('done');
});
