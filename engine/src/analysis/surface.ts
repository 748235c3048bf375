import type { Privilege } from '../calls/tools.ts';
import { describeCondition } from '../language/conditions.ts';
import { isFailureState } from '../language/failure.ts';
import type { Edge, Move, State, Workflow } from '../language/workflow.ts';
import { toCanonicalJson, isSameJson } from '../json.ts';
import {
  listCheckCommands,
  listUnregisteredTools,
  isWorkingState,
  getPrivilege,
  listRegisteredTools,
} from './abilities.ts';
import { listOutgoingEdges, listReachableStates } from './reach.ts';

export const SURFACE_COLUMNS = [
  'tools',
  'shell',
  'commands',
  'paths',
  'limits',
  'environment',
  'model',
  'exits',
  'settings',
] as const;
export type SurfaceColumn = (typeof SURFACE_COLUMNS)[number];

/** What holds in one state. Each column is a list of short texts, ready to show. */
export type SurfaceRow = Record<SurfaceColumn, string[]> & {
  /** The invoked workflow that the state lies in. */
  workflow?: string;
  state: string;
  /** 0 where the agent does not work: in a final state, and in one that code leaves on entry. */
  privilege: Privilege;
};

export interface SurfaceChange {
  workflow?: string;
  state: string;
  change: 'added' | 'removed' | 'changed';
  /** The columns that differ. One that was only put in another order lists all its entries twice. */
  columns: { column: SurfaceColumn; added: string[]; removed: string[] }[];
}

const LIMIT_FIELDS = ['max_iterations', 'max_edit_lines', 'max_files_per_state', 'max_visits'] as const;
const SETTINGS = [
  'mode',
  'debug',
  'soft_iterations',
  'self_approval',
  'approval_timeout',
  'capture_output',
] as const;

const addLabel = (label: string, entries?: readonly string[] | null): string[] =>
  (entries ?? []).map((entry) => `${label} ${entry}`);
const toList = (text: string | null | undefined): string[] => (text == null ? [] : [text]);

function describeMove(move: Move): string {
  if (move.kind === 'target') return move.target;
  const exits = `then ${move.onComplete}${move.onFail === undefined ? '' : `, on failure ${move.onFail}`}`;
  if (move.kind === 'invoke') {
    const input = Object.keys(move.input).length > 0 ? ` with ${toCanonicalJson(move.input)}` : '';
    return `invoke ${move.workflow}${input}, ${exits}`;
  }
  const branches = move.branches.map(({ name, initial, terminal }) => `${name} (${initial} to ${terminal})`);
  return `fork ${branches.join(', ')}, join ${move.join}, ${exits}`;
}

function describeEdge({ event, move, conditions, approval }: Edge): string {
  const when =
    conditions.length > 0 ? ` if ${conditions.map((one) => describeCondition(one)).join(' and ')}` : '';
  const rejected = approval?.onReject === undefined ? '' : `, else ${approval.onReject}`;
  return `${event || 'always'} → ${describeMove(move)}${when}${approval ? `, once approved${rejected}` : ''}`;
}

function describeRules(workflow: Workflow, state: State): Partial<SurfaceRow> {
  const { definition } = state;
  const named = [
    ...listRegisteredTools(state).filter((tool) => tool !== 'Monitor'),
    ...listUnregisteredTools(state),
  ];
  const model = definition.model ?? workflow.meta.default_model;
  return {
    privilege: getPrivilege(state),
    tools: [
      ...(state.allows ? named : ['all']),
      ...addLabel('not', definition.disallowed_tools),
      ...addLabel('each call approved:', definition.approve_tools),
    ],
    shell: [state.shell, ...addLabel('also through', toList(definition.allowed_commands_tool))],
    commands: [
      ...(definition.allowed_commands ?? []),
      ...addLabel('not', definition.blocked_commands),
      ...state.exitChecks.flatMap((check) =>
        addLabel(`check ${check}:`, listCheckCommands(workflow, [check])),
      ),
    ],
    paths: [
      ...(definition.allowed_paths?.length === 0 ? ['none'] : (definition.allowed_paths ?? [])),
      ...addLabel('not', definition.blocked_paths),
    ],
    limits: LIMIT_FIELDS.flatMap((field) =>
      definition[field] == null ? [] : `${field} ${definition[field]}`,
    ),
    environment: [
      ...addLabel('not', state.blockedEnv),
      ...Object.entries(state.envOverrides).map((pair) => pair.join('=')),
    ],
    model: [
      ...toList(model),
      ...(definition.model_ladder ?? []).map(({ model, url }) => `then ${model}${url ? ` at ${url}` : ''}`),
      ...(definition.direct_execution ? ['by the runner'] : []),
    ],
  };
}

