import {
  errorMessage,
  gatherFacts,
  isBadRequest,
  onlyReads,
  prefixEnvironment,
  resolvePlace,
} from '@statewright/client';
import { joinLines } from './tools/results.ts';
import type { RunTracker } from './tracker.ts';
import type * as sdk from './types.ts';

/** A call that needs approval waits for it, and is then judged again, which uses the approval up. */
export async function judgeCall(
  tracker: RunTracker,
  call: sdk.Call,
  signal: AbortSignal | undefined,
): Promise<sdk.Verdict> {
  if (tracker.hasEnded) return judgeAfterEnd(tracker, call);
  const { id, tool, input, cwd, actor, notesFolders: notes } = call;
  const answer = await tracker.send({ type: 'call', id, call: { tool, input, cwd } }, { actor, notes });
  if (tracker.hasEnded) return judgeAfterEnd(tracker, call);
  if (answer.verdict === 'pending') {
    const reply = await tracker.waitForPeople(signal);
    if (!reply.approved)
      return {
        allowed: false,
        reason: joinLines('The call was not made.', ...tracker.takeNotes(reply.notes)),
      };
    if (reply.note) tracker.heldNotes.push(`The reviewer's note: ${reply.note}`);
    return judgeCall(tracker, call, signal);
  }
  if (answer.verdict === 'deny') {
    const isOutage = answer.fault && !isBadRequest(answer.fault);
    const reason = isOutage
      ? `${errorMessage(answer.fault)} You can only read until it answers.`
      : answer.reason;
    return { allowed: false, reason: joinLines(reason, ...tracker.takeNotes(answer.notes)) };
  }
  const { env } = answer;
  const command =
    env && typeof input.command === 'string' ? prefixEnvironment(input.command, env) : undefined;
  return { allowed: true, notes: tracker.takeNotes(answer.notes), command };
}

async function judgeAfterEnd(
  tracker: RunTracker,
  { tool, input, cwd = tracker.host.cwd }: sdk.Call,
): Promise<sdk.Verdict> {
  const place = resolvePlace({ ...tracker.host, folder: tracker.host.cwd, cwd }, tracker.context);
  const reads = await onlyReads({ tool, input }, gatherFacts({ tool, input }, place));
  return reads ? { allowed: true, notes: [] } : { allowed: false, reason: tracker.briefing };
}
