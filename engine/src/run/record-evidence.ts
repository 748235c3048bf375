// Decides what the result of a check's command proves, and keeps that.
import { resolvePath } from '../calls/paths.ts';
import { hashText } from '../files/hash.ts';
import { describeCheck } from '../rules/check-text.ts';
import { formatList, truncate } from '../text.ts';
import { listAgentFiles, type Checkout } from '../tree/checkout.ts';
import type { TestReport } from '../tree/facts.ts';
import { pickCounts } from '../tree/counts.ts';
import { isInterrupted, isolateCheckResult, showsFailure } from './check-outcome.ts';
import type { StepDraft } from './draft.ts';
import type { ResultInput } from './inputs.ts';
import type { CheckProof, Evidence, OpenCall, Run } from './run.ts';

const MAX_EVIDENCE = 40;
const MAX_NAME_LENGTH = 160;

const findCheckout = (run: Run, { proves }: OpenCall): Checkout | undefined =>
  run.checkouts?.find(({ root }) => root === proves?.root);

function explainUselessRun({ exitCode, tests, trees }: ResultInput): string | undefined {
  // mocha exits with the number of failed tests, so a whole summary is believed over the status.
  if ((trees || tests) && exitCode !== undefined && isInterrupted(exitCode) && !tests?.failed)
    return `it could not start or was stopped (exit status ${exitCode})`;
  if (tests?.end === 'not_run') return 'the test runner did not get to run the tests';
  if (tests?.end === 'unfinished' && (exitCode === 0 || tests.failed === 0))
    return "the test runner's final summary is missing, so it may have stopped half way";
  return tests?.end === 'finished' && tests.passed + tests.failed === 0 ? 'it ran no tests' : undefined;
}

/**
 * Whether a check ran on the files as they are now, although other commands of its line may change files. Either nothing
 * changed, or those commands came first and changed only files that they name or that the agent had edited.
 */
function ranOnCurrentFiles({ run, changedByAgent }: StepDraft, call: OpenCall): boolean {
  const { proves, files = [] } = call;
  const side = proves?.of[0]?.source?.changes;
  if (!proves || !side || !run.checkouts) return false;
  const ownChanges = Number(!!call.changes) + Number(changedByAgent.length > 0);
  const isExpected = (path: string): boolean =>
    proves.of.every(({ source }) => source?.changes === 'before') &&
    (files.includes(path) || run.edited.includes(path));
  return (
    run.changes === proves.since + ownChanges &&
    !run.calls.some(({ changes, closed }) => changes && !closed) &&
    changedByAgent.every(isExpected)
  );
}

function explainDoubt(draft: StepDraft, call: OpenCall, { cwd, trees }: ResultInput): string | undefined {
  const { run } = draft;
  if (cwd !== undefined && resolvePath('/', cwd) !== resolvePath('/', call.cwd ?? '/'))
    return 'it did not run at the project root';
  if (run.checkouts && !(trees && findCheckout(run, call))) return 'the files that it ran on were not seen';
  return call.proves?.since === run.changes || ranOnCurrentFiles(draft, call)
    ? undefined
    : 'files may have changed while it ran';
}

function shortenNames({ failures, unloadable, ...report }: TestReport): TestReport {
  const shorten = (names: string[]): string[] => names.map((name) => truncate(name, MAX_NAME_LENGTH));
  return {
    ...report,
    failures: shorten(failures),
    ...(unloadable && { unloadable: unloadable.slice(0, 20) }),
  };
}

function describeFiles(run: Run, checkout: Checkout | undefined): Partial<Evidence> {
  if (!checkout) return {};
  if (checkout.problem !== undefined) return { root: checkout.root };
  const testFiles = checkout.files.filter(({ role }) => role).map(({ path, version }) => [path, version]);
  return {
    root: checkout.root,
    tree: checkout.id,
    testFiles: hashText(JSON.stringify(testFiles)),
    ...(listAgentFiles(run.checkouts).length === 0 && { beforeEdits: true }),
  };
}

