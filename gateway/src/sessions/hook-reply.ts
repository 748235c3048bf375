import type { HookEvent, HookReply } from '@statewright/api';
import { formatBriefing, offersTool, getPosition, takeSnapshot } from '@statewright/engine/internal';
import { quoted } from '../errors.ts';
import type { Links } from '../links.ts';
import type { Held } from '../runs/change.ts';
import { actorIn } from './loading.ts';
import { governing, type Seat } from './sessions.ts';

/** What an event has to say. The rest of a reply follows from the session. */
export type Said = Partial<Pick<HookReply, 'verdict' | 'reason' | 'notes' | 'notice' | 'env' | 'stamp'>>;

export const introduction = ({ record, workflow }: Held, actor: string): string =>
  `Statewright workflow ${quoted(record.pin.name)} (run_id ${record.id}). ${formatBriefing(takeSnapshot(workflow, record.run, actor))}`;

export function replyTo(links: Links, seat: Seat, event: HookEvent, said: Said): HookReply {
  const { key, held } = seat;
  const governed = governing(held) !== undefined;
  const pinned = key.workflow !== undefined;
  const reply: HookReply = {
    verdict: 'allow',
    notes: [],
    ...said,
    governed: governed || pinned,
    pinned,
    capture: governed && held?.workflow.meta.capture_output === true,
    tools: event.tools,
  };
  if (!held) return reply;

  const { record, workflow } = held;
  const actor = actorIn(seat, event.actor);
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
  if (event.snapshot) reply.snapshot = takeSnapshot(workflow, record.run, actor);
  const hidesTools = governed && !record.run.held && workflow.meta.mode !== 'observe';
  if (hidesTools) reply.tools = event.tools?.filter((tool) => offersTool(state, tool));
  return reply;
}
