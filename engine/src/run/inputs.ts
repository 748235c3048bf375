import type { Action } from '../calls/types.ts';
import type { ProjectCheck } from '../project/checks.ts';
import type { TestReport, TreeObservation, Weakening } from '../tree/facts.ts';
import type { ContextData, Evidence } from './run.ts';

export const MAIN_ACTOR = 'main';

export interface InputMeta {
  /** Milliseconds since 1970. */
  at: number;
  /** The host's subagent id, or `main`. */
  actor: string;
}

export interface ObservingInput extends InputMeta {
  /** The checkouts as they are on disk. A run that never gets them counts the calls that might change files instead. */
  trees?: TreeObservation[];
}

/** The first entry of every log. */
export interface StartInput extends InputMeta {
  type: 'start';
  inputs?: ContextData;
  /** The repository's own commands for checks, fixed for the run. */
  bindings?: Record<string, string[]>;
  /** The project's own checks. One that is bound here wins over `bindings`. */
  projectChecks?: ProjectCheck[];
  /** The version was never published, so the run may only narrow what the host allows. */
  draft?: boolean;
  /** Locked whatever the workflow says, as when anyone but the agent starts the run. */
  locked?: boolean;
  /** Tests that the agent weakened in a run which it left, and which this run would take as given. */
  weakened?: Weakening[];
  /** The passing checks of the run before this one. They hold for as long as the files stay the same. */
  evidence?: Evidence[];
  /** Begin here instead of at `initial`, with `inputs` unchecked. Such a run counts as forced. */
  state?: string;
}

export interface ActionInput extends ObservingInput {
  type: 'action';
  /** The host's id for the call. */
  call: string;
  action: Action;
}

export interface ResultInput extends ObservingInput {
  type: 'result';
  call: string;
  /**
   * `done`: the tool ran to its end, a command with any exit code. `failed`: the tool reported an error of its own.
   * `background`: it goes on, and another result may follow.
   */
  status: 'done' | 'failed' | 'background';
  /** Only where the host shows it beyond doubt. Without it, only a whole summary in `tests` is evidence. */
  exitCode?: number;
  /** What a final `echo $?` printed. */
  printedStatus?: number;
  tests?: TestReport;
  /** Where the command really ran, for hosts that tell only afterwards. Elsewhere than judged, it is no evidence. */
  cwd?: string;
  outputBytes?: number;
}

export interface TransitionInput extends ObservingInput {
  type: 'transition';
  event: string;
  data?: ContextData;
  /** Refused if the agent no longer works in this state. */
  from?: string;
}

export interface TurnEndInput extends ObservingInput {
  type: 'turn_end';
  /** The agent's last message asks the person something. */
  asksQuestion?: boolean;
  /** The host says that the agent was sent back in this turn already. */
  repeated?: boolean;
}

export interface DecisionInput extends InputMeta {
  type: 'decision';
  /** `Approval.number`. */
  approval: number;
  decision: 'approved' | 'rejected' | 'expired';
  by?: string;
  note?: string;
  /** The reviewer's changes, merged shallowly. */
  context?: ContextData;
}

export type Input =
  | ActionInput
  | ResultInput
  | TransitionInput
  | TurnEndInput
  | DecisionInput
  /** Only an observation, between the agent's calls. */
  | (ObservingInput & { type: 'tree' })
  /** A person allows one call, by its `Action.hash`, whatever rule refused it, in the state where `actor` is now. */
  | (InputMeta & { type: 'grant'; hash: string; by?: string })
  /** A person takes a grant back before it is used. */
  | (InputMeta & { type: 'revoke'; hash: string; by?: string })
  /** A person answers the open question. With `question`, it is refused unless that one is open. */
  | (InputMeta & { type: 'answer'; answer: unknown; question?: number; by?: string })
  /** The actor takes a branch of the open fork. */
  | (InputMeta & { type: 'claim'; branch: string })
  | (InputMeta & { type: 'force'; state: string; context?: ContextData })
  /** The agent asks to leave. In a locked run that waits for approval. */
  | (InputMeta & { type: 'pause' | 'deactivate' })
  | (InputMeta & { type: 'resume' })
  /** A person ends the run, or lifts the hold on a failed one. It needs no approval. */
  | (InputMeta & { type: 'stop'; by?: string; reason?: string })
  /** Whoever drives the run cannot go on. It fails, or is paused for a later try, with no approval. */
  | (InputMeta & { type: 'fail' | 'suspend'; reason: string })
  /** A person typed a prompt. It lifts the hold on a locked run that failed. */
  | (ObservingInput & { type: 'prompt' });

export type InputLog = readonly [StartInput, ...Input[]];
