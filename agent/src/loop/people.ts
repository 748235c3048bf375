import { pollUntilAborted } from '@statewright/client';
import type { ApprovalDecision } from '../session/session.ts';
import { uploadResults } from './results.ts';
import { emitEngineEvents, currentSnapshot, currentVisitNumber, type RunContext } from './run-context.ts';
import { reportChangedTrees } from './working-tree.ts';

/** Stores a decision so that the model is told at its next step. A rejected call is dropped. */
function rememberDecision({ memory, emit }: RunContext, { approved, note }: ApprovalDecision): void {
  const message = `A person ${approved ? 'approved' : 'rejected'} the request${note ? `: ${note}` : '.'}`;
  emit({ event: 'notice', kind: 'person', message });
  delete memory.awaited;
  if (!approved) delete memory.held;
  if (!approved || note) memory.news = message;
}

/** A request is void once the files have changed, and the model must make it again. */
function rememberVoidRequest({ memory, emit }: RunContext): void {
  memory.news = 'Files changed while the request waited for approval, so it is void. Make it again.';
  emit({ event: 'notice', kind: 'person', message: memory.news });
  delete memory.awaited;
  delete memory.held;
}

/** Applies a decision that was made at the gateway, perhaps while the run was paused. */
export function applyRemoteDecision(runContext: RunContext): void {
  const { decision } = runContext.session;
  if (runContext.memory.awaited === undefined || !decision) return;
  if (decision === 'voided') rememberVoidRequest(runContext);
  else rememberDecision(runContext, decision);
}

export async function decideApproval(runContext: RunContext, decision: ApprovalDecision): Promise<void> {
  await reportChangedTrees(runContext);
  if (!runContext.session.run.pending) return rememberVoidRequest(runContext);
  const { state } = currentSnapshot(runContext.session);
  const result = runContext.session.decide?.(decision);
  if (!result) return;
  const end = result.events.find((event) => event.type === 'approval_closed')?.end;
  const lapsed =
    end === 'expired'
      ? 'The request had expired.'
      : 'reason' in result.outcome
        ? result.outcome.reason
        : undefined;
  rememberDecision(runContext, lapsed ? { approved: false, note: lapsed } : decision);
  emitEngineEvents(runContext, result, state);
}

export async function answerQuestion(runContext: RunContext, text: string): Promise<void> {
  const { state, question } = currentSnapshot(runContext.session);
  const result = await runContext.session.send({ type: 'answer', answer: text, question: question?.id });
  if ('rule' in result.outcome)
    runContext.emit({ event: 'notice', kind: 'person', message: result.outcome.reason });
  emitEngineEvents(runContext, result, state);
}

/** The terminal and the gateway race for a reply. Each returns a handler, so that only the winner's reply is applied. */
type ReplyHandler = (() => void | Promise<void>) | undefined;

async function awaitTerminalReply(runContext: RunContext, signal: AbortSignal): Promise<ReplyHandler> {
  const { pending } = runContext.session.run;
  if (pending) {
    const claims = pending.kind === 'transition' ? pending.data : (runContext.memory.held?.input ?? {});
    const decision = await runContext.person?.approve(pending.message, claims, signal);
    return decision && (() => decideApproval(runContext, decision));
  }
  const text = await runContext.person?.answer(
    currentSnapshot(runContext.session).question?.text ?? '',
    signal,
  );
  return text === undefined ? undefined : () => answerQuestion(runContext, text);
}

async function awaitRemoteReply(runContext: RunContext, signal: AbortSignal): Promise<ReplyHandler> {
  const { session } = runContext;
  const [from, visit, { pending }] = [
    currentSnapshot(session).state,
    currentVisitNumber(session),
    session.run,
  ];
  await session.waitForReply?.(signal);
  return () => {
    applyRemoteDecision(runContext);
    const trigger = pending?.kind === 'transition' ? pending.event : 'answer';
    if (currentVisitNumber(session) !== visit)
      runContext.emit({
        event: 'transition',
        from,
        to: currentSnapshot(session).state,
        trigger,
        by: 'person',
      });
  };
}

/** Settles only if the files change and the request is void for it. */
function awaitVoidRequest(runContext: RunContext, signal: AbortSignal): Promise<ReplyHandler> {
  const { session } = runContext;
  return new Promise((resolve) => {
    void pollUntilAborted(async () => {
      await reportChangedTrees(runContext);
      // At a gateway, the wait for a reply learns of it.
      if (session.decide && !session.run.pending) resolve(() => rememberVoidRequest(runContext));
    }, signal);
  });
}

/** Asks for the open approval or answer. Returns false when nobody replied, and the run must pause. */
export async function waitForPerson(runContext: RunContext): Promise<boolean> {
  const { session, person, emit } = runContext;
  const { state, question, context, reads } = currentSnapshot(session);
  const fields = Object.fromEntries(Object.entries(context).filter(([name]) => reads?.includes(name)));
  const { pending } = session.run;
  runContext.memory.awaited = pending?.number;
  for (const { text } of pending?.concerns ?? []) emit({ event: 'notice', kind: 'files', message: text });
  if (pending) emit({ event: 'approval_gate', message: pending.message, state, url: session.url });
  else emit({ event: 'question', question: question?.text ?? '', fields, state, url: session.url });

  // Upload now: the reviewer may want the files, and the decision may end the run after this runner has exited.
  await uploadResults(runContext);

  const replied = new AbortController();
  const signal = AbortSignal.any([runContext.signal, replied.signal]);
  const replies = [
    ...(person && (!pending || session.decide) ? [awaitTerminalReply(runContext, signal)] : []),
    ...(session.waitForReply && (person || runContext.wait) ? [awaitRemoteReply(runContext, signal)] : []),
  ];
  if (pending && replies.length > 0) replies.push(awaitVoidRequest(runContext, signal));
  const act = replies.length > 0 ? await Promise.race(replies).finally(() => replied.abort()) : undefined;
  runContext.signal.throwIfAborted();
  await act?.();
  return act !== undefined;
}
