import {
  alwaysSchema,
  branchSchema,
  forkEdgeSchema,
  forkSchema,
  invokeEdgeSchema,
  targetEdgeSchema,
} from '@statewright/engine/internal';
import type { EdgeKind } from '../../canvas/exits.ts';
import { getAtPath } from '../../canvas/json.ts';
import {
  choiceControl,
  DATA,
  createFieldBuilder,
  FLAG,
  groupControl,
  NO_HINT,
  ONLY_IF_SET,
  PROSE,
  STATE,
  type Control,
  type FormField,
} from './form.ts';

const edge = createFieldBuilder(targetEdgeSchema);
const invoke = createFieldBuilder(invokeEdgeSchema);
const fork = createFieldBuilder(forkSchema, 'fork');
const branch = createFieldBuilder(branchSchema);

const TARGET: Control = { type: 'name', of: 'targets' };
const ON_FAIL: Control = { type: 'name', of: 'targets', blank: 'Fail the workflow' };
const ifGated = { ...NO_HINT, when: (owner: unknown) => getAtPath(owner, 'requires_approval') === true };

const CONDITIONS = [
  edge('guard', 'Guard', { type: 'guard' }, NO_HINT),
  edge(
    'guards',
    'More guards',
    { type: 'list', of: { type: 'guard' }, noun: 'guard', fresh: () => ({ field: '', op: 'exists' }) },
    { hint: 'All of them must pass', when: (owner) => getAtPath(owner, 'guard') != null },
  ),
];

const GATE = [
  ...CONDITIONS,
  edge('requires_approval', 'Needs approval', FLAG),
  edge('approval_message', 'Message to the reviewer', PROSE, ifGated),
  edge('on_reject', 'If rejected', { type: 'name', of: 'targets', blank: 'Stay here' }, ifGated),
];

export const ALWAYS: Control = groupControl(
  createFieldBuilder(alwaysSchema)('target', 'Go to', TARGET),
  ...CONDITIONS,
);

export const EDGE_FORMS: Record<EdgeKind, FormField[]> = {
  target: [edge('target', 'Go to', TARGET, NO_HINT), ...GATE],
  fork: [
    fork('branches', 'Branches', {
      type: 'map',
      of: groupControl(
        branch('initial', 'Starts in', STATE, NO_HINT),
        branch('terminal', 'Is done in', STATE, NO_HINT),
      ),
      noun: 'branch',
      fresh: () => ({ initial: '', terminal: '' }),
    }),
    fork('join', 'Join', choiceControl(['all', 'any'], 'Default (all)'), {
      hint: 'How many branches must be done',
    }),
    fork('on_complete', 'On success', TARGET, NO_HINT),
    fork('on_fail', 'On failure', ON_FAIL, NO_HINT),
    createFieldBuilder(forkEdgeSchema)('type', 'Marked as a fork', { type: 'flag', on: 'fork' }, ONLY_IF_SET),
    ...GATE,
  ],
  invoke: [
    invoke('invoke', 'Workflow to run', { type: 'text', suggest: 'workflows' }, NO_HINT),
    invoke('input', 'Input', DATA),
    invoke('on_complete', 'On success', TARGET, NO_HINT),
    invoke('on_fail', 'On failure', ON_FAIL, NO_HINT),
    ...GATE,
  ],
};
