import type { CheckCommand, ShellLevel, ShellPolicy } from '../shell/index.ts';
import type { Comparison, Definition, WorkflowMeta, StateDefinition } from './schema.ts';

export const RETURN_TARGET = '$return';
export const WITHDRAW_EVENT = '$withdraw';
/** The event that delivers a state's `output` to its `always` edges. */
export const DELIVER_EVENT = 'DONE';

/** A guard with its names resolved. Named guards are shared, so walk it as a graph. */
export type Condition = { name?: string } & (
  | ({ kind: 'compare' } & Pick<Comparison, 'field' | 'op' | 'value'>)
  | { kind: 'all' | 'any'; of: Condition[] }
  | { kind: 'not'; of: Condition }
);

export interface MoveExits {
  onComplete: string;
  onFail?: string;
}
export interface Fork extends MoveExits {
  kind: 'fork';
  /** In name order. */
  branches: { name: string; initial: string; terminal: string }[];
  join: 'all' | 'any';
}
export interface Invoke extends MoveExits {
  kind: 'invoke';
  workflow: string;
  input: Record<string, unknown>;
}
export type Move = { kind: 'target'; target: string } | Fork | Invoke;

export interface Edge {
  /** Empty on an `always` edge. */
  event: string;
  /** Its place among the event's edges. */
  index: number;
  conditions: Condition[];
  approval?: { message?: string; onReject?: string };
  move: Move;
}

export interface State {
  name: string;
  definition: StateDefinition;
  final: boolean;
  events: Map<string, Edge[]>;
  always: Edge[];
  /** The level in force, stated or derived. */
  shell: ShellLevel;
  shellPolicy: ShellPolicy;
  /** The policy for `allowed_commands_tool`, which is judged as if Bash were listed. */
  commandTool?: { matches: (tool: string) => boolean; policy: ShellPolicy };
  /** Whether the tool lists cover a registry or MCP name. `allows` is undefined when all tools are. */
  allows?: (tool: string) => boolean;
  disallows: (tool: string) => boolean;
  needsApproval: (tool: string) => boolean;
  allowsPath?: (path: string) => boolean;
  blocksPath?: (path: string) => boolean;
  blockedEnv: string[];
  envOverrides: Record<string, string>;
  /** Checks that guard an exit. Their commands are always allowed here. */
  exitChecks: string[];
  /** Existing tests may be changed here without a person's approval. */
  writesTests: boolean;
}

export interface Interrupt {
  name: string;
  pattern: string;
  matches: (path: string) => boolean;
  target: string;
}

/** A definition made ready for `step`. */
export interface Workflow {
  /** The name under which it is invoked; empty for the workflow that a run starts in. */
  scope: string;
  definition: Definition;
  meta: WorkflowMeta;
  states: Map<string, State>;
  checks: Map<string, CheckCommand[]>;
  interrupts: Interrupt[];
  /** The workflows that it invokes itself. One that `compile` was not given is absent, and invoking it is refused. */
  children: Map<string, Workflow>;
  /** Leaving the run needs approval. */
  locked: boolean;
}
