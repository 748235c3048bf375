import type { Privilege } from '../calls/tools.ts';
import { describeCondition } from '../language/conditions.ts';
import { isFailureState } from '../language/failure.ts';
import { metaSchema, type StateCommand } from '../language/schema.ts';
import { listSurfaceEntries, SURFACE_COLUMNS, type SurfaceColumn } from '../language/state-limits.ts';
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

/** Settings that only change what people read, and those that the surface shows by their effect. All others are listed. */
const UNLISTED_SETTINGS = [
  'description',
  'result',
  'page',
  'approval_mode',
  'internal',
  'default_model',
  'failure_states',
  'locked',
];
const LISTED_SETTINGS = Object.keys(metaSchema.shape).filter((key) => !UNLISTED_SETTINGS.includes(key));

const addLabel = (label: string, entries?: readonly string[] | null): string[] =>
  (entries ?? []).map((entry) => `${label} ${entry}`);
const toList = (text: string | null | undefined): string[] => (text == null ? [] : [text]);

const describeStateCommand = ({ command, args }: StateCommand): string =>
  [command, ...(args ?? []).map((name) => `<${name}>`)].join(' ');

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

/** What follows from several fields together: the tools, the shell level and the model that are in force. */
function describeEffects(workflow: Workflow, state: State): Partial<Record<SurfaceColumn, string[]>> {
  const tools = [
    ...listRegisteredTools(state).filter((tool) => tool !== 'Monitor'),
    ...listUnregisteredTools(state),
  ];
  return {
    tools: state.allows ? tools : ['all'],
    shell: [state.shell],
    limits: state.writesTests ? ['may change existing tests'] : [],
    model: toList(state.definition.model ?? workflow.meta.default_model),
  };
}

function describeRules(workflow: Workflow, state: State): Record<SurfaceColumn, string[]> {
  const { definition } = state;
  const { max_visits, on_max_visits } = definition;
  const isWorking = isWorkingState(definition);
  const effects = isWorking ? describeEffects(workflow, state) : {};
  // Where the agent makes no calls, only the limit on visits has an effect.
  const limits = isWorking ? definition : { max_visits, on_max_visits };
  const columns = SURFACE_COLUMNS.map((column) => [
    column,
    [...(effects[column] ?? []), ...listSurfaceEntries(limits, column)],
  ]);
  return Object.fromEntries(columns) as Record<SurfaceColumn, string[]>;
}

const describeChecks = (workflow: Workflow, { exitChecks }: State): string[] =>
  exitChecks.flatMap((check) => addLabel(`check ${check}:`, listCheckCommands(workflow, [check])));

/** What holds for a whole workflow. It is shown on the row of its first state. */
const describeSettings = ({ definition, meta, locked, interrupts, checks }: Workflow): string[] => [
  ...(locked ? ['locked'] : []),
  ...LISTED_SETTINGS.flatMap((key) => (meta[key] == null ? [] : `${key} ${String(meta[key])}`)),
  ...interrupts.map(({ pattern, target }) => `editing ${pattern} → ${target}`),
  ...[...checks].flatMap(([name, [first]]) =>
    first?.flags.length ? `check ${name} may take ${first.flags.join(' ')}` : [],
  ),
  ...Object.entries(definition.checks ?? {}).flatMap(([name, { detect, optional }]) =>
    detect
      ? `check ${name} runs the project's own ${detect}${optional ? ', and passes if it has none' : ''}`
      : [],
  ),
];

function buildRow(workflow: Workflow, state: State): SurfaceRow {
  const { definition, name, final } = state;
  const isWorking = isWorkingState(definition);
  const rules = describeRules(workflow, state);
  const ending = isFailureState(workflow, name) ? 'ends in failure' : 'ends';
  return {
    ...(workflow.scope && { workflow: workflow.scope }),
    state: name,
    privilege: isWorking ? getPrivilege(state) : 0,
    ...rules,
    commands: [...rules.commands, ...(isWorking ? describeChecks(workflow, state) : [])],
    model: [
      ...rules.model,
      ...addLabel(
        'sees only',
        toList(definition.reads && (definition.reads.join(', ') || 'its instructions')),
      ),
    ],
    exits: [
      ...(final ? [ending] : addLabel('asks a person:', toList(definition.ask?.question))),
      ...addLabel('must run', toList(definition.run_command && describeStateCommand(definition.run_command))),
      ...addLabel('must deliver', toList(definition.output && Object.keys(definition.output).join(', '))),
      ...listOutgoingEdges(state).map(describeEdge),
      ...addLabel('any other event →', toList(final ? undefined : definition.safe_next)),
      ...rules.exits,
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
