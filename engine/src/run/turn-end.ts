// The agent ends its turn. It is sent back once if its changes are unproven, and the person is told where things stand.
import { listWorkflows } from '../language/compile.ts';
import type { Workflow } from '../language/workflow.ts';
import { findRunCheck, hasNothingToRun } from '../project/run-checks.ts';
import { describeCheck } from '../rules/check-text.ts';
import { getCheckResult, passedAfterFailing } from '../rules/evidence.ts';
import { allConditionsHold } from '../rules/guards.ts';
import { formatCount, formatList, truncate } from '../text.ts';
import { listAgentFiles } from '../tree/checkout.ts';
import { acceptConcerns, describeConcerns, listConcerns, listOpenConcerns } from '../tree/concerns.ts';
import { stopWatchingCalls } from '../tree/observe.ts';
import { formatAdvice } from './briefing.ts';
import { reportStay, type StepDraft } from './draft.ts';
import { MAIN_ACTOR, type TurnEndInput } from './inputs.ts';
import type { Outcome } from './outcomes.ts';
import { getPosition } from './position.ts';
import type { CheckRef, Run } from './run.ts';
import { takeSnapshot } from './take-snapshot.ts';
import { applyTransition } from './transition.ts';

const CLAIMS_SUCCESS =
  /\b(?:(?<!\b(?:not|be|get|n't|until|before|once|when|if) )(?:fixed|resolved|done|completed?|finished|implemented)|tests? (?:now |all |are )*(?:pass(?:es|ed|ing)?|green)|(?:works|working) now|now works)\b/i;

/** Whether a last message asks the person something. "Fixed! Anything else?" is a claim, not a question. */
export function isQuestion(message: string): boolean {
  const statements = message.split(/(?<=[.!?])\s+|\n+/).filter((one) => !/\?\W*$/.test(one));
  return /\?(?:\W*$|\W*\s)/.test(message.slice(-600)) && !statements.some((one) => CLAIMS_SUCCESS.test(one));
}

const countChangedFiles = ({ checkouts, edited }: Run): number =>
  checkouts ? listAgentFiles(checkouts).length : edited.length;

/** The checks that guard an exit somewhere in the run's workflows. */
const listGuardingChecks = (root: Workflow): Pick<CheckRef, 'scope' | 'check'>[] =>
  listWorkflows(root).flatMap(({ scope, states }) =>
    [...new Set([...states.values()].flatMap(({ exitChecks }) => exitChecks))].map((check) => ({
      scope,
      check,
    })),
  );

/** The guarding checks that have not passed on the files as they are. */
export const listUnprovenChecks = (root: Workflow, run: Run): string[] =>
  listGuardingChecks(root).flatMap((name) => (getCheckResult(run, name) === 'pass' ? [] : name.check));

function describeProgress(root: Workflow, run: Run): string {
  const checks = listGuardingChecks(root)
    .filter((name) => !hasNothingToRun(run, name))
    .map((name) => {
      const isLinter = /^(?:lint|typecheck)$/.test(findRunCheck(run, name)?.name ?? '');
      const isUnprovenFix =
        !isLinter && getCheckResult(run, name) === 'pass' && !passedAfterFailing(run, name);
      const remark = run.status === 'completed' && isUnprovenFix ? ' and was not seen to fail before' : '';
      return describeCheck(run, name) + remark;
    });
  const count = countChangedFiles(run);
  return formatList([count === 0 ? 'no file changed' : `${formatCount(count, 'file')} changed`, ...checks]);
}

function describeStatus(root: Workflow, run: Run): string {
  const state = `"${getPosition(root, run).state.name}"`;
  switch (run.status) {
    case 'active':
      return `is not finished: it is in ${state}`;
    case 'waiting':
      return `waits for a person in ${state}`;
    case 'paused':
      return `was paused in ${state}, and its rules are off`;
    case 'abandoned':
      return `was left unfinished in ${state}, and its rules are off`;
    case 'failed':
      return `failed in ${state}`;
    case 'completed':
      return 'completed';
  }
}

/** One line for the person, to follow the workflow's name. It holds nothing that the agent merely said. */
export function describeStanding(root: Workflow, run: Run): string {
  const concerns = describeConcerns(listConcerns(root, run));
  const line = `${describeStatus(root, run)}; ${describeProgress(root, run)}. ${concerns}`;
  return truncate(line.trim().replace(/\s+/g, ' '), 700);
}

/** Sends the workflow's `turn_end_event` for the agent, if the state has it and its guards pass. */
function sendTurnEndEvent(draft: StepDraft): Outcome | undefined {
  const { root, run, actor, at } = draft;
  const event = root.meta.turn_end_event;
  if (!event || run.status !== 'active') return undefined;
  const { workflow, state, frame } = getPosition(root, run, actor);
  const facts = { run, workflow, context: frame.context, excuseOldFailures: true };
  if (!state.events.get(event)?.some(({ conditions }) => allConditionsHold(conditions, facts)))
    return undefined;
  // What others did to the files is no reason to ask about a turn in which the agent changed none.
  const isSeen = run.checkouts?.every(({ problem }) => problem === undefined);
  if (run.changes === 0 || (isSeen && countChangedFiles(run) === 0))
    acceptConcerns(run, listOpenConcerns(root, run));
  return applyTransition(draft, { type: 'transition', event, actor, at });
}

/** Whether a run ended by itself with a turn that changed nothing. The person need not hear of it. */
export const hasEndedQuietly = (root: Workflow, run: Run): boolean =>
  !!root.meta.turn_end_event && run.status === 'completed' && countChangedFiles(run) === 0;

export function applyTurnEnd(draft: StepDraft, { asksQuestion, repeated }: TurnEndInput): Outcome {
  const { root, run, actor } = draft;
  if (actor !== MAIN_ACTOR) return reportStay(draft);
  stopWatchingCalls(draft);
  const concerns = listOpenConcerns(root, run);
  const isBroken = concerns.some(({ kind }) => kind === 'broken_rule');
  const sent = isBroken ? undefined : sendTurnEndEvent(draft);
  if (sent) return sent;
  const isUnproven = isBroken || (countChangedFiles(run) > 0 && listGuardingChecks(root).length > 0);
  const files = run.checkouts?.map(({ id }) => id).join() ?? String(run.changes);
  // Some hosts would send an agent back for ever, so it happens once a turn and once for the same files.
  const wasSentBack = repeated || run.sentBack?.thisTurn || run.sentBack?.files === files;
  if (run.status !== 'active' || root.meta.mode === 'observe' || !isUnproven || asksQuestion || wasSentBack)
    return reportStay(draft);

  run.sentBack = { files, thisTurn: true };
  const reason = [
    `The Statewright run ${describeStanding(root, run)}`,
    formatAdvice(takeSnapshot(root, run, actor), false),
    'If you cannot go on, or need an answer from the person, say so plainly and stop.',
  ];
  return { verdict: 'refused', rule: 'unfinished', reason: reason.join(' ') };
}

/** A person's prompt begins a turn, and lifts the hold on a locked run that failed. */
export function applyPrompt(draft: StepDraft): Outcome {
  const { run } = draft;
  run.held = false;
  if (run.sentBack?.thisTurn) run.sentBack = { ...run.sentBack, thisTurn: false };
  return reportStay(draft);
}
