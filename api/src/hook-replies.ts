// What a hook is told about a run. The gateway and the SDK's in-process runs both use it, so that they answer alike.
import {
  describeStanding,
  formatBriefing,
  getPosition,
  isEnforcing,
  isFinished,
  listKnownTrees,
  offersTool,
  planUndo,
  takeSnapshot,
  type Input,
  type Outcome,
  type Run,
  type Workflow,
} from '@statewright/engine/internal';
import type { HookEvent, HookReply, HookRequest } from './schemas/hook.ts';

/** The fields of a reply that depend on the event. The others are derived from the session. */
export type ReplyFields = Partial<
  Pick<HookReply, 'verdict' | 'reason' | 'notes' | 'notice' | 'env' | 'stamp' | 'needs_trees' | 'watch_call'>
>;

export const ASK_FOR_TREES: ReplyFields = {
  verdict: 'deny',
  needs_trees: true,
  reason: 'Statewright has to look at the working tree first. Try the call again.',
};

/** The workflow tools whose result can depend on the files. */
const USES_TREES =
  /^statewright_(?:transition|force_state|await_approval|run_agent|pause|deactivate|load_workflow|start)$/;

export const workflowToolNeedsTrees = (run: Run, tool: string): boolean =>
  isEnforcing(run) && !run.held && (run.pending !== undefined || USES_TREES.test(tool));

/** What the agent hears after a step. `news` is what people did since it last heard. */
export function listStepNotes(
  workflow: Workflow,
  { run, outcome }: { run: Run; outcome: Outcome },
  { type, actor }: Pick<Input, 'type' | 'actor'>,
  news: string[],
): string[] {
  const notes = [...news, ...('notes' in outcome ? outcome.notes : [])];
  const needsBriefing = type !== 'prompt' && (news.length > 0 || outcome.verdict === 'moved');
  return needsBriefing ? [...notes, formatBriefing(takeSnapshot(workflow, run, actor))] : notes;
}

/** `run` is the run after the step that judged the call `id`. */
export function toCallVerdict(run: Run, outcome: Outcome, id: string): ReplyFields {
  if (outcome.verdict === 'allow')
    return { env: outcome.env, watch_call: run.calls.findLast((open) => open.id === id)?.watch?.kind };
  const reason = 'reason' in outcome ? outcome.reason : 'The call could not be judged.';
  if (outcome.verdict !== 'pending') return { verdict: 'deny', reason };
  return { verdict: 'pending', reason: `${reason} statewright_await_approval waits for the decision.` };
}

/** The reply that sends the agent back from the end of its turn, if the engine did so. */
export const toSendBack = (outcome: Outcome): ReplyFields | undefined =>
  outcome.verdict === 'refused' && outcome.rule === 'unfinished'
    ? { verdict: 'deny', reason: outcome.reason }
    : undefined;

/** Where a run really stands. With `trees`, also whether the files are still those that it ended on. */
export function describeRunOnDisk(workflow: Workflow, run: Run, trees: HookEvent['trees'] = []): string {
  const hasChanged = listKnownTrees(run).some(({ root, latest }) =>
    trees.some((tree) => tree.root === root && tree.id !== latest),
  );
  const later =
    isFinished(run) && hasChanged ? ' Files changed after that, and nothing has checked them.' : '';
  return describeStanding(workflow, run) + later;
}

/** Adds where the actor stands in the run, and whatever else the request asked to be told. */
export function addRunFields(
  reply: HookReply,
  { id, name, url, workflow, run }: { id: string; name: string; url: string; workflow: Workflow; run: Run },
  actor: string,
  asked: Pick<HookRequest, 'undo' | 'snapshot' | 'tools'>,
): HookReply {
  const { state, frame } = getPosition(workflow, run, actor);
  reply.run = {
    id,
    workflow: name,
    state: state.name,
    status: run.status,
    iteration: frame.counters.calls,
    max_iterations: state.definition.max_iterations ?? null,
    url,
  };
  if (asked.undo) reply.undo = planUndo(run);
  if (asked.snapshot) reply.snapshot = takeSnapshot(workflow, run, actor);
  const hidesTools = isEnforcing(run) && !run.held && workflow.meta.mode !== 'observe';
  if (hidesTools) reply.tools = asked.tools?.filter((tool) => offersTool(state, tool));
  return reply;
}
