import {
  askSchema,
  FIELD_TYPES,
  fieldSchema,
  ladderRungSchema,
  stateSchema,
} from '@statewright/engine/internal';
import { getAtPath } from '../../canvas/json.ts';
import { ALWAYS } from './edge.ts';
import {
  choiceControl,
  CODE,
  createFieldBuilder,
  FLAG,
  groupControl,
  NO_HINT,
  NUMBER,
  ONLY_IF_SET,
  PROSE,
  TEXT,
  type Control,
  type FormField,
  type FormSectionSpec,
} from './form.ts';

const state = createFieldBuilder(stateSchema);
const typed = createFieldBuilder(fieldSchema);
const ask = createFieldBuilder(askSchema, 'ask');
const rung = createFieldBuilder(ladderRungSchema);
const position = createFieldBuilder(stateSchema.shape._position.unwrap().unwrap(), '_position');

export const isFinal = (owner: unknown): boolean => getAtPath(owner, 'type') === 'final';
const works = (owner: unknown) => !isFinal(owner);
const tags = (placeholder: string): Control => ({ type: 'tags', placeholder });
const ENVIRONMENT: Control = { type: 'map', of: CODE, noun: 'variable', fresh: () => '' };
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

export const STATE_TOOLS: FormSectionSpec = {
  title: 'Tools',
  when: works,
  fields: [
    state('allowed_tools', 'Allowed tools', { type: 'tools', absent: 'Allow every tool' }, NO_HINT),
    state(
      'disallowed_tools',
      'Disallowed tools',
      { type: 'tools' },
      { hint: 'Refused even if allowed above' },
    ),
    state('approve_tools', 'Tools that need approval', { type: 'tools' }),
  ],
};

/** Shown below the state's events, which have an inspector of their own. */
export const STATE_EXITS: FormField[] = [
  state('safe_next', 'On any other event', { type: 'name', of: 'targets', blank: 'Refuse it' }, NO_HINT),
];

export const STATE_SECTIONS: FormSectionSpec[] = [
  {
    title: 'Commands',
    when: works,
    fields: [
      state(
        'shell',
        'Shell level',
        {
          type: 'choice',
          blank: 'Follow from the tools',
          options: [
            ['none', 'none: no commands'],
            ['read', 'read: only what changes nothing'],
            ['run', 'run: also builds and tests'],
            ['edit', 'edit: also scripts, moves and installs'],
            ['any', 'any: everything'],
          ],
        },
        NO_HINT,
      ),
      state('allowed_commands', 'Allowed commands', tags('npm test')),
      state('blocked_commands', 'Blocked commands', tags('git push')),
      state('allowed_commands_tool', 'Another command tool', { type: 'text', code: true, suggest: 'tools' }),
      state('intent', 'Intent', CODE),
    ],
  },
  {
    title: 'Files',
    when: works,
    fields: [
      state('allowed_paths', 'Allowed paths', {
        type: 'tags',
        placeholder: 'src/**',
        absent: 'Allow every path',
      }),
      state('blocked_paths', 'Blocked paths', tags('**/*.lock')),
      state('max_edit_lines', 'Lines per edit', NUMBER),
      state('max_files_per_state', 'Files edited', NUMBER),
    ],
  },
  {
    title: 'Limits',
    when: works,
    fields: [
      state('max_iterations', 'Tool calls', NUMBER),
      state('context_budget_bytes', 'Output budget in bytes', NUMBER),
      state('max_visits', 'Visits', NUMBER),
      state(
        'on_max_visits',
        'After the last visit',
        { type: 'name', of: 'states', blank: 'Refuse to enter' },
        NO_HINT,
      ),
    ],
  },
  {
    title: 'Environment',
    when: works,
    fields: [
      state('blocked_env', 'Hidden variables', tags('DATABASE_URL'), NO_HINT),
      state('deny_env', 'Hidden variables (deny_env)', tags('DATABASE_URL'), ONLY_IF_SET),
      state('env_overrides', 'Variables to set', ENVIRONMENT, NO_HINT),
      state('env', 'Variables to set (env)', ENVIRONMENT, ONLY_IF_SET),
    ],
  },
  {
    title: 'Model',
    when: works,
    fields: [
      state('model', 'Model', CODE),
      state('thinking_level', 'Thinking level', { type: 'text', suggest: 'thinking' }),
      state('model_ladder', 'Model ladder', {
        type: 'list',
        of: groupControl(rung('model', 'Model', CODE), rung('url', 'Ollama address', CODE, NO_HINT)),
        noun: 'model',
        fresh: () => ({ model: '' }),
      }),
      state('direct_execution', 'Hand to the runner', FLAG, NO_HINT),
    ],
  },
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
