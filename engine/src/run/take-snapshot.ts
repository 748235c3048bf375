import { describeCondition } from '../language/conditions.ts';
import { getMoveTarget } from '../language/edges.ts';
import type { StateDefinition } from '../language/schema.ts';
import { BRIEFED_LIMITS } from '../language/state-limits.ts';
import { DELIVER_EVENT, WITHDRAW_EVENT, type Edge, type Workflow } from '../language/workflow.ts';
import { findRunCheck, listAdvisedSuites } from '../project/run-checks.ts';
import {
  failedEarlier,
  getCheckResult,
  getTestCounts,
  isEvidenceCurrent,
  listFailedSuites,
} from '../rules/evidence.ts';
import { truncate } from '../text.ts';
import { listOpenConcerns } from '../tree/concerns.ts';
import { summarizeChanges } from '../tree/views.ts';
import { pickCounts } from '../tree/counts.ts';
import { MAIN_ACTOR } from './inputs.ts';
import { getFork, findOpenQuestion, getPosition, type Position } from './position.ts';
import { isFinished, type Evidence, type Run } from './run.ts';
import type { RunSnapshot, TransitionSnapshot, ObservedActivity } from './snapshot.ts';
import { renderStateCommand } from './state-command.ts';

const MAX_CONCERNS = 10;

type Present<T> = { [K in keyof T]?: Exclude<T[K], null | undefined | false> };

/** Leaves out the fields that do not apply, to save the model's tokens. */
function omitAbsent<T extends object>(fields: T): Present<T> {
  const kept: Partial<T> = {};
  for (const name in fields) if (fields[name] != null && fields[name] !== false) kept[name] = fields[name];
  return kept as Present<T>;
}

function snapshotTransition({ event, conditions, approval, move }: Edge): TransitionSnapshot {
  const shown: TransitionSnapshot = { event: event || DELIVER_EVENT, target: getMoveTarget(move) };
  if (conditions.length > 0)
    shown.when = truncate(conditions.map((one) => describeCondition(one)).join(' and '));
  if (approval) shown.requires_approval = true;
  if (move.kind === 'fork') shown.fork = move.branches.map(({ name }) => name);
  if (move.kind === 'invoke') shown.invoke = move.workflow;
  return shown;
}

function snapshotTransitions(run: Run, { state, frame }: Position): TransitionSnapshot[] {
  if (run.pending) return [{ event: WITHDRAW_EVENT, target: state.name }];
  if (isFinished(run) || frame.ended || state.definition.ask) return [];
  const edges = [...state.always];
  for (const ofEvent of state.events.values()) edges.push(...ofEvent);
  return edges.map(snapshotTransition);
}

function snapshotChecks(run: Run, { workflow, state }: Position): RunSnapshot['checks'] {
  if (state.exitChecks.length === 0) return undefined;
  return state.exitChecks.map((name) => {
    const check = { scope: workflow.scope, check: name };
    const projectCheck = findRunCheck(run, check);
    const bound = projectCheck !== undefined;
    const commands = projectCheck
      ? listAdvisedSuites(run, projectCheck, listFailedSuites(run, check))
      : (workflow.checks.get(name) ?? []).map(({ text }) => text);
    const counts = getTestCounts(run, check);
    return { name, commands, bound, result: getCheckResult(run, check) ?? null, ...(counts && { counts }) };
  });
}

function snapshotConcerns(root: Workflow, run: Run): RunSnapshot['concerns'] {
  const concerns = listOpenConcerns(root, run).slice(0, MAX_CONCERNS);
  return concerns.length > 0 ? concerns.map(({ text }) => text) : undefined;
}

function snapshotFork({ forkedBy, branch }: Position): RunSnapshot['fork'] {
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
  return { current_branch: branch, join: getFork(forkedBy, fork.edge).join, branches };
}

