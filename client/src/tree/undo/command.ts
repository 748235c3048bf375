// `statewright undo`: finds the run, stages the undo and applies it.
import type { UndoPlan } from '@statewright/engine/tree-facts';
import { relative } from 'node:path';
import type { LocalContext } from '../../context.ts';
import { gatewayTimeoutMs, postHookRequest } from '../../gateway.ts';
import { findProject } from '../../project.ts';
import type { SessionCache } from '../../sessions/store.ts';
import { toDisplayPath } from '../git.ts';
import { listRunRecords } from '../run-record.ts';
import type { RunLocation, TreeContext } from '../saved-states.ts';
import { toTreeContext } from '../session-trees.ts';
import { findHandedOverUndo, readSavedPlan } from './handover.ts';
import { listStatePoints, listViolationPoints, stageRedo, stageUndo } from './stage.ts';
import { applyStagedUndo, type FileLocation, type StagedUndo } from './staged-undo.ts';

export interface UndoOptions {
  /** Go back to where this state was entered. */
  to?: string;
  /** Put back what the undo with this id replaced. */
  back?: string;
  run?: string;
  /** The session ids that hosts have put into the environment. */
  sessionIds?: (string | undefined)[];
}

interface UndoTarget extends RunLocation {
  /** Absent for a run of the runner, which saves its plan on this machine. */
  session?: SessionCache;
}

const MAX_LISTED_FILES = 40;

/** The run of the agent whose shell this is, or else this checkout's: one in progress, or the latest. */
function findTarget(context: LocalContext, root: string, { run, sessionIds = [] }: UndoOptions): UndoTarget {
  const trees = toTreeContext(context);
  const sessions = context.sessions.list();
  const inProgress = [
    ...sessions.filter(({ session }) => sessionIds.includes(session)),
    ...sessions.filter(
      ({ governed, knownTrees }) => governed && knownTrees?.some((tree) => tree.root === root),
    ),
  ].flatMap((session) => (session.run ? [{ runId: session.run.id, root: session.root, session }] : []));
  const earlier = listRunRecords(trees, root).flatMap(({ runId }) => {
    const session = sessions.find((candidate) => candidate.run?.id === runId);
    return session || readSavedPlan(trees, { runId, root }) ? [{ runId, root, session }] : [];
  });
  const target = [...inProgress, ...earlier].find(({ runId }) => run === undefined || runId === run);
  if (target) return target;
  throw new Error(`There is no run ${run === undefined ? '' : `"${run}" `}to undo anything of in ${root}.`);
}

async function fetchPlan(context: LocalContext, target: UndoTarget): Promise<UndoPlan> {
  let plan = readSavedPlan(toTreeContext(context), target);
  if (target.session) {
    const { host, session, root: project } = target.session;
    const request = { event: 'status', host, session, project, undo: true } as const;
    const reply = await postHookRequest(context.transport, request, gatewayTimeoutMs(context));
    plan = reply.run?.id === target.runId ? reply.undo : undefined;
  }
  if (plan) return plan;
  throw new Error(`The session of run ${target.runId} has moved on, so nothing of that run can be undone.`);
}

async function stageRequestedUndo(
  context: LocalContext,
  root: string,
  options: UndoOptions,
): Promise<StagedUndo> {
  const trees = toTreeContext(context);
  if (options.back !== undefined) return stageRedo(trees, root, options.back);
  const target = findTarget(context, root, options);
  try {
    const plan = await fetchPlan(context, target);
    const points = options.to === undefined ? listViolationPoints(plan) : listStatePoints(plan, options.to);
    return await stageUndo(trees, target, points);
  } catch (error) {
    // Inside a host's sandbox the gateway may be out of reach, and the state folder read-only.
    const handedOver = options.to === undefined ? findHandedOverUndo(trees, target) : undefined;
    if (handedOver) return handedOver;
    throw error;
  }
}

function describeUndo({ id, files, skipped }: StagedUndo, root: string, nothingToDo: string): string[] {
  const name = (file: FileLocation): string => relative(root, `${file.root}/${toDisplayPath(file.path)}`);
  const left = skipped.map((file) => `Left ${name(file)} as it is: ${file.reason}.`);
  if (files.length === 0) return left.length > 0 ? left : [nothingToDo];
  return [
    ...files
      .slice(0, MAX_LISTED_FILES)
      .map((file) => `${file.restored === undefined ? 'Removed' : 'Restored'} ${name(file)}`),
    ...(files.length > MAX_LISTED_FILES ? [`and ${files.length - MAX_LISTED_FILES} more files`] : []),
    ...left,
    `What this replaced is saved. A person can get it back with: statewright undo --back ${id}`,
  ];
}

const NO_VIOLATION = 'No change has broken a rule, so there is nothing to undo.';

/** Gives the lines to print. */
export async function runUndo(context: LocalContext, options: UndoOptions): Promise<string[]> {
  const { root } = findProject(context.cwd);
  const undo = await stageRequestedUndo(context, root, options);
  applyStagedUndo(undo);
  return describeUndo(
    undo,
    root,
    options.to === undefined ? NO_VIOLATION : `The files are as they were when "${options.to}" was entered.`,
  );
}

/** The same as a plain `statewright undo`, for the runner, which has the plan at hand. */
export async function undoViolations(
  context: TreeContext,
  run: RunLocation,
  plan: UndoPlan,
): Promise<string[]> {
  const undo = await stageUndo(context, run, listViolationPoints(plan));
  applyStagedUndo(undo);
  return describeUndo(undo, run.root, NO_VIOLATION);
}
