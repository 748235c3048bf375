import {
  getPosition,
  takeSnapshot,
  type ContextData,
  type Position,
  type RunSnapshot,
} from '@statewright/engine/internal';
import type { Emit } from '../events.ts';
import type { StandIn } from '../model/model.ts';
import type { Decision, Session, Taken } from '../session/session.ts';
import type { Settings } from '../settings.ts';
import type { Memory } from './conversation.ts';

/** Whoever is at the terminal. Each promise resolves to nothing if they leave without replying. */
export interface Person {
  approve(message: string, claims: ContextData, signal: AbortSignal): Promise<Decision | undefined>;
  answer(question: string, signal: AbortSignal): Promise<string | undefined>;
}

/** All that driving one run takes. */
export interface Work {
  session: Session;
  /** The working folder's real path. */
  root: string;
  task?: string;
  settings: Settings;
  memory: Memory;
  emit: Emit;
  signal: AbortSignal;
  person?: Person;
  /** Answers in place of any model. */
  standIn?: StandIn;
  /** Wait for people elsewhere, instead of ending as paused. */
  wait?: boolean;
  /** End as soon as the stay with this number is over. */
  onlyVisit?: number;
}

export const viewOf = ({ workflow, run, actor }: Session): RunSnapshot => takeSnapshot(workflow, run, actor);

export const hereIn = ({ workflow, run, actor }: Session): Position => getPosition(workflow, run, actor);

/** Numbers the stay in the current state. No other stay in the run has the same number. */
export const visitOf = (session: Session): number => hereIn(session).frame.counters.visit;

/** Tells the watchers of the checks and moves that an input caused, beginning in the state `from`. */
export function announce({ emit }: Work, { events }: Taken, from: string): void {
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
