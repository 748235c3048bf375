import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import { permitsTool } from '../language/compile-state.ts';
import type { StateDefinition } from '../language/schema.ts';
import type { State } from '../language/workflow.ts';
import type { CallRuling } from '../rules/call.ts';
import { checkPath } from '../rules/files.ts';
import type { VisitCounters } from '../run/run.ts';
import { SHELL_LEVELS } from '../shell/index.ts';
import { listCommandEntries, type EntryStyle } from './command-entries.ts';

/** A change to a state. A field that is undefined is removed. */
export type StatePatch = Partial<StateDefinition>;

export interface RefusedCall {
  state: State;
  counters: VisitCounters;
  action: Action;
  ruling: CallRuling;
  /** Whether this refusal would be gone after a change. Another one may follow. */
  isLiftedBy: (patch: StatePatch) => boolean;
}

type ListField =
  'disallowed_tools' | 'blocked_commands' | 'blocked_env' | 'deny_env' | 'blocked_paths' | 'allowed_paths';

const extend = (list: string[] | null | undefined, ...more: string[]): string[] => [
  ...new Set([...(list ?? []), ...more]),
];

/** The list without each of its entries in turn, and at last without all. */
function dropEach({ definition }: State, field: ListField): StatePatch[] {
  const entries = definition[field] ?? [];
  const shorter =
    entries.length > 1 ? entries.map((_, index) => ({ [field]: entries.toSpliced(index, 1) })) : [];
  return [...shorter, { [field]: undefined }];
}

/** The list without the entries that refuse the call. Several may, as `Edit` and `Write` both refuse an edit. */
function dropRefusing({ state, isLiftedBy }: RefusedCall, field: ListField): StatePatch {
  const kept = state.definition[field]?.filter((entry) => isLiftedBy({ [field]: [entry] }));
  return { [field]: kept?.length ? kept : undefined };
}

function listRefusedPaths({ state, ruling }: RefusedCall): string[] {
  const refused = ruling.files.filter((path) => checkPath(state, { path, area: 'project' }));
  return refused.map((path) => path.replace(/[\\*?[\]{}!]/g, '\\$&'));
}

function allowTool({ state, action }: RefusedCall): StatePatch {
  // An edit tool that is allowed already was refused for creating a file.
  const tool = action.skill ?? (action.edits && permitsTool(state, action.tool) ? 'Write' : action.tool);
  return { allowed_tools: extend(state.definition.allowed_tools, tool) };
}

export const allowsAnyCommand = ({ shell, allowed_commands }: StatePatch): boolean =>
  shell === 'any' && !allowed_commands?.length;

function allowCommand({ state, action, ruling }: RefusedCall, style: EntryStyle): StatePatch[] {
  const { definition, shell } = state;
  const entries =
    action.command && action.place ? listCommandEntries(action.command, action.place, style) : [];
  // Beginning an `allowed_commands` list would refuse whatever else the level allows.
  const field =
    definition.allowed_commands?.length || shell === 'none' || shell === 'read'
      ? 'allowed_commands'
      : 'extra_commands';
  const disallowed_tools = definition.disallowed_tools?.filter((tool) => findTool(tool)?.name !== 'Bash');
  const withShell: StatePatch = shell === 'none' ? { shell: 'read', disallowed_tools } : {};
  const add = (more: string[]): StatePatch => ({ ...withShell, [field]: extend(definition[field], ...more) });
  const higher = SHELL_LEVELS.slice(SHELL_LEVELS.indexOf(shell) + 1);
  const patches = [
    ...entries.map((entry) => add([entry])),
    ...higher.map((level) => ({ ...withShell, shell: level })),
    ...[shell, ...higher].map((level) => ({ ...withShell, shell: level, allowed_commands: undefined })),
  ];
  // A draft opens the whole shell only for a redirect into the project, which no entry can allow.
  const mayOpenShell = style === 'exact' || ruling.files.length > 0;
  return patches.filter((patch) => mayOpenShell || !allowsAnyCommand({ ...definition, ...patch }));
}

/** Changes to the state that might lift a call's refusal, the narrowest first. None where no field of a state can. */
export function listWidenings(call: RefusedCall, style: EntryStyle): StatePatch[] {
  const { state, counters, action, ruling } = call;
  const { definition } = state;
  switch (ruling.refusal?.rule) {
    case 'allowed_tools':
      return [allowTool(call), dropRefusing(call, 'disallowed_tools')];
    case 'disallowed_tools':
    case 'blocked_commands':
      return [dropRefusing(call, ruling.refusal.rule)];
    case 'blocked_env':
      return [dropRefusing(call, 'blocked_env'), dropRefusing(call, 'deny_env')];
    case 'shell':
    case 'allowed_commands':
      return allowCommand(call, style);
    case 'allowed_paths':
      return [
        { allowed_paths: extend(definition.allowed_paths, ...listRefusedPaths(call)) },
        ...dropEach(state, 'allowed_paths'),
      ];
    case 'blocked_paths': {
      const exceptions = listRefusedPaths(call).map((path) => `!${path}`);
      return [
        { blocked_paths: extend(definition.blocked_paths, ...exceptions) },
        ...dropEach(state, 'blocked_paths'),
      ];
    }
    case 'max_edit_lines':
      return [{ max_edit_lines: Math.max(action.added ?? 0, action.removed ?? 0) }];
    case 'max_files_per_state': {
      const needed = new Set([...counters.files.map(([path]) => path), ...ruling.files]).size;
      return [
        { max_files_per_state: Math.max(needed, definition.max_files_per_state ?? 0) },
        { max_files_per_state: undefined },
      ];
    }
    case 'max_iterations':
      return [{ max_iterations: counters.calls + 1 }];
    default:
      return [];
  }
}
