import {
  getPosition,
  takeSnapshot,
  type ContextData,
  type Position,
  type RunSnapshot,
} from '@statewright/engine/internal';
import type { EmitEvent } from '../events.ts';
import type { StandInModel } from '../model/model.ts';
import type { ApprovalDecision, RunSession, InputResult } from '../session/session.ts';
import type { RunnerSettings } from '../settings.ts';
import type { Workdir } from '../workdir/access.ts';
import type { RunnerMemory } from './conversation.ts';

/** The person at the terminal. Each promise resolves to undefined if they leave without replying. */
export interface TerminalPerson {
  approve(message: string, claims: ContextData, signal: AbortSignal): Promise<ApprovalDecision | undefined>;
  answer(question: string, signal: AbortSignal): Promise<string | undefined>;
}

/** Everything that the loop needs to drive one run. */
export interface RunContext extends Workdir {
  session: RunSession;
  task?: string;
  settings: RunnerSettings;
  memory: RunnerMemory;
  emit: EmitEvent;
  signal: AbortSignal;
  person?: TerminalPerson;
  /** Answers in place of any model. */
  standIn?: StandInModel;
  /** Wait for a reply through the gateway, instead of exiting with the run paused. */
  wait?: boolean;
  /** Stop when the visit with this number ends. `--state` and handoffs run a single state this way. */
  onlyVisit?: number;
}

export const currentSnapshot = ({ workflow, run, actor }: RunSession): RunSnapshot =>
  takeSnapshot(workflow, run, actor);

export const currentPosition = ({ workflow, run, actor }: RunSession): Position =>
  getPosition(workflow, run, actor);

/** Each entry into a state is a visit, and no two visits of a run have the same number. */
export const currentVisitNumber = (session: RunSession): number =>
  currentPosition(session).frame.counters.visit;

/** Emits the check results and transitions that an input caused. `from` is the state before the input. */
export function emitEngineEvents({ emit }: RunContext, { events }: InputResult, from: string): void {
  let at = from;
  for (const event of events) {
    if (event.type === 'checked')
      emit({ event: 'check', name: event.check, command: event.command, result: event.result });
    if (event.type !== 'entered') continue;
    const trigger =
      event.event ||
      (event.interrupt && `interrupt ${event.interrupt}`) ||
      (event.branch && `branch ${event.branch}`) ||
      (event.from ? 'always' : 'invoke');
    emit({ event: 'transition', from: event.from ?? at, to: event.state, trigger, by: event.by });
    at = event.state;
  }
}
