import {
  assertionSchema,
  checkSchema,
  comparisonSchema,
  definitionSchema,
  inputSchema,
  interruptSchema,
  metaSchema,
  onlyAfterSchema,
  OPERATORS,
  resultSchema,
  triggerSchema,
} from '@statewright/engine/internal';
import { DETECTED_CHECKS } from '@statewright/engine/project-checks';
import { getAtPath, listKeys } from '../../canvas/json.ts';
import {
  choiceControl,
  CODE,
  DATA,
  createFieldBuilder,
  FLAG,
  groupControl,
  NO_HINT,
  NUMBER,
  PROSE,
  STATE,
  TEXT,
  type FormField,
  type FormSectionSpec,
} from './form.ts';
import { TYPED_FIELD } from './state.ts';

const top = createFieldBuilder(definitionSchema);
const meta = createFieldBuilder(metaSchema, 'meta');
const check = createFieldBuilder(checkSchema);
const compare = createFieldBuilder(comparisonSchema);
const claim = createFieldBuilder(assertionSchema);
const after = createFieldBuilder(onlyAfterSchema, 'only_after');
const result = createFieldBuilder(resultSchema);

const OPERATOR_WORDS: Record<(typeof OPERATORS)[number], string> = {
  eq: 'equals',
  neq: 'does not equal',
  gt: 'is greater than',
  gte: 'is at least',
  lt: 'is less than',
  lte: 'is at most',
  in: 'is one of',
  contains: 'contains',
  exists: 'exists',
  not_exists: 'does not exist',
};

export const COMPARISON: FormField[] = [
  compare('field', 'Field', { type: 'text', code: true, suggest: 'guardFields' }, NO_HINT),
  compare('op', 'Test', { type: 'choice', options: OPERATORS.map((op) => [op, OPERATOR_WORDS[op]]) }),
  compare(
    'value',
    'Value',
    { type: 'value' },
    { ...NO_HINT, when: (owner) => !String(getAtPath(owner, 'op')).endsWith('exists') },
  ),
];

/** A comparison to begin with: that the first check passed, if there is one. */
export function createComparison(definition: unknown): unknown {
  const [first] = listKeys(getAtPath(definition, 'checks'));
  return first === undefined
    ? { field: '', op: 'eq', value: true }
    : { field: `observed.${first}`, op: 'eq', value: 'pass' };
}

/** Of several alternatives, all are offered until one is filled in. */
const oneOf = (...fields: FormField[]): FormField[] =>
  fields.map((field) => ({
    ...field,
    hint: undefined,
    when: (owner) => fields.every(({ path }) => getAtPath(owner, ...path) == null),
  }));

export const WORKFLOW_BASICS: FormField[] = [
  meta('description', 'Description', PROSE, NO_HINT),
  top('initial', 'First state', STATE, NO_HINT),
  top(
    'extends',
    'Extends',
    { type: 'name', of: 'workflows', blank: 'Nothing' },
    { hint: 'Only what differs from that workflow is saved' },
  ),
];

