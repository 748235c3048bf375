import { findWrittenCalls, isObject, parseCall, type CallParser } from '@statewright/client';
import type { Call } from '@statewright/engine/internal';

/** The runner's prompt asks for events, so `{"event": "DONE"}` alone is a transition. */
const parseCallOrEvent: CallParser = (value) =>
  parseCall(value) ??
  (isObject(value) && typeof value.event === 'string' ? { tool: 'transition', input: value } : undefined);

/** Calls that a model wrote as text. `isTool` tells them from other JSON that happens to have a "name". */
export const recoverCalls = (reply: string, isTool: (name: string) => boolean): Call[] =>
  findWrittenCalls(reply, parseCallOrEvent).filter(({ tool }) => isTool(tool));