const isSameCommand = (a: Evidence, b: Evidence): boolean =>
  a.scope === b.scope && a.check === b.check && a.command === b.command && a.root === b.root;

/** Runs on other files are kept, since those files may come back. The oldest that a later run repeats goes first. */
function addEvidence(known: readonly Evidence[], added: Evidence): Evidence[] {
  const all = [...known.filter((one) => !isSameCommand(one, added) || one.tree !== added.tree), added];
  if (all.length <= MAX_EVIDENCE) return all;
  const repeated = all.findIndex((one, index) =>
    all
      .slice(index + 1)
      .some(
        (later) =>
          isSameCommand(later, one) && later.result === one.result && later.beforeEdits === one.beforeEdits,
      ),
  );
  // With none repeated, the list is bounded by the number of the checks' commands.
  return all.filter((_, index) => index !== repeated);
}

/** What a result proves of one check, or why it proves nothing. */
function readEvidence(
  draft: StepDraft,
  call: OpenCall,
  { source, ...proof }: CheckProof,
  line: ResultInput,
): Evidence | string {
  const { run, at } = draft;
  const input = isolateCheckResult(line, source);
  if (typeof input === 'string') return input;
  const useless = explainUselessRun(input);
  if (useless) return useless;
  // Some hosts never report it, so running the same command again may not help.
  if (input.exitCode === undefined && input.tests?.end !== 'finished')
    return `the host did not report its exit status. Run \`statewright check ${proof.check}\` by itself, and tell the user if that does not count either`;
  const doubt = explainDoubt(draft, call, input);
  if (doubt) return `${doubt}. Run it again`;

  const { exitCode = 0, tests } = input;
  // Source code that exits early leaves a status of 0 and no summary.
  const hadSummary = run.evidence.some((one) => one.command === proof.command && one.tests && !one.combined);
  if (exitCode === 0 && !tests && hadSummary && source?.summary !== 'none')
    return "the test runner's summary is missing, though an earlier run had one. Run it with the end of its output shown";
  const isOneOfSeveral = call.proves?.of.some(
    (one) => one.check === proof.check && one.command !== proof.command,
  );
  return {
    ...proof,
    // A script such as `jest || true` exits 0 whatever the tests do.
    result: exitCode === 0 && !showsFailure(tests) ? 'pass' : 'fail',
    at,
    since: run.changes,
    ...describeFiles(run, findCheckout(run, call)),
    ...(tests && { tests: shortenNames(tests) }),
    ...(tests && (isOneOfSeveral === true || source?.summary === 'mixed') && { combined: true }),
  };
}

export function recordEvidence(draft: StepDraft, call: OpenCall, input: ResultInput): void {
  const { run } = draft;
  const latest = new Map<string, Evidence>();
  const problems = new Map<string, Set<string>>();
  for (const proof of call.proves?.of ?? []) {
    const evidence = readEvidence(draft, call, proof, input);
    if (typeof evidence === 'string')
      problems.set(evidence, (problems.get(evidence) ?? new Set<string>()).add(`"${proof.check}"`));
    else {
      run.evidence = addEvidence(run.evidence, evidence);
      latest.set(proof.check, evidence);
    }
  }
  for (const { scope, check, result, tests } of latest.values()) {
    const counts = tests && { counts: pickCounts(tests) };
    draft.events.push({ type: 'checked', check, command: call.command ?? '', result, ...counts });
    const status = describeCheck(run, { scope, check });
    draft.notes.push(`${status.charAt(0).toUpperCase()}${status.slice(1)}.`);
  }
  for (const [why, checks] of problems) {
    const subject = latest.size > 0 ? `for ${formatList([...checks])}` : 'as a check';
    draft.notes.push(`That command does not count ${subject}: ${why}.`);
  }
}
