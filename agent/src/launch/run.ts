import { errorMessage, quoteShellWord } from '@statewright/client';
import { isFinished, listWorkflows } from '@statewright/engine/internal';
import { UsageError } from '../errors.ts';
import { emitter, type AgentEvent } from '../events.ts';
import { begin, closing, settle } from '../loop/conclude.ts';
import { drive, type Ending } from '../loop/drive.ts';
import { answer, decide } from '../loop/people.ts';
import { viewOf, type Person, type Work } from '../loop/work.ts';
import type { StandIn } from '../model/model.ts';
import { GatewaySession } from '../session/gateway.ts';
import type { Opened } from './open.ts';
import type { RunOptions } from './options.ts';
import { forget, save } from './saved.ts';

export interface Watcher {
  /** How the user started us, for the command that goes on with the run. */
  program: string;
  onEvent(event: AgentEvent): void;
  signal: AbortSignal;
  person?: Person;
  standIn?: StandIn;
}

function checkReply({ session }: Opened, options: RunOptions): void {
  const decides = options.approve || options.reject;
  if (decides && session instanceof GatewaySession)
    throw new UsageError(`The gateway holds this run, so a person decides there: ${session.url}`);
  if (decides && !session.run.pending) throw new UsageError('This run waits for no approval.');
  if (options.answer !== undefined && !viewOf(session).question)
    throw new UsageError('This run has no open question.');
}

function resumeCommand({ session }: Opened, program: string): string {
  const command = `${program} --resume ${quoteShellWord(session.id)}`;
  if (viewOf(session).question) return `${command} --answer TEXT`;
  return session.run.pending && !(session instanceof GatewaySession)
    ? `${command} --approve  # or --reject`
    : command;
}

function warnOfUnusedRouting({ session, settings, emit }: Work): void {
  const workflows = listWorkflows(session.workflow);
  for (const [state] of settings.routing)
    if (!workflows.some(({ states }) => states.has(state)))
      emit({
        event: 'notice',
        kind: 'model',
        message: `model_routing names "${state}", which is no state of this workflow.`,
      });
}

/** Drives an opened run to its end or its next pause, and gives the exit status. */
export async function run(
  opened: Opened,
  options: RunOptions,
  { program, onEvent, signal, person, standIn }: Watcher,
): Promise<number> {
  const { session, saved } = opened;
  const gateway = session instanceof GatewaySession ? session : undefined;
  checkReply(opened, options);
  const emit = emitter(onEvent, (event) => {
    session.record(event);
    if (event.event === 'step_started') save(saved);
  });
  const work: Work = { ...saved, session, emit, signal, person, standIn, wait: options.wait };
  save(Object.assign(saved, { pid: process.pid }));
  begin(work);
  warnOfUnusedRouting(work);
  if (options.approve || options.reject) decide(work, { approved: !options.reject, note: options.note });
  if (options.answer !== undefined) await answer(work, options.answer);

  let ending: Ending = await drive(work);
  try {
    await settle(work, ending);
    if (options.report) emit({ event: 'report', report: await session.report() });
  } catch (error) {
    if (ending.kind !== 'unavailable') ending = { kind: 'unavailable', error: errorMessage(error) };
  }
  const done = ending.kind === 'moved' || (ending.kind !== 'unavailable' && isFinished(session.run));
  if (done) forget(saved.id);
  else save({ ...saved, pid: undefined });
  const { event, exit } = closing(work, ending, done ? undefined : resumeCommand(opened, program));
  emit(event);
  // The user has the outcome, and the gateway has every step; only our own last words can be lost here.
  if (ending.kind !== 'unavailable') await gateway?.flush().catch(() => {});
  return exit;
}
