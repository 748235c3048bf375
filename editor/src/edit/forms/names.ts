import { RETURN_TARGET, TOOLS } from '@statewright/engine/internal';
import { get, keysOf, textOf } from '../../canvas/json.ts';
import type { Catalog } from '../catalog.svelte.ts';
import { stateNames } from '../model/edits.ts';
import { allExits } from '../model/references.ts';
import type { Names } from './form.ts';

function contextFields(definition: unknown): string[] {
  const states = stateNames(definition).map((name) => get(definition, 'states', name));
  return [
    ...keysOf(get(definition, 'inputs')),
    ...keysOf(get(definition, 'context')),
    ...states.flatMap((state) =>
      [...keysOf(get(state, 'output')), textOf(get(state, 'ask', 'into')) ?? []].flat(),
    ),
  ];
}

export function namesOf(kind: Names, definition: unknown, catalog: Catalog): string[] {
  const states = stateNames(definition);
  const checks = keysOf(get(definition, 'checks'));
  const lists: Record<Names, () => string[]> = {
    states: () => states,
    targets: () => (keysOf(get(definition, 'interrupts')).length > 0 ? [...states, RETURN_TARGET] : states),
    finals: () => states.filter((name) => get(definition, 'states', name, 'type') === 'final'),
    checks: () => checks,
    gates: () =>
      allExits(definition).flatMap(({ event, edge }) =>
        event && get(edge, 'requires_approval') ? [event] : [],
      ),
    fields: () => ['task', ...contextFields(definition)],
    guardFields: () => [
      ...[...checks, 'files_edited'].map((name) => `observed.${name}`),
      ...contextFields(definition),
    ],
    tools: () => [...TOOLS, ...catalog.tools].map((tool) => tool.name),
    workflows: () => catalog.workflows,
    thinking: () => ['off', 'low', 'medium', 'high'],
  };
  return [...new Set(lists[kind]())];
}
