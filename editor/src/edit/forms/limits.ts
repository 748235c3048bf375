// The form for a state's limits. The engine's table gives the fields, their labels and their sections.
import {
  ladderRungSchema,
  LIMIT_ROWS,
  stateSchema,
  type LimitField,
  type LimitSection,
  type StateLimit,
} from '@statewright/engine/internal';
import {
  CODE,
  createFieldBuilder,
  FLAG,
  groupControl,
  NO_HINT,
  NUMBER,
  ONLY_IF_SET,
  type Control,
  type FormField,
} from './form.ts';

const state = createFieldBuilder(stateSchema);
const rung = createFieldBuilder(ladderRungSchema);
const tags = (placeholder: string): Control => ({ type: 'tags', placeholder });
const ENVIRONMENT: Control = { type: 'map', of: CODE, noun: 'variable', fresh: () => '' };

const DEFAULT_CONTROLS: Partial<Record<string, Control>> = {
  number: NUMBER,
  boolean: FLAG,
  string: CODE,
  array: { type: 'tags' },
};

/** Fields that need more than the default control for their type, or another hint than the schema's. */
const CUSTOM_FIELDS: { [Field in LimitField]?: Partial<Pick<FormField, 'control' | 'hint' | 'when'>> } = {
  allowed_tools: { control: { type: 'tools', absent: 'Allow every tool' }, ...NO_HINT },
  disallowed_tools: { control: { type: 'tools' }, hint: 'Refused even if allowed above' },
  approve_tools: { control: { type: 'tools' } },
  shell: {
    control: {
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
    ...NO_HINT,
  },
  allowed_commands: { control: tags('npm test') },
  extra_commands: { control: tags('docker compose up') },
  blocked_commands: { control: tags('git push') },
  allowed_commands_tool: { control: { type: 'text', code: true, suggest: 'tools' } },
  allowed_paths: { control: { type: 'tags', placeholder: 'src/**', absent: 'Allow every path' } },
  blocked_paths: { control: tags('**/*.lock') },
  on_max_visits: { control: { type: 'name', of: 'states', blank: 'Refuse to enter' }, ...NO_HINT },
  blocked_env: { control: tags('DATABASE_URL'), ...NO_HINT },
  deny_env: { control: tags('DATABASE_URL'), ...ONLY_IF_SET },
  env_overrides: { control: ENVIRONMENT, ...NO_HINT },
  env: { control: ENVIRONMENT, ...ONLY_IF_SET },
  thinking_level: { control: { type: 'text', suggest: 'thinking' } },
  model_ladder: {
    control: {
      type: 'list',
      of: groupControl(rung('model', 'Model', CODE), rung('url', 'Server address', CODE, NO_HINT)),
      noun: 'model',
      fresh: () => ({ model: '' }),
    },
  },
  direct_execution: NO_HINT,
};

const buildField = ([field, { label, valueType }]: [LimitField, StateLimit]): FormField => ({
  ...state(field, label, DEFAULT_CONTROLS[valueType] ?? { type: 'value' }),
  ...CUSTOM_FIELDS[field],
});

export const LIMIT_SECTIONS = [...new Set(LIMIT_ROWS.map(([, { section }]) => section))];

export const listLimitFields = (section: LimitSection): FormField[] =>
  LIMIT_ROWS.filter(([, limit]) => limit.section === section).map(buildField);
