import type { ShellRule } from '../shell/index.ts';
import type { Approval, Run, RunStatus } from './run.ts';
import type { ChangeAuthor } from '../tree/checkout.ts';
import type { ReportedCounts } from '../tree/counts.ts';

/** A stable name for what refused: mostly the workflow field that did. */
export type RefusalRule =
  | ShellRule
  | 'allowed_tools'
  | 'disallowed_tools'
  | 'max_iterations'
  | 'max_edit_lines'
  | 'max_files_per_state'
  | 'allowed_paths'
  | 'blocked_paths'
  | 'outside_project'
  | 'push_after_checks'
  | 'proxy'
  | 'unreadable'
  | 'waiting'
  | 'status'
  | 'event'
  | 'from'
  | 'guard'
  | 'max_visits'
  | 'fields'
  | 'branch'
  | 'approval'
  | 'unfinished'
  | 'debug'
  | 'internal';

export interface Refusal {
  rule: RefusalRule;
  /** For the agent: why, what is allowed now, and how to go on. */
  reason: string;
}

export interface CommandEnvironment {
  unset: string[];
  set: Record<string, string>;
}

/** `notes` are sentences to show the agent. */
export type Outcome =
  /** `env` must be applied to the command. `observed` is the refusal that observe mode waived. */
  | { verdict: 'allow'; notes: string[]; env?: CommandEnvironment; observed?: Refusal }
  | ({ verdict: 'deny' } & Refusal)
  | { verdict: 'pending'; approval: Approval; reason: string }
  /** `to` is where the actor now works. */
  | { verdict: 'moved'; from: string; to: string; notes: string[] }
  /** The input was accepted, and the actor is in the same state. */
  | { verdict: 'stayed'; notes: string[] }
  | ({ verdict: 'refused' } & Refusal);

export type Verdict = Outcome['verdict'];

/** Where something happened: `workflow` names an invoked workflow, `branch` a branch of a fork. */
export interface EventOrigin {
  workflow?: string;
  branch?: string;
}

/** Who chose the transition. */
export type MovedBy = 'agent' | 'code' | 'person';

export type ApprovalEnd = 'approved' | 'rejected' | 'expired' | 'withdrawn' | 'voided';

export type RunEvent =
  /** `from` is absent at the start of a run, a branch or a child. */
  | (EventOrigin & {
      type: 'entered';
      state: string;
      from?: string;
      event?: string;
      by: MovedBy;
      interrupt?: string;
      forced?: true;
    })
  | (EventOrigin & { type: 'forked'; state: string; branches: string[] })
  | (EventOrigin & { type: 'branch_ended'; branch: string; state: string; success: boolean })
  | (EventOrigin & { type: 'joined'; success: boolean })
  | (EventOrigin & { type: 'invoked'; state: string; child: string })
  | (EventOrigin & { type: 'returned'; child: string; state: string; success: boolean })
  | (EventOrigin & { type: 'asked'; state: string; question: string })
  | { type: 'checked'; check: string; command: string; result: 'pass' | 'fail'; counts?: ReportedCounts }
  /** `paths` are the first of `count` files. */
  | { type: 'files_changed'; root: string; by: ChangeAuthor; paths: string[]; count: number }
  | { type: 'rules_broken'; rules: string[]; paths: string[]; count: number }
  | { type: 'approval_requested'; approval: Approval }
  | { type: 'approval_closed'; approval: Approval; end: ApprovalEnd; note?: string }
  | { type: 'finished'; status: Extract<RunStatus, 'completed' | 'failed' | 'abandoned'>; reason?: string };

export interface StepResult {
  /** The very object that was passed in, when nothing changed. */
  run: Run;
  outcome: Outcome;
  events: RunEvent[];
}
