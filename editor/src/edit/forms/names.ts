import { RETURN_TARGET, TOOLS } from '@statewright/engine/internal';
import { getAtPath, listKeys, asString } from '../../canvas/json.ts';
import type { Catalog } from '../catalog.svelte.ts';
import { listStateNames } from '../model/edits.ts';
import { listAllExits } from '../model/references.ts';
import type { NameKind } from './form.ts';

const RESULT_FIELDS = [
  ['ask', 'into'],
  ['run_command', 'into'],
  ['run_command', 'exit_code_into'],
];

function listContextFields(definition: unknown): string[] {
  const states = listStateNames(definition).map((name) => getAtPath(definition, 'states', name));
  return [
    ...listKeys(getAtPath(definition, 'inputs')),
    ...listKeys(getAtPath(definition, 'context')),
    ...states.flatMap((state) => [
      ...listKeys(getAtPath(state, 'output')),
      ...RESULT_FIELDS.flatMap((path) => asString(getAtPath(state, ...path)) ?? []),
    ]),
  ];
}

export function listNames(kind: NameKind, definition: unknown, catalog: Catalog): string[] {
  const states = listStateNames(definition);
  const checks = listKeys(getAtPath(definition, 'checks'));
  const lists: Record<NameKind, () => string[]> = {
    states: () => states,
    targets: () =>
      listKeys(getAtPath(definition, 'interrupts')).length > 0 ? [...states, RETURN_TARGET] : states,
    finals: () => states.filter((name) => getAtPath(definition, 'states', name, 'type') === 'final'),
    checks: () => checks,
    gates: () =>
      listAllExits(definition).flatMap(({ event, edge }) =>
        event && getAtPath(edge, 'requires_approval') ? [event] : [],
      ),
    fields: () => ['task', ...listContextFields(definition)],
    guardFields: () => [
      ...[...checks, 'files_edited'].map((name) => `observed.${name}`),
      ...listContextFields(definition),
    ],
    tools: () => [...TOOLS, ...catalog.tools].map((tool) => tool.name),
    workflows: () => catalog.workflows,
    thinking: () => ['off', 'low', 'medium', 'high'],
  };
  return [...new Set(lists[kind]())];
}
