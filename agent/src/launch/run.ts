import { errorMessage, quoteShellWord } from '@statewright/client';
import { isFinished, listWorkflows } from '@statewright/engine/internal';
import { UsageError } from '../errors.ts';
import { createEmitter, type AgentEvent } from '../events.ts';
import { emitRunStarted, describeEnding, finalizeRun } from '../loop/ending.ts';
import { driveRun, type RunEnding } from '../loop/drive.ts';
import { answerQuestion, decideApproval } from '../loop/people.ts';
import { currentSnapshot, type TerminalPerson, type RunContext } from '../loop/run-context.ts';
import type { StandInModel } from '../model/model.ts';
import { GatewaySession } from '../session/gateway.ts';
import type { OpenedRun } from './open.ts';
import type { RunOptions } from './options.ts';
import { deleteSavedRun, saveRun } from './saved-runs.ts';

export interface RunObserver {
  /** How the user started us, for the command that goes on with the run. */
  program: string;
  onEvent(event: AgentEvent): void;
  signal: AbortSignal;
  person?: TerminalPerson;
  standIn?: StandInModel;
}

function validateReplyFlags({ session }: OpenedRun, options: RunOptions): void {
  const decides = options.approve || options.reject;
  if (decides && session instanceof GatewaySession)
    throw new UsageError(`The gateway holds this run, so a person decides there: ${session.url}`);
  if (decides && !session.run.pending) throw new UsageError('This run waits for no approval.');
  if (options.answer !== undefined && !currentSnapshot(session).question)
    throw new UsageError('This run has no open question.');
}

function formatResumeCommand({ session }: OpenedRun, program: string): string {
  const command = `${program} --resume ${quoteShellWord(session.id)}`;
  if (currentSnapshot(session).question) return `${command} --answer TEXT`;
  return session.run.pending && !(session instanceof GatewaySession)
    ? `${command} --approve  # or --reject`
    : command;
}

function warnAboutUnusedRouting({ session, settings, emit }: RunContext): void {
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
export async function executeRun(
  opened: OpenedRun,
  options: RunOptions,
  { program, onEvent, signal, person, standIn }: RunObserver,
): Promise<number> {
  const { session, saved } = opened;
  const gateway = session instanceof GatewaySession ? session : undefined;
  validateReplyFlags(opened, options);
  const emit = createEmitter(onEvent, (event) => {
    session.record(event);
    if (event.event === 'step_started') saveRun(saved);
  });
  const context: RunContext = { ...saved, session, emit, signal, person, standIn, wait: options.wait };
  saveRun(Object.assign(saved, { pid: process.pid }));
  emitRunStarted(context);
  warnAboutUnusedRouting(context);
  for (const message of opened.warnings ?? []) emit({ event: 'notice', kind: 'settings', message });
  if (options.approve || options.reject)
    await decideApproval(context, { approved: !options.reject, note: options.note });
  if (options.answer !== undefined) await answerQuestion(context, options.answer);

  let ending: RunEnding = await driveRun(context);
  try {
    await finalizeRun(context, ending);
    if (options.report) emit({ event: 'report', report: await session.report() });
  } catch (error) {
    if (ending.kind !== 'unavailable') ending = { kind: 'unavailable', error: errorMessage(error) };
  }
  const done = ending.kind === 'moved' || (ending.kind !== 'unavailable' && isFinished(session.run));
  if (done) deleteSavedRun(saved.id);
  else saveRun({ ...saved, pid: undefined });
  const { event, exit } = describeEnding(
    context,
    ending,
    done ? undefined : formatResumeCommand(opened, program),
  );
  emit(event);
  // A failure here loses only the closing log events: the gateway has every step, and the user has the outcome.
  if (ending.kind !== 'unavailable') await gateway?.flush().catch(() => {});
  return exit;
}
