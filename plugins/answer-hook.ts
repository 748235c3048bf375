import { handle, type Answer, type JsonObject, type LocalContext } from '@statewright/client';
import type { HookAdapter, HostDescriptor } from './host.ts';

export type HookHost = HostDescriptor & { hook: HookAdapter };

export const hasHook = (host: HostDescriptor): host is HookHost => host.hook !== undefined;

/** Takes one payload of a host through the local layer, and gives the host's reply. */
export async function answerHook(
  { name, settingsFiles, enforces, hook }: HookHost,
  payload: JsonObject,
  context: LocalContext,
): Promise<JsonObject | undefined> {
  let answer: Answer | undefined;
  for (const event of await hook.parseEvents(payload, context)) {
    const parsed = hook.parseSession(payload, context);
    const traits = { ...parsed.traits, looseSubagents: !enforces.subagents || undefined };
    const next = await handle(
      { ...event, session: { ...parsed, host: name, settingsFiles, traits } },
      context,
    );
    answer = { ...next, notes: [...(answer?.notes ?? []), ...next.notes] };
  }
  return hook.renderReply(payload, answer, context);
}
