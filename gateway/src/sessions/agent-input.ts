// How a hook's event becomes a step of the session's run.
import { listStepNotes, type HookEvent, type StepRequest } from '@statewright/api';
import type { Outcome, Run } from '@statewright/engine/internal';
import { SYSTEM } from '../people/audit.ts';
import type { LoadedRun, StepOptions } from '../runs/change.ts';
import type { Services } from '../services.ts';
import { ifGoverning, resolveActor, type SessionContext } from './sessions.ts';

export type HookEventNamed<Name extends HookEvent['event']> = Extract<HookEvent, { event: Name }>;

/** Takes a step for the agent, and gathers what it has not been told yet. */
export function applyAgentInput(
  { runs }: Services,
  context: SessionContext,
  { record: { id } }: LoadedRun,
  request: StepRequest,
  options: StepOptions = {},
): Promise<{ run: Run; outcome: Outcome; notes: string[] }> {
  return runs.withRun(id, async (loaded) => {
    const { news, hooked, project } = loaded.record;
    const { host = null } = context.session;
    const patch =
      news.length > 0 || !hooked || options.patch
        ? {
            news: [],
            hooked: true,
            host,
            project: project ?? context.session.project ?? null,
            ...options.patch,
          }
        : undefined;
    const actor = resolveActor(context, request.actor);
    const stepped = await runs.step(loaded, { ...request, actor }, { ...options, patch });
    const { outcome, record, workflow } = (context.loaded = stepped);
    const result = { run: record.run, outcome };
    return { ...result, notes: listStepNotes(workflow, result, { type: request.type, actor }, news) };
  });
}

/** Takes in an event's observations where no reply reaches the model. The agent hears of them with its next call. */
export async function applyTrees(
  { runs }: Services,
  context: SessionContext,
  { trees, actor }: HookEvent,
): Promise<void> {
  const loaded = ifGoverning(context.loaded);
  if (!loaded || !trees) return;
  const request = { type: 'tree', trees, actor: resolveActor(context, actor) } as const;
  context.loaded = await runs.apply(loaded.record.id, request, { by: SYSTEM });
}