/** What holds for a whole workflow. It is shown on the row of its first state. */
const describeSettings = ({ meta, locked, interrupts, checks }: Workflow): string[] => [
  ...(locked ? ['locked'] : []),
  ...SETTINGS.flatMap((key) => (meta[key] == null ? [] : `${key} ${meta[key]}`)),
  ...interrupts.map(({ pattern, target }) => `editing ${pattern} → ${target}`),
  ...[...checks].flatMap(([name, [first]]) =>
    first?.flags.length ? `check ${name} may take ${first.flags.join(' ')}` : [],
  ),
];

function buildRow(workflow: Workflow, state: State): SurfaceRow {
  const { definition, name, final } = state;
  const ending = isFailureState(workflow, name) ? 'ends in failure' : 'ends';
  return {
    ...(workflow.scope && { workflow: workflow.scope }),
    state: name,
    privilege: 0,
    tools: [],
    shell: [],
    commands: [],
    paths: [],
    limits: [],
    environment: [],
    model: [],
    ...(isWorkingState(definition) && describeRules(workflow, state)),
    exits: [
      ...(final ? [ending] : addLabel('asks a person:', toList(definition.ask?.question))),
      ...listOutgoingEdges(state).map(describeEdge),
      ...addLabel('any other event →', toList(final ? undefined : definition.safe_next)),
      ...addLabel('past max_visits →', toList(definition.on_max_visits)),
    ],
    settings: name === workflow.definition.initial ? ['starts here', ...describeSettings(workflow)] : [],
  };
}

/** The capability surface: every reachable state, those of invoked workflows included, with what holds in it. */
export const buildSurface = (root: Workflow): SurfaceRow[] =>
  listReachableStates(root, root.definition.initial).map(([workflow, state]) => buildRow(workflow, state));

function diffColumn(column: SurfaceColumn, before: string[], after: string[]): SurfaceChange['columns'] {
  if (isSameJson(before, after)) return [];
  const [old, now] = [new Set(before), new Set(after)];
  const added = after.filter((entry) => !old.has(entry));
  const removed = before.filter((entry) => !now.has(entry));
  if (added.length + removed.length > 0) return [{ column, added, removed }];
  // Among an event's edges the first that passes is taken, so their order is a rule.
  return column === 'exits' ? [{ column, added: after, removed: before }] : [];
}

/** The rows that differ between two surfaces. With no earlier version, pass an empty `before`. */
export function diffSurface(before: readonly SurfaceRow[], after: readonly SurfaceRow[]): SurfaceChange[] {
  const getKey = ({ workflow, state }: SurfaceRow): string => JSON.stringify([workflow, state]);
  const old = new Map(before.map((row) => [getKey(row), row]));
  const now = new Map(after.map((row) => [getKey(row), row]));
  return [...new Map([...now, ...old])].flatMap(([key, { workflow, state }]) => {
    const columns = SURFACE_COLUMNS.flatMap((column) =>
      diffColumn(column, old.get(key)?.[column] ?? [], now.get(key)?.[column] ?? []),
    );
    const change = !old.has(key) ? 'added' : !now.has(key) ? 'removed' : 'changed';
    if (change === 'changed' && columns.length === 0) return [];
    return { ...(workflow !== undefined && { workflow }), state, change, columns };
  });
}
