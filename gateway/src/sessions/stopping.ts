// A person ends the session's run. That needs no approval.
import { isFinished } from '@statewright/engine/internal';
import { auditWrite } from '../people/audit.ts';
import type { Services } from '../services.ts';
import type { HookEventNamed } from './agent-input.ts';
import {
  ifGoverning,
  lacksDefaultRun,
  withRunReported,
  type Session,
  type SessionContext,
} from './sessions.ts';

async function stopRun(
  { runs, sessions }: Services,
  context: SessionContext,
  reason: string,
  session: Session,
): Promise<void> {
  const { key, loaded } = context;
  if (!loaded || (isFinished(loaded.record.run) && !ifGoverning(loaded))) return;
  const { id, pin } = loaded.record;
  const extraWrites = () => [
    auditWrite(key.owner, 'run.released', id, { workflow: pin.name, key: key.name }),
    sessions.write(session),
  ];
  context.loaded = await runs.apply(id, { type: 'stop', by: key.owner.name, reason }, { extraWrites });
  context.session = session;
}

/** For `/statewright stop`, and for `/statewright start` while another workflow runs. */
export const stopRunForPerson = (
  services: Services,
  context: SessionContext,
  reason: string,
): Promise<void> => stopRun(services, context, reason, withRunReported(context.session));

export async function releaseRun(
  services: Services,
  context: SessionContext,
  { run_id, reason = 'Released with `statewright release`.' }: HookEventNamed<'release'>,
): Promise<void> {
  if (lacksDefaultRun(context))
    return services.sessions.save(context, { ...context.session, defaultWaived: true });
  const loaded = ifGoverning(context.loaded);
  if (!loaded || (run_id !== undefined && run_id !== loaded.record.id)) return;
  // A pinned key's session is never free: with no run, its next call starts one.
  const isPinned = context.key.workflow !== undefined;
  const session = isPinned ? { ...context.session, run: undefined } : withRunReported(context.session);
  await stopRun(services, context, reason, session);
}
