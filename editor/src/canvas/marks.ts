import { listEntries, getAtPath, listKeys, asString, listStrings } from './json.ts';

/** One line, with an icon, on a state or on an edge's label. */
export interface Mark {
  kind:
    'guard' | 'approval' | 'fork' | 'invoke' | 'interrupt' | 'ask' | 'output' | 'model' | 'commands' | 'run';
  text: string;
}

export function describeTools(state: unknown): string {
  const allowed = getAtPath(state, 'allowed_tools');
  if (Array.isArray(allowed)) return listStrings(allowed).join(', ') || 'No tools';
  const barred = listStrings(getAtPath(state, 'disallowed_tools'));
  return barred.length > 0 ? `All tools but ${barred.join(', ')}` : 'All tools';
}

const LIMIT_UNITS = [
  ['max_iterations', 'call'],
  ['max_edit_lines', 'line'],
  ['max_files_per_state', 'file'],
  ['max_visits', 'visit'],
] as const;

export function describeLimits(state: unknown): string {
  return LIMIT_UNITS.flatMap(([key, unit]) => {
    const limit = getAtPath(state, key);
    return typeof limit === 'number' ? [`${limit} ${unit}${limit === 1 ? '' : 's'}`] : [];
  }).join(' · ');
}

export function buildStateMarks(definition: unknown, name: string): Mark[] {
  const state = getAtPath(definition, 'states', name);
  const patterns = listEntries(getAtPath(definition, 'interrupts'))
    .filter(([, interrupt]) => getAtPath(interrupt, 'target') === name)
    .map(([, interrupt]) => asString(getAtPath(interrupt, 'trigger', 'file_pattern')) ?? '');
  const marks: Mark[] = [
    ...patterns.map((pattern): Mark => ({ kind: 'interrupt', text: `on edit of ${pattern}` })),
    { kind: 'commands', text: listStrings(getAtPath(state, 'allowed_commands')).join(', ') },
    { kind: 'approval', text: listStrings(getAtPath(state, 'approve_tools')).join(', ') },
    { kind: 'run', text: asString(getAtPath(state, 'run_command', 'command')) ?? '' },
    { kind: 'ask', text: asString(getAtPath(state, 'ask', 'question')) ?? '' },
    { kind: 'output', text: listKeys(getAtPath(state, 'output')).join(', ') },
    { kind: 'model', text: asString(getAtPath(state, 'model')) ?? '' },
  ];
  return marks.filter((mark) => mark.text);
}
