import { definitionSchema } from '@statewright/engine/internal';
import { expect, it } from 'vitest';
import { EDGE_FORMS } from './edge.ts';
import { STATE_BASICS, STATE_EXITS, STATE_SECTIONS, STATE_TOOLS } from './state.ts';
import { parseTypedValue, withField, formatTypedValue } from './values.ts';
import { COMPARISON, WORKFLOW_BASICS, WORKFLOW_SECTIONS } from './workflow.ts';

/** Every key of the language as a path, without the names and indexes between. A guard's parts are not entered again. */
function keysOfSchema({ def }, path = []) {
  const again = (inner) => keysOfSchema(inner, path);
  switch (def.type) {
    case 'object':
      return Object.entries(def.shape).flatMap(([key, inner]) => [
        [...path, key].join('.'),
        ...(['all', 'any', 'not'].includes(key) ? [] : keysOfSchema(inner, [...path, key])),
      ]);
    case 'union':
      return def.options.flatMap(again);
    case 'lazy':
      return again(def.getter());
    default:
      return [def.innerType, def.element, def.valueType].filter(Boolean).flatMap(again);
  }
}

function keysOfForm(fields, path = []) {
  return fields.flatMap((field) => {
    const own = [...path, ...field.path];
    let { control } = field;
    while (control.type === 'map' || control.type === 'list') control = control.of;
    const combiners = ['all', 'any', 'not'].map((key) => ({ path: [key], control: {} }));
    const inner = control.type === 'guard' ? [...COMPARISON, ...combiners] : (control.fields ?? []);
    return [...own.map((_, at) => own.slice(0, at + 1).join('.')), ...keysOfForm(inner, own)];
  });
}

const fieldsIn = (sections) => sections.flatMap((section) => section.fields);

it('has a control for every field of the language, and for no other', () => {
  const edited = [
    ...keysOfForm([...WORKFLOW_BASICS, ...fieldsIn(WORKFLOW_SECTIONS)]),
    ...keysOfForm(
      [...STATE_BASICS, ...STATE_EXITS, ...fieldsIn([STATE_TOOLS, ...STATE_SECTIONS])],
      ['states'],
    ),
    ...keysOfForm(Object.values(EDGE_FORMS).flat(), ['states', 'on']),
  ];
  expect(new Set(edited)).toEqual(new Set(keysOfSchema(definitionSchema)));
});

it.each([['pass'], ['3'], [3], [true], ['true'], [null], [['a', 1]], ['"quoted"'], [''], ['1e999']])(
  'reads %j back as it was written',
  (value) => expect(parseTypedValue(formatTypedValue(value))).toEqual(value),
);

it('removes a nested object with its last field', () => {
  expect(withField({ ask: { question: 'Why?' } }, { path: ['ask', 'question'] }, undefined)).toEqual({});
});
