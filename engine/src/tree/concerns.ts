// What a person must see before a run moves on or finishes.
import { hashText } from '../files/hash.ts';
import { listWorkflows } from '../language/compile.ts';
import type { Workflow } from '../language/workflow.ts';
import { findLostTests, getFailureKey, listStandingFailures, wasFailingBefore } from '../rules/evidence.ts';
import { getState, listActiveFrames } from '../run/position.ts';
import type { Evidence, Run } from '../run/run.ts';
import { formatCode, formatCount, formatList, truncate } from '../text.ts';
import { listEditedCheckouts, type Checkout, type Concern, type Violation } from './checkout.ts';
import type { Weakening } from './facts.ts';

const MAX_ACCEPTED = 300;
const MAX_IN_MESSAGE = 3;

/** Only a workflow with checks promises anything about tests. */
const hasChecks = (root: Workflow): boolean => listWorkflows(root).some(({ checks }) => checks.size > 0);

const isWritingTests = (root: Workflow, run: Run): boolean =>
  listActiveFrames({ workflow: root, frame: run.frame }).some(
    ({ workflow, frame }) => getState(workflow, frame.state).writesTests,
  );

const describeWeakening = ({ path, detail }: Weakening): string =>
  `${truncate(path)} ${truncate(detail).replace(/\.$/, '')}.`;

export function describeViolations(violations: readonly Violation[]): string {
  const sentences = violations.map(({ path, detail, rule }) => `${truncate(path)} ${detail} (${rule}).`);
  return joinSentences(sentences, 10);
}

function joinSentences(sentences: string[], most: number): string {
  const more = sentences.length - most;
  return [...sentences.slice(0, most), ...(more > 0 ? [`And ${more} more.`] : [])].join(' ');
}

export const describeConcerns = (concerns: readonly Concern[]): string =>
  joinSentences(
    concerns.map(({ text }) => text),
    MAX_IN_MESSAGE,
  );

/** Whether the workflow only tells the person of this kind of concern, instead of asking. */
export const isOnlyReported = ({ meta }: Workflow, kind: Concern['kind']): boolean =>
  meta.mode === 'observe' || !!meta.report_only?.some((one) => one === kind);

/** Warns the agent as soon as it weakens a test, while that is easy to take back. */
export function describeNewWeakenings(
  root: Workflow,
  run: Run,
  before: readonly Weakening[],
  now: readonly Weakening[],
): string[] {
  const added = now.filter(
    ({ path, kind }) =>
      !before.some((one) => one.path === path && one.kind === kind) &&
      !isOnlyReported(root, kind) &&
      !(kind === 'changed' && isWritingTests(root, run)),
  );
  if (added.length === 0 || !hasChecks(root)) return [];
  const what = joinSentences(added.map(describeWeakening), MAX_IN_MESSAGE);
  return [`${what} Unless that is taken back, a person must approve before the run can finish.`];
}

/** The weakened tests of all checkouts, whoever changed them. */
export function listWeakenings(root: Workflow, run: Run): (Weakening & { version: string })[] {
  const isWriting = isWritingTests(root, run);
  const current = (run.checkouts ?? []).flatMap(({ files, weakened }) =>
    weakened
      .filter(({ kind }) => !isWriting || kind !== 'changed')
      .map((one) => ({ ...one, version: files.find(({ path }) => path === one.path)?.version ?? '' })),
  );
  const earlier = (run.earlierWeakenings ?? []).map((one) => ({ ...one, version: 'earlier' }));
  return [...current, ...earlier];
}

function describeBlindSpot({ root, problem, startedLate, omitted }: Checkout): string | undefined {
  if (problem !== undefined) return `The changes in ${root} cannot be seen. ${problem}`;
  if (startedLate) return `The changes in ${root} were not seen from the start of the run.`;
  return omitted ? `${formatCount(omitted, 'more file')} changed in ${root} than a run follows.` : undefined;
}

function listBlindSpots({ checkouts = [], changes }: Run): Concern[] {
  const edited = listEditedCheckouts(checkouts);
  // A worktree that the agent only looked into may well be gone.
  const relevant = checkouts.filter((one, index) => index === 0 || !one.start || edited.includes(one));
  return relevant.flatMap((checkout) => {
    const text = describeBlindSpot(checkout);
    return text ? { kind: 'unobserved' as const, text, key: `unobserved:${changes}` } : [];
  });
}

function describeOldFailure({ command, tests }: Evidence): string {
  if (!tests?.failures.length) return `${formatCode(command)} fails, as it did before the first edit.`;
  const names = formatList(tests.failures, 'and', 5);
  return `${formatCount(tests.failed, 'test')} still failing, as before the first edit: ${names}.`;
}

function listTestConcerns(root: Workflow, run: Run): Concern[] {
  const weakened = listWeakenings(root, run).map((weakening): Concern => {
    const { kind, path, version } = weakening;
    return { kind, path, text: describeWeakening(weakening), key: hashText(`${kind} ${path} ${version}`) };
  });
  const failing = listStandingFailures(run)
    .filter((failure) => wasFailingBefore(run, failure))
    .map((one): Concern => ({
      kind: 'already_failing',
      text: describeOldFailure(one),
      key: getFailureKey(one),
    }));
  // Where a skipped or removed test is known by name, the counts would only say the same again.
  const lost = weakened.some(({ kind }) => kind === 'skipped' || kind === 'removed')
    ? []
    : findLostTests(run);
  const fewer = lost.map(({ command, before, now }): Concern => {
    const text = `${formatCode(command)} ran ${formatCount(now, 'test')}, where it ran ${before} earlier.`;
    return { kind: 'removed', text, key: hashText(text) };
  });
  return [...weakened, ...fewer, ...failing, ...listBlindSpots(run)];
}

/** All that stands against the run's files now, approved or not. */
export function listConcerns(root: Workflow, run: Run): Concern[] {
  if (!run.checkouts) return [];
  const broken = run.checkouts.flatMap(({ violations }) =>
    violations.map((one): Concern => ({
      kind: 'broken_rule',
      path: one.path,
      text: describeViolations([one]),
      key: '',
    })),
  );
  return hasChecks(root) ? [...broken, ...listTestConcerns(root, run)] : broken;
}

export const listOpenConcerns = (root: Workflow, run: Run): Concern[] =>
  listConcerns(root, run).filter(({ key }) => !run.accepted?.includes(key));

/** For a step's copy of the run. An accepted violation is simply forgotten: its file is now like any other. */
export function acceptConcerns(run: Run, concerns: readonly Concern[]): void {
  const keys = concerns.map(({ key }) => key).filter((key) => key !== '');
  if (keys.length > 0) run.accepted = [...new Set([...(run.accepted ?? []), ...keys])].slice(-MAX_ACCEPTED);
  if (concerns.some(({ kind }) => kind === 'broken_rule'))
    run.checkouts = run.checkouts?.map((checkout) => ({ ...checkout, violations: [] }));
}
