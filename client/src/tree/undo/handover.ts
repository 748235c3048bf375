// What is left on disk for a `statewright undo` that cannot ask the gateway. The hook stages an undo just before the
// agent runs that command, and the runner saves its run's plan.
import type { UndoPlan } from '@statewright/engine/tree-facts';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeText } from '../../files.ts';
import { openRunStore, type RunLocation, type TreeContext } from '../saved-states.ts';
import { listViolationPoints, stageUndo } from './stage.ts';
import { findStagedUndo, type StagedUndo } from './staged-undo.ts';

/** Long enough for a person to answer the host's own permission prompt. */
const LIFETIME_MS = 3600_000;

const getHandoverFile = (context: TreeContext, { root, runId }: RunLocation): string =>
  join(openRunStore(context, root, runId).folder, 'staged-undo.json');

export async function handOverUndo(context: TreeContext, run: RunLocation, plan: UndoPlan): Promise<void> {
  const { id } = await stageUndo(context, run, listViolationPoints(plan));
  writeText(getHandoverFile(context, run), JSON.stringify({ id, at: context.now() }));
}

export function findHandedOverUndo(context: TreeContext, run: RunLocation): StagedUndo | undefined {
  const text = readText(getHandoverFile(context, run));
  const handover = text ? (JSON.parse(text) as { id: string; at: number }) : undefined;
  return handover && context.now() - handover.at < LIFETIME_MS
    ? findStagedUndo(context, handover.id)
    : undefined;
}

export function withdrawHandover(context: TreeContext, run: RunLocation): void {
  rmSync(getHandoverFile(context, run), { force: true });
}

const getPlanFile = (context: TreeContext, { root, runId }: RunLocation): string =>
  join(openRunStore(context, root, runId).folder, 'undo-plan.json');

/** For a run that no host's session holds, and perhaps no gateway. */
export function saveUndoPlan(context: TreeContext, run: RunLocation, plan: UndoPlan): void {
  writeText(getPlanFile(context, run), JSON.stringify(plan));
}

export function readSavedPlan(context: TreeContext, run: RunLocation): UndoPlan | undefined {
  const text = readText(getPlanFile(context, run));
  return text ? (JSON.parse(text) as UndoPlan) : undefined;
}
