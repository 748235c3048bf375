import type { Action } from '../calls/types.ts';
import type { Context } from './run.ts';

export const MAIN = 'main';

export interface Stamp {
  /** Milliseconds since 1970. */
  at: number;
  /** The host's subagent id, or `main`. */
  actor: string;
}

/** The first entry of every log. */
export interface StartInput extends Stamp {
  type: 'start';
  inputs?: Context;
  /** The repository's own commands for checks, fixed for the run. */
  bindings?: Record<string, string[]>;
  /** The version was never published, so the run may only narrow what the host allows. */
  draft?: boolean;
  /** Locked whatever the workflow says, as under a pinned key. */
  locked?: boolean;
  /** Begin here instead of at `initial`, with `inputs` unchecked. Such a run counts as forced. */
  state?: string;
}

export interface ActionInput extends Stamp {
  type: 'action';
  /** The host's id for the call. */
  call: string;
  action: Action;
}

export interface ResultInput extends Stamp {
  type: 'result';
  call: string;
  /**
   * `done`: the tool ran to its end, a command with any exit code. `failed`: the tool reported an error of its own.
   * `background`: it goes on, and another result may follow.
   */
  status: 'done' | 'failed' | 'background';
  /** Only where the host shows it beyond doubt. Without it a command is no evidence. */
  exitCode?: number;
  /** Where the command really ran, for hosts that tell only afterwards. Elsewhere than judged, it is no evidence. */
  cwd?: string;
  outputBytes?: number;
}

export interface TransitionInput extends Stamp {
  type: 'transition';
  event: string;
  data?: Context;
  /** Refused if the agent no longer works in this state. */
  from?: string;
}

export interface DecisionInput extends Stamp {
  type: 'decision';
  /** `Approval.number`. */
  approval: number;
  decision: 'approved' | 'rejected' | 'expired';
  by?: string;
  note?: string;
  /** The reviewer's changes, merged shallowly. */
  context?: Context;
}

export type Input =
  | ActionInput
  | ResultInput
  | TransitionInput
  | DecisionInput
  /** A person allows one call, by its `Action.hash`, whatever rule refused it. */
  | (Stamp & { type: 'grant'; hash: string; by?: string })
  /** A person answers the open question. */
  | (Stamp & { type: 'answer'; answer: unknown; by?: string })
  /** The actor takes a branch of the open fork. */
  | (Stamp & { type: 'claim'; branch: string })
  | (Stamp & { type: 'force'; state: string; context?: Context })
  /** The agent asks to leave. In a locked run that waits for approval. */
  | (Stamp & { type: 'pause' | 'deactivate' })
  | (Stamp & { type: 'resume' })
  /** A person ends the run, or lifts the hold on a failed one. It needs no approval. */
  | (Stamp & { type: 'stop'; by?: string; reason?: string })
  /** Whoever drives the run cannot go on. It fails, or is paused for a later try, with no approval. */
  | (Stamp & { type: 'fail' | 'suspend'; reason: string })
  /** A person typed a prompt. It lifts the hold on a locked run that failed. */
  | (Stamp & { type: 'prompt' });

export type Log = readonly [StartInput, ...Input[]];
