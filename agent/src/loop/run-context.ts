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
import type { RunnerMemory } from './conversation.ts';

/** Whoever is at the terminal. Each promise resolves to nothing if they leave without replying. */
export interface TerminalPerson {
  approve(message: string, claims: ContextData, signal: AbortSignal): Promise<ApprovalDecision | undefined>;
  answer(question: string, signal: AbortSignal): Promise<string | undefined>;
}

/** All that driving one run takes. */
export interface RunContext {
  session: RunSession;
  /** The working folder's real path. */
  root: string;
  task?: string;
  settings: RunnerSettings;
  memory: RunnerMemory;
  emit: EmitEvent;
  signal: AbortSignal;
  person?: TerminalPerson;
  /** Answers in place of any model. */
  standIn?: StandInModel;
  /** Wait for people elsewhere, instead of ending as paused. */
  wait?: boolean;
  /** End as soon as the stay with this number is over. */
  onlyVisit?: number;
}

export const currentSnapshot = ({ workflow, run, actor }: RunSession): RunSnapshot =>
  takeSnapshot(workflow, run, actor);

export const currentPosition = ({ workflow, run, actor }: RunSession): Position =>
  getPosition(workflow, run, actor);

/** Numbers the stay in the current state. No other stay in the run has the same number. */
export const currentVisitNumber = (session: RunSession): number =>
  currentPosition(session).frame.counters.visit;

/** Tells the watchers of the checks and moves that an input caused, beginning in the state `from`. */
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
