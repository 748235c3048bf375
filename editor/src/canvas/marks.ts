import { entriesOf, get, keysOf, textOf, textsOf } from './json.ts';

/** One line, with an icon, on a state or on an edge's label. */
export interface Mark {
  kind: 'guard' | 'approval' | 'fork' | 'invoke' | 'interrupt' | 'ask' | 'output' | 'model' | 'commands';
  text: string;
}

export function toolsOf(state: unknown): string {
  const allowed = get(state, 'allowed_tools');
  if (Array.isArray(allowed)) return textsOf(allowed).join(', ') || 'No tools';
  const barred = textsOf(get(state, 'disallowed_tools'));
  return barred.length > 0 ? `All tools but ${barred.join(', ')}` : 'All tools';
}

const LIMIT_UNITS = [
  ['max_iterations', 'call'],
  ['max_edit_lines', 'line'],
  ['max_files_per_state', 'file'],
  ['max_visits', 'visit'],
] as const;

export function limitsOf(state: unknown): string {
  return LIMIT_UNITS.flatMap(([key, unit]) => {
    const limit = get(state, key);
    return typeof limit === 'number' ? [`${limit} ${unit}${limit === 1 ? '' : 's'}`] : [];
  }).join(' · ');
}

export function marksOf(definition: unknown, name: string): Mark[] {
  const state = get(definition, 'states', name);
  const patterns = entriesOf(get(definition, 'interrupts'))
    .filter(([, interrupt]) => get(interrupt, 'target') === name)
    .map(([, interrupt]) => textOf(get(interrupt, 'trigger', 'file_pattern')) ?? '');
  const marks: Mark[] = [
    ...patterns.map((pattern): Mark => ({ kind: 'interrupt', text: `on edit of ${pattern}` })),
    { kind: 'commands', text: textsOf(get(state, 'allowed_commands')).join(', ') },
    { kind: 'approval', text: textsOf(get(state, 'approve_tools')).join(', ') },
    { kind: 'ask', text: textOf(get(state, 'ask', 'question')) ?? '' },
    { kind: 'output', text: keysOf(get(state, 'output')).join(', ') },
    { kind: 'model', text: textOf(get(state, 'model')) ?? '' },
  ];
  return marks.filter((mark) => mark.text);
}