export const WORKFLOW_SECTIONS: FormSectionSpec[] = [
  {
    title: 'Checks',
    fields: [
      top('checks', 'Checks', {
        type: 'map',
        of: groupControl(
          check('commands', 'Commands', { type: 'tags', placeholder: 'npm test' }),
          check('flags', 'Flags', { type: 'tags', placeholder: '-q' }),
          check('detect', "Use the project's own", choiceControl(DETECTED_CHECKS, 'No')),
          check('optional', 'Pass if the project has none', FLAG),
        ),
        noun: 'check',
        fresh: () => ({ commands: [] }),
      }),
    ],
  },
  {
    title: 'Guards',
    fields: [
      top('guards', 'Guards', {
        type: 'map',
        of: { type: 'guard', inPlace: true },
        noun: 'guard',
        fresh: createComparison,
      }),
    ],
  },
  {
    title: 'Interrupts',
    fields: [
      top('interrupts', 'Interrupts', {
        type: 'map',
        of: groupControl(
          createFieldBuilder(triggerSchema, 'trigger')('file_pattern', 'After an edit of', CODE),
          createFieldBuilder(interruptSchema)('target', 'Go to', STATE, NO_HINT),
        ),
        noun: 'interrupt',
        fresh: () => ({ trigger: { file_pattern: '' }, target: '' }),
      }),
    ],
  },
  {
    title: 'Assertions',
    fields: [
      top('assertions', 'Assertions', {
        type: 'list',
        of: groupControl(
          ...oneOf(
            claim('tool', 'This tool', { type: 'text', code: true, suggest: 'tools' }),
            claim('command', 'This command', CODE),
            claim('state', 'This state', { type: 'name', of: 'states', blank: 'None' }),
          ),
          ...oneOf(
            after('approval', 'Only after approval of', { type: 'text', code: true, suggest: 'gates' }),
            after('check', 'Only after this check passes', { type: 'name', of: 'checks', blank: 'None' }),
            after('state', 'Only after this state', { type: 'name', of: 'states', blank: 'None' }),
          ),
        ),
        noun: 'assertion',
        fresh: () => ({ only_after: {} }),
      }),
    ],
  },
  {
    title: 'Inputs and context',
    fields: [
      top('inputs', 'Inputs', {
        type: 'map',
        of: groupControl(
          ...TYPED_FIELD,
          createFieldBuilder(inputSchema)('required', 'Required', FLAG, NO_HINT),
        ),
        noun: 'input',
        fresh: () => ({ type: 'string' }),
      }),
      top('context', 'Context', DATA),
    ],
  },
  {
    title: 'Result',
    fields: [
      meta(
        'result',
        'Shown at the end',
        {
          type: 'list',
          of: {
            type: 'group',
            shorthand: 'field',
            fields: [
              ...oneOf(
                result('field', 'Field', { type: 'text', code: true, suggest: 'fields' }),
                result('file', 'File', CODE),
              ),
              result(
                'format',
                'Format',
                choiceControl(['markdown', 'text', 'html'], 'Default (markdown)'),
                NO_HINT,
              ),
            ],
          },
          noun: 'result',
          fresh: () => ({}),
        },
        NO_HINT,
      ),
      meta('page', 'Own page', { type: 'text', multiline: true, code: true }),
      meta('failure_states', 'Failure states', { type: 'tags', suggest: 'finals' }),
    ],
  },
  {
    title: 'Approvals',
    fields: [
      meta(
        'self_approval',
        "Someone other than the run's owner must approve",
        { type: 'flag', on: false },
        NO_HINT,
      ),
      meta('approval_timeout', 'Timeout', NUMBER),
      meta(
        'approval_mode',
        'Approval link',
        {
          type: 'choice',
          blank: 'Default (shown by the hook)',
          options: [
            ['ui', 'Shown by the hook'],
            ['external', 'Not shown'],
          ],
        },
        NO_HINT,
      ),
      meta(
        'locked',
        'Leaving the run',
        {
          type: 'choice',
          blank: 'Needs approval if anything does',
          options: [
            [true, 'Needs approval'],
            [false, 'Is up to the agent'],
          ],
        },
        NO_HINT,
      ),
    ],
  },
  {
    title: 'Settings',
    fields: [
      top('id', 'Id', TEXT, { hint: 'Its name when it is loaded from a file' }),
      meta('mode', 'Mode', choiceControl(['enforce', 'observe'], 'Default (enforce)')),
      meta('default_model', 'Default model', CODE),
      meta('report_only', 'Only report', { type: 'tags', placeholder: 'changed' }),
      meta('turn_end_event', 'Event at the end of a turn', CODE),
      meta('idle_timeout', 'Idle timeout', NUMBER),
      meta('soft_iterations', 'Soft limit on tool calls', FLAG),
      meta('capture_output', 'Capture output', FLAG),
      meta('internal', 'Internal', FLAG),
      meta('debug', 'Debug', FLAG),
    ],
  },
];
