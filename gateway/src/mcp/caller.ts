import { MAIN_ACTOR } from '@statewright/engine/internal';
import { forbidden, Problem } from '../errors.ts';
import type { Principal } from '../people/credentials.ts';
import { requireOwn } from '../runs/access.ts';
import type { Held } from '../runs/change.ts';
import type { Services } from '../services.ts';
import { actorIn, startDefault } from '../sessions/loading.ts';
import { sessionId } from '../sessions/sessions.ts';
import { readStamp } from '../sessions/stamps.ts';

/** Who calls a tool, and in which session or run. */
export interface Caller {
  key: Principal;
  /** Absent for a runner, which drives one run and has no session. */
  session?: string;
  /** Wins over the session's own run. */
  runId?: string;
  actor: string;
  /** `state` when the client asked for only the tools of the current state. */
  listing: 'all' | 'state';
  signal: () => AbortSignal;
}

/** The run that a call is about. */
export interface Current extends Held {
  actor: string;
  /** A hook or a runner checks its calls. */
  hooked: boolean;
}

export type Connection = Pick<Caller, 'key' | 'listing' | 'signal'> & { clientId?: string };

/** The stamp decides; without one the `run_id`, then the client's id, then the key's default session. */
export function callerOf({ clientId, ...connection }: Connection, stamp?: unknown, runId?: string): Caller {
  if (stamp == null)
    return { ...connection, session: sessionId(connection.key, clientId), runId, actor: MAIN_ACTOR };
  const { kind, id, actor } = readStamp(stamp);
  return { ...connection, actor, ...(kind === 'run' ? { runId: id } : { session: id }) };
}

/** A runner key has rights only through a run that it holds. */
export async function requireRights({ runs }: Services, { key, runId }: Caller): Promise<void> {
  if (key.role !== 'runner') return;
  if (!runId)
    throw forbidden(
      "A runner key can call tools only for a run that it holds. Send that job's stamp as _session.",
    );
  requireOwn(key, await runs.find(runId));
}

/** Also a paused or finished one. A pinned key's session starts in its workflow. */
export async function currentRun(
  services: Services,
  { key, session, runId, actor }: Caller,
): Promise<Current | undefined> {
  const named = runId === undefined ? undefined : requireOwn(key, await services.runs.find(runId));
  if (!session || key.role === 'runner') return named && { ...named, actor, hooked: named.record.hooked };
  return services.sessions.with(key, session, async (seat) => {
    if (named && named.record.id !== seat.held?.record.id)
      return { ...named, actor, hooked: named.record.hooked };
    const started = key.workflow !== undefined && (await startDefault(services, seat));
    if (started instanceof Problem) throw started;
    const { held } = seat;
    return (
      held && {
        ...held,
        actor: actorIn(seat, actor),
        hooked: held.record.hooked || seat.session.host !== undefined,
      }
    );
  });
}
