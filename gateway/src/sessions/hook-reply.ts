import { addRunFields, type HookEvent, type HookReply, type ReplyFields } from '@statewright/api';
import { formatBriefing, listKnownTrees, takeSnapshot } from '@statewright/engine/internal';
import { quoteText } from '../errors.ts';
import type { Links } from '../links.ts';
import type { LoadedRun } from '../runs/change.ts';
import { ifGoverning, lacksDefaultRun, resolveActor, type SessionContext } from './sessions.ts';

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
  const { id, pin, run } = record;
  if (governed || !context.session.run?.reported) reply.known_trees = listKnownTrees(run);
  const shown = { id, name: pin.name, url: links.run(id), workflow, run };
  return addRunFields(reply, shown, resolveActor(context, event.actor), event);
}
