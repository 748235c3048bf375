// The JSON that the workflow tools answer with. The model pays for every word of it.
import { formatBriefing, isFinished, takeSnapshot, type RunEvent } from '@statewright/engine/internal';
import { linkToPendingApproval } from '../../approvals/records.ts';
import { HttpError } from '../../errors.ts';
import type { Links } from '../../links.ts';
import type { LoadedRun } from '../../runs/change.ts';
import type { SteppedRun } from '../../runs/runs.ts';
import { getEnforcement } from '../../runs/views.ts';
import type { CurrentRun } from '../caller.ts';
import { TOOL_PREFIX } from './tool.ts';

function describePendingApproval(links: Links, loaded: LoadedRun) {
  const { pending } = loaded.record.run;
  if (!pending) return undefined;
  const move = pending.kind === 'transition' ? pending : undefined;
  return {
    approval_id: loaded.record.approval,
    event: move?.event,
    from_state: pending.state,
    to_state: move?.to,
    message: pending.message,
    url: linkToPendingApproval(links, loaded),
  };
}

export const toStateView = (links: Links, current: CurrentRun) => ({
  workflow: current.record.pin.name,
  run_id: current.record.id,
  ...takeSnapshot(current.workflow, current.record.run, current.actor),
  enforcement: getEnforcement(current.hooked),
  pending_approval: describePendingApproval(links, current),
  notes: current.record.news.length > 0 ? current.record.news : undefined,
});

const isEmpty = (value: unknown): boolean =>
  value === null || (typeof value === 'object' && Object.keys(value).length === 0);

/** The state that a step led to: its instructions and rules, without what is empty or known already. */
export function toNewStateView(
  { record: { run }, workflow }: LoadedRun,
  actor: string,
  notes: string[] = [],
) {
  const view = takeSnapshot(workflow, run, actor);
  const { state, status, is_final, transition_count, context, guards, iteration, default_model, ...rules } =
    view;
  const always = { state, status, is_final, transition_count };
  if (isFinished(run) || status !== 'active') return { ...always, notes: [...notes, formatBriefing(view)] };
  const said = Object.entries(rules).filter(([name, value]) => name === 'allowed_tools' || !isEmpty(value));
  return { ...always, ...Object.fromEntries(said), notes: notes.length > 0 ? notes : undefined };
}

export function toPendingView(links: Links, loaded: LoadedRun) {
  const { from_state, to_state, ...pending } = describePendingApproval(links, loaded) ?? {};
  const next = `Until a person decides you can only read. Call ${TOOL_PREFIX}await_approval, or run \`statewright wait\` in the background.`;
  return {
    status: 'pending_approval',
    ...pending,
    from: from_state,
    to: to_state,
    run_id: loaded.record.id,
    next,
  };
}

function describeEventFlags(event: RunEvent, branch: string | undefined): object {
  switch (event.type) {
    case 'forked':
      return { forked: true, branches: event.branches, current_branch: branch };
    case 'branch_ended':
      return {
        branch_completed: event.branch,
        branch_success: event.success,
        next_branch: branch === event.branch ? null : (branch ?? null),
      };
    case 'joined':
      return { joined: true };
    case 'invoked':
      return { subflow_started: event.child };
    case 'returned':
      return { subflow_completed: event.child, child_final: event.state };
    default:
      return {};
  }
}

/** `taken` gives the tool's own fields for a step that was neither refused nor held for approval. */
export function toStepView(
  links: Links,
  stepped: SteppedRun,
  actor: string,
  describeMove: (move: { from: string; to: string; moved: boolean }) => object,
) {
  const { outcome, events, workflow, record } = stepped;
  if (outcome.verdict === 'refused' || outcome.verdict === 'deny')
    throw new HttpError(409, outcome.rule, outcome.reason);
  if (outcome.verdict === 'pending') return toPendingView(links, stepped);
  const arrival = toNewStateView(stepped, actor, outcome.notes);
  const { branch } = takeSnapshot(workflow, record.run, actor);
  const moved = outcome.verdict === 'moved';
  const flags = Object.assign({}, ...events.map((event) => describeEventFlags(event, branch))) as object;
  return {
    ...describeMove({ from: moved ? outcome.from : arrival.state, to: arrival.state, moved }),
    ...flags,
    ...arrival,
  };
}