function snapshotQuestion(root: Workflow, run: Run): RunSnapshot['question'] {
  const open = findOpenQuestion(root, run);
  return open && { id: open.id, text: open.text, into: open.into };
}

function pickBriefedLimits(definition: StateDefinition): Partial<RunSnapshot> {
  const limits: Record<string, unknown> = {};
  for (const [field] of BRIEFED_LIMITS) if (definition[field] != null) limits[field] = definition[field];
  return limits;
}

/** The state that an actor works in, with its rules, its exits and the run's context. */
export function takeSnapshot(root: Workflow, run: Run, actor = MAIN_ACTOR): RunSnapshot {
  const position = getPosition(root, run, actor);
  const { workflow, state, frame, branch } = position;
  const { definition } = state;
  const unlessDraft = <T>(value: T | null | undefined): T | null => (run.draft ? null : (value ?? null));
  const defaultModel = workflow.meta.default_model ?? root.meta.default_model;
  return {
    ...pickBriefedLimits(definition),
    state: state.name,
    status: run.status,
    is_final: isFinished(run),
    instructions: definition.instructions ?? null,
    allowed_tools: definition.allowed_tools ?? null,
    disallowed_tools: definition.disallowed_tools ?? [],
    shell: state.shell,
    allowed_commands: definition.allowed_commands ?? [],
    transitions: snapshotTransitions(run, position),
    iteration: frame.counters.calls,
    max_iterations: definition.max_iterations ?? null,
    transition_count: run.transitions,
    model: unlessDraft(definition.model ?? defaultModel),
    default_model: unlessDraft(defaultModel),
    thinking_level: unlessDraft(definition.thinking_level),
    blocked_env: state.blockedEnv,
    env_overrides: unlessDraft(state.envOverrides) ?? {},
    context: frame.context,
    guards: workflow.definition.guards ?? {},
    ...omitAbsent({
      subflow: workflow.scope || undefined,
      branch,
      direct_execution: unlessDraft(definition.direct_execution),
      checks: snapshotChecks(run, position),
      concerns: snapshotConcerns(root, run),
      output: definition.output,
      run_command: definition.run_command && renderStateCommand(definition.run_command, frame.context),
      reads: definition.reads,
      question: snapshotQuestion(root, run),
      interrupts:
        workflow.interrupts.length > 0 &&
        workflow.interrupts.map(({ name, pattern, target }) => ({ name, file_pattern: pattern, target })),
      interrupt_handler: frame.interrupted && {
        name: frame.interrupted.name,
        return_state: frame.interrupted.state,
      },
      fork: snapshotFork(position),
      locked: run.locked,
      held: run.held,
      mode: root.meta.mode === 'observe' && ('observe' as const),
    }),
  };
}

const isFromSameCall = (a: Evidence, b: Evidence): boolean =>
  a.at === b.at && a.check === b.check && a.scope === b.scope && a.result === b.result;

export function getObservedActivity(root: Workflow, run: Run): ObservedActivity {
  const changes = summarizeChanges(root, run);
  // One call leaves evidence under each of the check's commands that it amounts to. A reader needs it once.
  const results = run.evidence.filter(
    (evidence, index) => !run.evidence.slice(0, index).some((one) => isFromSameCall(one, evidence)),
  );
  return {
    files_edited: [...run.edited],
    commands: run.commands.map(({ command, exitCode, at }) => ({ command, exit_code: exitCode ?? null, at })),
    checks: results.map((evidence) => {
      const { check, command, result, at, tests, beforeEdits } = evidence;
      return {
        name: check,
        command: run.commands.findLast((one) => one.at === at)?.command ?? command,
        result,
        at,
        current: isEvidenceCurrent(run, evidence),
        ...omitAbsent({
          counts: tests && pickCounts(tests),
          failures: tests?.failures.length ? tests.failures : undefined,
          before_edits: beforeEdits,
          failed_earlier: failedEarlier(run, evidence),
        }),
      };
    }),
    ...(changes && { changes }),
  };
}
