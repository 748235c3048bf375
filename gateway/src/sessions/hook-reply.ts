import type { HookEvent, HookReply } from '@statewright/api';
import {
  formatBriefing,
  offersTool,
  getPosition,
  listKnownTrees,
  planUndo,
  takeSnapshot,
} from '@statewright/engine/internal';
import { quoteText } from '../errors.ts';
import type { Links } from '../links.ts';
import type { LoadedRun } from '../runs/change.ts';
import { ifGoverning, lacksDefaultRun, resolveActor, type SessionContext } from './sessions.ts';

/** The fields of a reply that depend on the event. The others are derived from the session. */
export type ReplyFields = Partial<
  Pick<HookReply, 'verdict' | 'reason' | 'notes' | 'notice' | 'env' | 'stamp' | 'needs_trees' | 'watch_call'>
>;

export const introduceRun = ({ record, workflow }: LoadedRun, actor: string): string =>
  `Statewright workflow ${quoteText(record.pin.name)} (run_id ${record.id}). ${formatBriefing(takeSnapshot(workflow, record.run, actor))}`;

export function buildHookReply(
  links: Links,
  context: SessionContext,
  event: HookEvent,
  fields: ReplyFields,
): HookReply {
  const { key, loaded } = context;
  const governed = ifGoverning(loaded) !== undefined;
  const pinned = key.workflow !== undefined;
  const reply: HookReply = {
    verdict: 'allow',
    notes: [],
    ...fields,
    governed: governed || pinned || lacksDefaultRun(context),
    pinned,
    capture: governed && loaded?.workflow.meta.capture_output === true,
    tools: event.tools,
  };
  if (!loaded) return reply;

  const { record, workflow } = loaded;
  const actor = resolveActor(context, event.actor);
  const { state, frame } = getPosition(workflow, record.run, actor);
  reply.run = {
    id: record.id,
    workflow: record.pin.name,
    state: state.name,
    status: record.run.status,
    iteration: frame.counters.calls,
    max_iterations: state.definition.max_iterations ?? null,
    url: links.run(record.id),
  };
  if (governed || !context.session.run?.reported) reply.known_trees = listKnownTrees(record.run);
  if (event.undo) reply.undo = planUndo(record.run);
  if (event.snapshot) reply.snapshot = takeSnapshot(workflow, record.run, actor);
  const hidesTools = governed && !record.run.held && workflow.meta.mode !== 'observe';
  if (hidesTools) reply.tools = event.tools?.filter((tool) => offersTool(state, tool));
  return reply;
}
