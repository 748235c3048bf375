import { conditionText } from '../language/conditions.ts';
import { targetOf } from '../language/edges.ts';
import { DELIVER, WITHDRAW, type Edge, type Workflow } from '../language/workflow.ts';
import { observedCheck, provingCommandsOf } from '../rules/checks.ts';
import { clip } from '../words.ts';
import { MAIN } from './inputs.ts';
import { forkAt, openQuestion, positionOf, type Position } from './position.ts';
import { isFinished, type Run } from './run.ts';
import type { Snapshot, TransitionSnapshot, Witnessed } from './snapshot.ts';

/** Leaves out what does not apply, since the model pays for every field. */
type Present<T> = { [K in keyof T]?: Exclude<T[K], null | undefined | false> };
function present<T extends object>(fields: T): Present<T> {
  const kept: Partial<T> = {};
  for (const name in fields) if (fields[name] != null && fields[name] !== false) kept[name] = fields[name];
  return kept as Present<T>;
}

function transitionOf({ event, conditions, approval, move }: Edge): TransitionSnapshot {
  const shown: TransitionSnapshot = { event: event || DELIVER, target: targetOf(move) };
  if (conditions.length > 0) shown.when = clip(conditions.map((one) => conditionText(one)).join(' and '));
  if (approval) shown.requires_approval = true;
  if (move.kind === 'fork') shown.fork = move.branches.map(({ name }) => name);
  if (move.kind === 'invoke') shown.invoke = move.workflow;
  return shown;
}

function transitionsOf(run: Run, { state, frame }: Position): TransitionSnapshot[] {
  if (run.pending) return [{ event: WITHDRAW, target: state.name }];
  if (isFinished(run) || frame.ended || state.definition.ask) return [];
  const edges = [...state.always];
  for (const ofEvent of state.events.values()) edges.push(...ofEvent);
  return edges.map(transitionOf);
}

function checksOf(root: Workflow, run: Run, { workflow, state }: Position): Snapshot['checks'] {
  if (state.exitChecks.length === 0) return undefined;
  return state.exitChecks.map((name) => {
    const proving = provingCommandsOf(root, run).filter(
      ({ scope, check }) => scope === workflow.scope && check === name,
    );
    const bound = proving.some((one) => one.bound);
    // A bound check ends with `statewright check`, which only stands for the others.
    const commands = proving.slice(0, bound ? -1 : undefined).map(({ text }) => text);
    return { name, commands, bound, result: observedCheck(run, workflow.scope, name) ?? null };
  });
}

function forkOf({ forkedBy, branch }: Position): Snapshot['fork'] {
  const fork = forkedBy?.frame.fork;
  if (!fork || branch === undefined) return undefined;
  const branches = fork.branches.map(({ name, actor, frame }) => ({
    name,
    state: frame.state,
    status: !frame.ended
      ? ('active' as const)
      : frame.ended === 'success'
        ? ('done' as const)
        : ('failed' as const),
    claimed: actor !== undefined,
  }));
  return { current_branch: branch, join: forkAt(forkedBy, fork.edge).join, branches };
}

function questionOf(root: Workflow, run: Run): Snapshot['question'] {
  const open = openQuestion(root, run);
  return open && { text: open.text, into: open.into };
}

/** Where an actor works, and all that holds there. */
export function snapshot(root: Workflow, run: Run, actor = MAIN): Snapshot {
  const position = positionOf(root, run, actor);
  const { workflow, state, frame, branch } = position;
  const { definition } = state;
  const published = <T>(value: T | null | undefined): T | null => (run.draft ? null : (value ?? null));
  const defaultModel = workflow.meta.default_model ?? root.meta.default_model;
  return {
    state: state.name,
    status: run.status,
    is_final: isFinished(run),
    instructions: definition.instructions ?? null,
    allowed_tools: definition.allowed_tools ?? null,
    disallowed_tools: definition.disallowed_tools ?? [],
    shell: state.shell,
    allowed_commands: definition.allowed_commands ?? [],
    transitions: transitionsOf(run, position),
    iteration: frame.counters.calls,
    max_iterations: definition.max_iterations ?? null,
    transition_count: run.transitions,
    model: published(definition.model ?? defaultModel),
    default_model: published(defaultModel),
    thinking_level: published(definition.thinking_level),
    blocked_env: state.blockedEnv,
    env_overrides: published(state.envOverrides) ?? {},
    context: frame.context,
    guards: workflow.definition.guards ?? {},
    ...present({
      subflow: workflow.scope || undefined,
      branch,
      approve_tools: definition.approve_tools,
      blocked_commands: definition.blocked_commands,
      allowed_paths: definition.allowed_paths,
      blocked_paths: definition.blocked_paths,
      max_edit_lines: definition.max_edit_lines,
      max_files_per_state: definition.max_files_per_state,
      direct_execution: published(definition.direct_execution),
      checks: checksOf(root, run, position),
      output: definition.output,
      reads: definition.reads,
      question: questionOf(root, run),
      interrupts:
        workflow.interrupts.length > 0 &&
        workflow.interrupts.map(({ name, pattern, target }) => ({ name, file_pattern: pattern, target })),
      interrupt_handler: frame.interrupted && {
        name: frame.interrupted.name,
        return_state: frame.interrupted.state,
      },
      fork: forkOf(position),
      locked: run.locked,
      held: run.held,
      mode: root.meta.mode === 'observe' && ('observe' as const),
    }),
  };
}

export const witnessed = (run: Run): Witnessed => ({
  files_edited: [...run.edited],
  commands: run.commands.map(({ command, exitCode, at }) => ({ command, exit_code: exitCode ?? null, at })),
  checks: run.evidence.map(({ check, command, result, at, since }) => ({
    name: check,
    command,
    result,
    at,
    current: since === run.changes,
  })),
});
