// The rules for a state that lets the agent do nearly anything: `push_after_checks` and `approve_destruction`.
import type { Place } from '../calls/paths.ts';
import type { Workflow } from '../language/workflow.ts';
import type { Position } from '../run/position.ts';
import { Refused } from '../run/refused.ts';
import type { Run } from '../run/run.ts';
import { explainDestruction, findShippingCommand, type ParsedCommand } from '../shell/index.ts';
import { formatList } from '../text.ts';
import { listAgentFiles, type Concern } from '../tree/checkout.ts';
import { describeConcerns, isOnlyReported, listOpenConcerns } from '../tree/concerns.ts';
import { describeCheck } from './check-text.ts';
import { getCheckResult } from './evidence.ts';

/** Why a person must approve a call that the rules otherwise allow. */
export interface CallReview {
  why: string;
  concerns: Concern[];
}

/** Refuses a push before its checks have passed, or returns what a person must accept first. */
function reviewPush(
  root: Workflow,
  run: Run,
  { workflow, state }: Position,
  parsed: ParsedCommand,
  { project }: Place,
): Refused | Concern[] {
  const checks = state.definition.push_after_checks ?? [];
  const push = checks.length > 0 ? findShippingCommand(parsed) : undefined;
  if (!push) return [];
  if (push.changedBy) {
    const why = `${push.changedBy} may change files, and ${push.subject} needs checks on the files as they then are. Run them as separate commands.`;
    return new Refused('push_after_checks', why, false);
  }
  const unmet = checks
    .map((check) => ({ scope: workflow.scope, check }))
    .filter((name) => getCheckResult(run, name, true) !== 'pass');
  if (unmet.length > 0) {
    const missing = formatList(unmet.map((name) => describeCheck(run, name)));
    return new Refused(
      'push_after_checks',
      `${push.subject} must wait until the checks pass on these files, but ${missing}.`,
    );
  }
  const left = listAgentFiles(run.checkouts).flatMap(({ path }) =>
    project?.uncommitted?.includes(path) ? path : [],
  );
  if (push.sendsLastCommit && left.length > 0) {
    const why = `The checks passed with your uncommitted changes to ${formatList(left)}, which ${push.subject} would leave behind. Commit them first.`;
    return new Refused('push_after_checks', why, false);
  }
  return listOpenConcerns(root, run).filter(({ kind }) => !isOnlyReported(root, kind));
}

export function applySafeguards(
  root: Workflow,
  run: Run,
  position: Position,
  parsed: ParsedCommand,
  place: Place,
): Refused | CallReview | undefined {
  const concerns = reviewPush(root, run, position, parsed, place);
  if (concerns instanceof Refused) return concerns;
  const asks = position.state.definition.approve_destruction && root.meta.mode !== 'observe';
  if (!asks && concerns.length === 0) return undefined;
  const why = [asks && explainDestruction(parsed, place), describeConcerns(concerns)]
    .filter(Boolean)
    .join(' ');
  return why ? { why, concerns } : undefined;
}
