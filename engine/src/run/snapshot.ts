import type { ShellLevel } from '../shell/index.ts';
import type { FieldDefinition, Guard } from '../language/schema.ts';
import type { ContextData, RunStatus } from './run.ts';
import type { Concern, TrackedFile } from '../tree/checkout.ts';
import type { ReportedCounts } from '../tree/counts.ts';

export interface TransitionSnapshot {
  event: string;
  /** For a fork or an invocation, where it leads on success. */
  target: string;
  /** Its guards, in words. */
  when?: string;
  requires_approval?: true;
  fork?: string[];
  invoke?: string;
}

/** The state that one actor works in, and its rules. The names are those of `statewright_get_state`. */
export interface RunSnapshot {
  state: string;
  status: RunStatus;
  is_final: boolean;
  /** The invoked workflow and the branch that the state lies in. */
  subflow?: string;
  branch?: string;
  instructions: string | null;
  /** null means all. */
  allowed_tools: string[] | null;
  disallowed_tools: string[];
  approve_tools?: string[];
  shell: ShellLevel;
  allowed_commands: string[];
  blocked_commands?: string[];
  allow_checks?: boolean;
  allow_scripts?: boolean;
  allowed_paths?: string[];
  blocked_paths?: string[];
  max_edit_lines?: number;
  max_files_per_state?: number;
  transitions: TransitionSnapshot[];
  iteration: number;
  max_iterations: number | null;
  transition_count: number;
  /** The state's own, else the default. Always null in a draft's run, like `thinking_level`. */
  model: string | null;
  default_model: string | null;
  thinking_level: string | null;
  direct_execution?: true;
  blocked_env: string[];
  env_overrides: Record<string, string>;
  context: ContextData;
  guards: Record<string, Guard>;
  /** Checks that guard an exit. With `bound`, they are the repository's commands and must all pass. */
  checks?: {
    name: string;
    commands: string[];
    bound: boolean;
    result: 'pass' | 'fail' | null;
    counts?: ReportedCounts;
  }[];
  /** Broken rules and weakened tests that nobody has accepted, each in a sentence. */
  concerns?: string[];
  output?: Record<string, FieldDefinition>;
  /** The state's `run_command`, with its arguments. */
  run_command?: string;
  reads?: string[];
  question?: { id: number; text: string; into: string };
  interrupts?: { name: string; file_pattern: string; target: string }[];
  interrupt_handler?: { name: string; return_state: string };
  fork?: {
    current_branch: string;
    join: 'all' | 'any';
    branches: { name: string; state: string; status: 'active' | 'done' | 'failed'; claimed: boolean }[];
  };
  locked?: true;
  held?: true;
  mode?: 'observe';
}

/** What the engine itself saw of a run, so that a reviewer can compare it with the agent's claims. */
export interface ObservedActivity {
  files_edited: string[];
  commands: { command: string; exit_code: number | null; at: number }[];
  checks: {
    name: string;
    command: string;
    result: 'pass' | 'fail';
    at: number;
    /** It ran on the files as they are now. */
    current: boolean;
    counts?: ReportedCounts;
    failures?: string[];
    /** It ran before the agent changed any file. */
    before_edits?: true;
    /** The same suite was seen to fail earlier, on other files. */
    failed_earlier?: true;
  }[];
  changes?: ChangeSummary;
}

/** How the files differ from those at the run's start. */
export interface ChangeSummary {
  files: (Omit<TrackedFile, 'version'> & { root: string })[];
  /** How many more files changed than a run follows. */
  omitted: number;
  concerns: (Omit<Concern, 'key'> & { accepted: boolean })[];
}
