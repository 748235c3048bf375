import {
  askSchema,
  FIELD_TYPES,
  fieldSchema,
  stateCommandSchema,
  stateSchema,
  type LimitSection,
} from '@statewright/engine/internal';
import { getAtPath } from '../../canvas/json.ts';
import { ALWAYS } from './edge.ts';
import {
  choiceControl,
  CODE,
  createFieldBuilder,
  groupControl,
  NO_HINT,
  NUMBER,
  ONLY_IF_SET,
  PROSE,
  TEXT,
  type FormField,
  type FormSectionSpec,
} from './form.ts';
import { LIMIT_SECTIONS, listLimitFields } from './limits.ts';

const state = createFieldBuilder(stateSchema);
const typed = createFieldBuilder(fieldSchema);
const ask = createFieldBuilder(askSchema, 'ask');
const command = createFieldBuilder(stateCommandSchema, 'run_command');
const position = createFieldBuilder(stateSchema.shape._position.unwrap().unwrap(), '_position');

export const isFinal = (owner: unknown): boolean => getAtPath(owner, 'type') === 'final';
const works = (owner: unknown) => !isFinal(owner);
const runsCommand = { when: (owner: unknown) => getAtPath(owner, 'run_command') != null };
/** A part of an optional object: emptying every part removes the object. */
const part = (field: FormField): FormField => ({ ...field, required: false });

export const TYPED_FIELD: FormField[] = [
  typed('type', 'Type', choiceControl(FIELD_TYPES), NO_HINT),
  typed('description', 'Description', TEXT, NO_HINT),
  typed('enum', 'Only these values', { type: 'tags', values: true }, NO_HINT),
];

export const STATE_BASICS: FormField[] = [
  state('type', 'Final state', { type: 'flag', on: 'final' }, NO_HINT),
  state('outcome', 'Outcome', choiceControl(['success', 'failure'], 'Read from its name'), {
    ...NO_HINT,
    when: isFinal,
  }),
  state('instructions', 'Instructions', PROSE, { when: works }),
];

const buildLimitSection = (title: LimitSection): FormSectionSpec => ({
  title,
  when: works,
  fields: listLimitFields(title),
});

export const STATE_TOOLS = buildLimitSection('Tools');

/** Shown below the state's events, which have an inspector of their own. */
export const STATE_EXITS: FormField[] = [
  state('safe_next', 'On any other event', { type: 'name', of: 'targets', blank: 'Refuse it' }, NO_HINT),
];

export const STATE_SECTIONS: FormSectionSpec[] = [
  ...LIMIT_SECTIONS.filter((title) => title !== 'Tools').map(buildLimitSection),
  {
    title: 'Pipeline',
    when: works,
    fields: [
      state('reads', 'Fields that it reads', {
        type: 'tags',
        suggest: 'fields',
        absent: 'Keep the conversation so far',
      }),
      state('output', 'Output', {
        type: 'map',
        of: groupControl(...TYPED_FIELD),
        noun: 'field',
        fresh: () => ({ type: 'string' }),
      }),
      part(
        ask('question', 'Question to a person', PROSE, {
          hint: 'The run waits for the answer, then follows its routes',
        }),
      ),
      part(
        ask('into', 'Field for the answer', CODE, {
          ...NO_HINT,
          when: (owner) => getAtPath(owner, 'ask') != null,
        }),
      ),
      part(
        command('command', 'Command to run', CODE, {
          hint: 'It runs with no model, and the run then follows its routes',
        }),
      ),
      part(
        command(
          'args',
          'Fields to add as arguments',
          { type: 'tags', suggest: 'fields' },
          { ...NO_HINT, ...runsCommand },
        ),
      ),
      part(command('into', 'Field for what it prints', CODE, { ...NO_HINT, ...runsCommand })),
      part(command('exit_code_into', 'Field for its exit code', CODE, { ...NO_HINT, ...runsCommand })),
      state(
        'always',
        'Routes without an event',
        { type: 'list', of: ALWAYS, noun: 'route', fresh: () => ({ target: '' }) },
        { hint: 'The first whose guard passes is taken; the last has no guard' },
      ),
    ],
  },
  {
    title: 'Notes and position',
    fields: [
      state('description', 'Description', PROSE),
      part(position('x', 'Across', NUMBER, ONLY_IF_SET)),
      part(position('y', 'Down', NUMBER, ONLY_IF_SET)),
    ],
  },
];
