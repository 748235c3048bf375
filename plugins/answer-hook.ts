import { handle, type JsonObject, type LocalContext, type SessionOptions } from '@statewright/client';
import type { EventAnswer, HookAdapter, HostDescriptor } from './host.ts';

export type HookHost = HostDescriptor & { hook: HookAdapter };

export const hasHook = (host: HostDescriptor): host is HookHost => host.hook !== undefined;

export function describeSession(
  { name, settingsFiles, enforces, hook }: HookHost,
  payload: JsonObject,
  context: LocalContext,
): SessionOptions {
  const parsed = hook.parseSession(payload, context);
  const traits = { ...parsed.traits, looseSubagents: !enforces.subagents || undefined };
  return { ...parsed, host: name, settingsFiles, traits };
}

/** Takes one payload of a host through the local layer, and gives the host's reply. */
export async function answerHook(
  host: HookHost,
  payload: JsonObject,
  context: LocalContext,
): Promise<JsonObject | undefined> {
  let answer: EventAnswer | undefined;
  for (const event of await host.hook.parseEvents(payload, context)) {
    const next = await handle({ ...event, session: describeSession(host, payload, context) }, context);
    const notes = [...(answer?.notes ?? []), ...next.notes];
    answer = { ...next, event, notes, notice: next.notice ?? answer?.notice };
  }
  return host.hook.renderReply(payload, answer, context);
}
