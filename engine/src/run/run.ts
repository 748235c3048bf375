// A run is stored as plain JSON of bounded size, so its field names may not change. A name from a workflow can be any
// text, "__proto__" included, so such names are values here and never keys.
import type { RunCheck } from '../project/checks.ts';
import type { OutcomeSource } from '../shell/index.ts';
import type { Checkout, Concern, StateEntry } from '../tree/checkout.ts';
import type { TestReport, Weakening } from '../tree/facts.ts';

export type ContextData = Record<string, unknown>;

export const RUN_STATUSES = ['active', 'waiting', 'paused', 'completed', 'failed', 'abandoned'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export type Tally = readonly (readonly [name: string, count: number])[];

/** What one visit to a state has used. */
export interface VisitCounters {
  /** Numbers the visit within the run, so that a late result updates the right counters. */
  visit: number;
  calls: number;
  outputBytes: number;
  /** How many calls edited each file, so that a failed one can be taken off. Kept only under `max_files_per_state`. */
  files: Tally;
  reads: readonly { path: string; range: string; count: number }[];
  /** Present once the state's `run_command` has run. Null if it ended with no exit code. */
  commandExitCode?: number | null;
}

/** An edge by its place in the workflow. */
export interface EdgeRef {
  event: string;
  index: number;
}

/** A position in one workflow: of the run, of a branch or of an invoked workflow. */
export interface Frame {
  state: string;
  context: ContextData;
  counters: VisitCounters;
  /** Entries into the states that have `max_visits`. */
  visits: Tally;
  /** Where `$return` leads. */
  interrupted?: { name: string; state: string; counters: VisitCounters };
  child?: { edge: EdgeRef; frame: Frame };
  fork?: { edge: EdgeRef; branches: Branch[] };
  ended?: 'success' | 'failure';
}

export interface Branch {
  name: string;
  /** The subagent that claimed it. */
  actor?: string;
  frame: Frame;
}

/** How the changes that appear while a call runs are judged. */
export interface CallWatch {
  /** After a `check`, such as a test or a build, new untracked files are leftovers and no change. */
  kind: 'change' | 'check' | 'undo';
  /** `named` is an edit tool, which can change only the files that it names. */
  mayChange: 'named' | 'nothing' | 'existing' | 'all';
  /** The run's `changes` once the call was allowed. */
  since: number;
  /** A person allowed the call, or the rules are only observed, so its changes break no rule. */
  exempt?: true;
}

/** An allowed call, kept for its result. */
export interface OpenCall {
  id: string;
  hash: string;
  actor: string;
  /** The visit whose limits it counted against. */
  visit: number;
  counted?: true;
  changes?: true;
  /** Project files that it edits, and those of them that it creates. */
  files?: string[];
  creates?: string[];
  command?: string;
  /** It is the state's `run_command`. */
  isStateCommand?: true;
  cwd?: string;
  /** What its exit status proves, provided that the run's `changes` still equals `since`. */
  proves?: { since: number; of: CheckProof[]; root?: string };
  /** Present while changes on disk are put down to this call. */
  watch?: CallWatch;
  /** Its result has come; it is kept a while so that a repeated hook counts once. */
  closed?: true;
}

/** A check that a call runs. Without a `source`, the call's exit status and summary are the check's own. */
export type CheckProof = CheckRef & { source?: OutcomeSource };

/** One command of one check. `scope` names the invoked workflow that defines the check, and is empty for the root. */
export interface CheckRef {
  scope: string;
  check: string;
  command: string;
}

export interface Evidence extends CheckRef {
  result: 'pass' | 'fail';
  at: number;
  /** The run's `changes` at the time. Without a `tree`, it holds while that is unchanged. */
  since: number;
  /** The checkout that it ran in, and the fingerprint of the files. It holds whenever they are the same. */
  root?: string;
  tree?: string;
  /** Equal for equal test files and settings. */
  testFiles?: string;
  /** The agent had not changed any file. */
  beforeEdits?: true;
  tests?: TestReport;
  /** One call ran several of the check's commands, and `tests` is the sum. */
  combined?: true;
}

export type Approval = {
  /** Counts the run's approvals from 1. */
  number: number;
  message: string;
  /** Where the agent was working. */
  state: string;
  actor: string;
  requestedAt: number;
  /** The holder of the run sends the decision `expired` at this time. */
  expiresAt?: number;
  /** What approving also accepts. */
  concerns?: Concern[];
} &
  /** `data` is the agent's claim, merged into the context only once approved. */
  (
    | { kind: 'transition'; event: string; index: number; to: string; data: ContextData; visit: number }
    | { kind: 'tool'; tool: string; hash: string }
    | { kind: 'leave'; how: 'pause' | 'deactivate' }
  );

export interface Grant {
  hash: string;
  overrides: boolean;
  /** It lapses when this visit to a state ends. Absent in a run that version 0.1.0 stored. */
  visit?: number;
}

export interface Run {
  /** The version of this stored shape. */
  format: 1;
  status: RunStatus;
  frame: Frame;
  bindings: readonly { check: string; commands: string[] }[];
  /** The project's own checks, as they were when the run started. */
  projectChecks?: readonly RunCheck[];
  locked: boolean;
  draft: boolean;
  /** It was put into a state, so its gates may have been skipped. */
  forced: boolean;
  /** A locked run that failed. It stays read-only until the person's next prompt. */
  held: boolean;
  transitions: number;
  visits: number;
  approvals: number;
  /** Counts whatever might have changed the project. A check proves nothing if this moved while it ran. */
  changes: number;
  evidence: readonly Evidence[];
  calls: readonly OpenCall[];
  pending?: Approval;
  /** Calls that a person has allowed, each good for one use. Without `overrides`, the state's rules still apply. */
  grants: readonly Grant[];
  edited: readonly string[];
  created: readonly string[];
  /** The throwaway scripts that the agent put into the project. They count against no limit, and as no fix. */
  scratchScripts?: readonly string[];
  /** The latest commands that ran, for a reviewer. */
  commands: readonly { command: string; exitCode?: number; at: number }[];
  /** Branches that were done at the last join, for a late `BRANCH_DONE`. */
  joined: readonly string[];
  /** Absent until the working tree is first observed. */
  checkouts?: readonly Checkout[];
  /** The value of `changes` at the latest observation. */
  observedAt?: number;
  entered?: readonly StateEntry[];
  /** Weakened tests that no observation shows any more: from before a state that writes tests, or from an earlier run. */
  earlierWeakenings?: readonly Weakening[];
  /** The keys of the concerns that a person has accepted. */
  accepted?: readonly string[];
  /** The files on which the agent was last sent back from the end of its turn. */
  sentBack?: { files: string; thisTurn: boolean };
}

export const isFinished = ({ status }: Pick<Run, 'status'>): boolean =>
  status === 'completed' || status === 'failed' || status === 'abandoned';

/** Whether the run's rules apply to its session's calls. When they do not, `step` allows all but proxied calls. */
export const isEnforcing = (run: Run): boolean =>
  run.status === 'active' || run.status === 'waiting' || run.held;
