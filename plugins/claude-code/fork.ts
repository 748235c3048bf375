// Claude Code does not say which conversation a new process forked. The messages that it copies into the fork's
// transcript do, but it writes them only with the first request to the model.
import type { HostEvent, JsonObject, LocalContext } from '@statewright/client';
import { HostMemory } from '../shared/host-state.ts';
import { asText, requireText } from '../shared/payload.ts';
import { awaitInTranscript } from '../shared/transcript.ts';

const openMemory = (payload: JsonObject, context: LocalContext): HostMemory =>
  new HostMemory(context, 'claude-code', requireText(payload, 'session_id'));

/** Puts the start of a fork off, unless no run could carry over or the fork was made in the same process. */
export function postponeFork(payload: JsonObject, context: LocalContext): boolean {
  const sessions = context.sessions.list().filter(({ host }) => host === 'claude-code');
  const pid = context.env.CLAUDE_PID;
  if (!sessions.some(({ governed }) => governed) || sessions.some(({ process }) => pid && process === pid))
    return false;
  openMemory(payload, context).update(() => ({ originUnknown: true }));
  return true;
}

export const isForkPostponed = (payload: JsonObject, context: LocalContext): boolean =>
  openMemory(payload, context).state.originUnknown === true;

/** The payloads that brought a start which was put off. */
const resumed = new WeakSet<JsonObject>();

/** The start that was put off, now that the transcript is written. */
export async function resumeFork(payload: JsonObject, context: LocalContext): Promise<HostEvent[]> {
  if (!isForkPostponed(payload, context)) return [];
  resumed.add(payload);
  const previous = await awaitInTranscript(String(payload.transcript_path), '"requestSessionId"', (line) =>
    line.requestSessionId === payload.session_id ? undefined : asText(line.requestSessionId),
  );
  return [{ type: 'start', source: 'fork', previous }];
}

/** Only once the start is handled, so that a parallel call cannot overtake it. */
export function endPostponement(payload: JsonObject, context: LocalContext): void {
  if (resumed.has(payload)) openMemory(payload, context).update(() => ({ originUnknown: undefined }));
}
