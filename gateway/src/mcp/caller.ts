import { MAIN_ACTOR } from '@statewright/engine/internal';
import { forbidden, HttpError } from '../errors.ts';
import type { Principal } from '../people/credentials.ts';
import { requireOwnRun } from '../runs/access.ts';
import type { LoadedRun } from '../runs/change.ts';
import type { Services } from '../services.ts';
import { startDefaultWorkflow } from '../sessions/loading.ts';
import { resolveActor, deriveSessionId } from '../sessions/sessions.ts';
import { decodeStamp } from '../sessions/stamps.ts';

/** Who calls a tool, and in which session or run. */
export interface ToolCaller {
  key: Principal;
  /** Absent for a runner, which drives one run and has no session. */
  session?: string;
  /** A run named in the call. It takes precedence over the session's run. */
  runId?: string;
  actor: string;
  /** `state` when the client asked for only the tools of the current state. */
  listing: 'all' | 'state';
  signal: () => AbortSignal;
}

/** The run that a call is about. */
export interface CurrentRun extends LoadedRun {
  actor: string;
  /** A hook or a runner checks its calls. */
  hooked: boolean;
}

export type McpConnection = Pick<ToolCaller, 'key' | 'listing' | 'signal'> & { clientId?: string };

/** The stamp decides; without one the `run_id`, then the client's id, then the key's default session. */
export function identifyCaller(
  { clientId, ...connection }: McpConnection,
  stamp?: unknown,
  runId?: string,
): ToolCaller {
  if (stamp == null)
    return { ...connection, session: deriveSessionId(connection.key, clientId), runId, actor: MAIN_ACTOR };
  const { kind, id, actor } = decodeStamp(stamp);
  return { ...connection, actor, ...(kind === 'run' ? { runId: id } : { session: id }) };
}

/** A runner key has rights only through a run that it holds. */
export async function requireCallerRights({ runs }: Services, { key, runId }: ToolCaller): Promise<void> {
  if (key.role !== 'runner') return;
  if (!runId)
    throw forbidden(
      "A runner key can call tools only for a run that it holds. Send that job's stamp as _session.",
    );
  requireOwnRun(key, await runs.find(runId));
}

/** The caller's run, even if paused or finished. A pinned key's session that has no run starts one here. */
export async function findCurrentRun(
  services: Services,
  { key, session, runId, actor }: ToolCaller,
): Promise<CurrentRun | undefined> {
  const named = runId === undefined ? undefined : requireOwnRun(key, await services.runs.find(runId));
  if (!session || key.role === 'runner') return named && { ...named, actor, hooked: named.record.hooked };
  return services.sessions.withSession(key, session, async (context) => {
    if (named && named.record.id !== context.loaded?.record.id)
      return { ...named, actor, hooked: named.record.hooked };
    const started = key.workflow !== undefined && (await startDefaultWorkflow(services, context));
    if (started instanceof HttpError) throw started;
    const { loaded } = context;
    return (
      loaded && {
        ...loaded,
        actor: resolveActor(context, actor),
        hooked: loaded.record.hooked || context.session.host !== undefined,
      }
    );
  });
}
