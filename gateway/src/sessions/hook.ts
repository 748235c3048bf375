import type { HookEvent, ReplyFields } from '@statewright/api';
import { HttpError } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { LoadedRun } from '../runs/change.ts';
import type { Services } from '../services.ts';
import { applyTrees, type HookEventNamed } from './agent-input.ts';
import { handleCall, handleResult } from './call-events.ts';
import { buildHookReply } from './hook-reply.ts';
import { refuseWithoutDefault } from './missing-default.ts';
import { Notices } from './notices.ts';
import { judgeProbe } from './probe.ts';
import { deriveSessionId, ifGoverning, type Session, type SessionContext } from './sessions.ts';
import { releaseRun } from './stopping.ts';
import { handlePrompt, handleStart, handleStop } from './turn-events.ts';

/** The session as this event shows it, or the same object if nothing differs. Only some events carry the settings. */
function updateSessionFromEvent(session: Session, event: HookEvent): Session {
  const { host, project = session.project, settings, settings_error: settingsError } = event;
  const hasSettings = settings || settingsError || event.event === 'start' || event.event === 'prompt';
  if (!hasSettings && host === session.host && project === session.project) return session;
  const updated = { ...session, host, project, ...(hasSettings && { settings, settingsError }) };
  return JSON.stringify(updated) === JSON.stringify(session) ? session : updated;
}

export function createHookHandlers(services: Services) {
  const { sessions, links, activity } = services;
  const notices = new Notices(links);

  async function handleEvent(
    context: SessionContext,
    event: Exclude<HookEvent, HookEventNamed<'probe'>>,
    previousRun?: LoadedRun,
  ): Promise<ReplyFields> {
    if (event.event === 'status') return {};
    const session = updateSessionFromEvent(context.session, event);
    if (session !== context.session) await sessions.save(context, session);
    switch (event.event) {
      case 'start':
        return handleStart(services, notices, context, event, previousRun);
      case 'prompt':
        return handlePrompt(services, notices, context, event);
      case 'call': {
        const fields = await handleCall(services, notices, context, event);
        return (await refuseWithoutDefault(services, context, event)) ?? fields;
      }
      case 'result':
        return handleResult(services, notices, context, event);
      case 'stop':
        return handleStop(services, notices, context, event);
      case 'tree':
        await applyTrees(services, context, event);
        return {};
      case 'release':
        await releaseRun(services, context, event);
        return {};
    }
  }

  return {
    'POST /api/hook': async ({ principal: key, body: event, request }) => {
      if (event.event === 'probe') return judgeProbe(event);
      if (event.event !== 'status') activity.recordUse(key.id, event.host, event.client);
      const previous = event.event === 'start' ? event.previous : undefined;
      const previousRun =
        previous === undefined
          ? undefined
          : await sessions.withSession(key, deriveSessionId(key, previous), ({ loaded }) =>
              ifGoverning(loaded),
            );
      return sessions.withSession(key, deriveSessionId(key, event.session), async (context) => {
        // The hook has refused the call by now, so it must not be stored as allowed.
        if (Date.now() > Number(request.headers['x-statewright-deadline']))
          throw new HttpError(408, 'too_late', 'The request came after its own deadline.');
        return buildHookReply(links, context, event, await handleEvent(context, event, previousRun));
      });
    },
  } satisfies Partial<Handlers>;
}
