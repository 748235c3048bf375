import { Claim, findDefiningWorkflows, type Prerequisite, type ClaimSubject } from '../analysis/claims.ts';
import { describePath } from '../analysis/path.ts';
import { proveClaim, type SearchBudget } from '../analysis/prover.ts';
import { compile, listWorkflows } from '../language/compile.ts';
import type { Assertion, ChildDefinitions } from '../language/schema.ts';
import type { Workflow } from '../language/workflow.ts';
import { truncate } from '../text.ts';
import type { CheckedDefinition } from './structure.ts';
import { hasErrors, quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import { DefinedNames } from './spelling.ts';

const SEARCH_STEPS = 500_000;

const listSubjects = (assertion: Assertion): ClaimSubject[] =>
  (['tool', 'command', 'state'] as const).flatMap((kind) =>
    assertion[kind] ? { kind, name: assertion[kind] } : [],
  );
const listPrerequisites = ({ only_after: after }: Assertion): Prerequisite[] =>
  (['approval', 'check', 'state'] as const).flatMap((kind) =>
    after[kind] ? { kind, name: after[kind] } : [],
  );

const SUBJECT_VERBS = { tool: 'be called', command: 'run', state: 'be entered' };
const MISSING_PREREQUISITE = {
  approval: (name: string) => `without a person's approval of ${name}`,
  check: (name: string) => `when the check ${name} is not known to pass`,
  state: (name: string) => `before the run has been in ${name}`,
};
const FIX_HINTS = {
  approval: (name: string) => `Make sure that ${name} has "requires_approval", and leave no way round it.`,
  check: (name: string) =>
    `Guard that way with the check ${name}, and allow nothing after it that can change files or run the check again.`,
  state: (name: string) => `Lead that way through ${name}.`,
};

function checkForm(report: FindingCollector, assertion: Assertion, at: PathSegments): void {
  const bad = (message: string, hint: string, ...keys: string[]): void =>
    report.add('bad_assertion', [...at, ...keys], message, hint);
  if (listSubjects(assertion).length === 0)
    bad('The assertion is about nothing.', 'Add "tool", "command" or "state".');
  if (listPrerequisites(assertion).length === 0)
    bad('Nothing is named that must come first.', 'Add "approval", "check" or "state".', 'only_after');
  for (const key of ['tool', 'command'] as const)
    if (assertion[key]?.includes('*'))
      bad('An assertion takes no wildcard.', 'Name one tool, or the first words of a command.', key);
}

/** Whether the states and checks that it names exist. A missing gate shows as a path that breaks the assertion. */
function checkNames(
  report: FindingCollector,
  root: Workflow,
  assertion: Assertion,
  at: PathSegments,
): boolean {
  const { state, only_after: after } = assertion;
  const named = [
    ['state', state, [...at, 'state']],
    ['state', after.state, [...at, 'only_after', 'state']],
    ['check', after.check, [...at, 'only_after', 'check']],
  ] as const;
  let known = true;
  for (const [kind, name, place] of named) {
    if (!name || findDefiningWorkflows(root, { kind, name }).length > 0) continue;
    known = false;
    const hint = (): string => new DefinedNames(`${kind}s`, root.definition[`${kind}s`]).hint(name);
    report.add(`unknown_${kind}`, [...place], `There is no ${kind} ${quoteName(name)}.`, hint);
  }
  return known;
}

/** Reports each claim of an assertion that fails. False once the budget has run out. */
function checkClaims(
  report: FindingCollector,
  root: Workflow,
  assertion: Assertion,
  at: PathSegments,
  budget: SearchBudget,
): boolean {
  for (const subject of listSubjects(assertion))
    for (const after of listPrerequisites(assertion)) {
      const proof = proveClaim(root, new Claim(root, subject, after), budget);
      if (proof.result === 'undecided') return false;
      if (proof.result === 'proved') continue;
      const claim = `The ${subject.kind} ${quoteName(subject.name)} can ${SUBJECT_VERBS[subject.kind]}`;
      const message = `${claim} ${MISSING_PREREQUISITE[after.kind](quoteName(after.name))}: ${truncate(describePath(proof.trace), 2000)}`;
      report.add('broken_assertion', at, message, FIX_HINTS[after.kind](quoteName(after.name)), {
        trace: proof.trace,
      });
    }
  return true;
}

export function checkAssertions(
  report: FindingCollector,
  { definition, invocations: descent }: CheckedDefinition,
  children: ChildDefinitions,
  missingChild: 'warning' | 'error',
): void {
  const assertions = definition.assertions ?? [];
  assertions.forEach((assertion, index) => checkForm(report, assertion, ['assertions', index]));
  const provable = !hasErrors(report.findings);
  const { debug, mode } = definition.meta ?? {};
  if (assertions.length > 0 && (debug || mode === 'observe')) {
    const why = debug ? 'With meta.debug the agent can force any state' : 'Observe mode allows every call';
    const message = `${why}, so no assertion can hold.`;
    report.add('bad_assertion', ['meta', debug ? 'debug' : 'mode'], message, 'Remove it, or the assertions.');
  }
  if (
    definition.meta?.report_only?.includes('already_failing') &&
    assertions.some(({ only_after }) => only_after.check)
  ) {
    const message =
      'Tests that already failed count as passing without a person, so no assertion on a check can hold.';
    report.add(
      'bad_assertion',
      ['meta', 'report_only'],
      message,
      'Remove "already_failing", or the assertion.',
    );
  }
  if (assertions.length === 0 || !provable) return;
  if (descent.missing !== undefined) {
    const message = `The assertions cannot be proved without the workflow ${quoteName(descent.missing)}.`;
    const hint = 'Validate this workflow together with those that it invokes.';
    return report.add('unproved_assertion', ['assertions'], message, hint, { severity: missingChild });
  }

  const root = compile(definition, children);
  const size = listWorkflows(root).reduce((sum, { states }) => sum + states.size, 0);
  const budget = { left: SEARCH_STEPS };
  for (const [index, assertion] of assertions.entries()) {
    const at = ['assertions', index];
    budget.left -= size;
    if (budget.left >= 0 && !checkNames(report, root, assertion, at)) continue;
    if (budget.left >= 0 && checkClaims(report, root, assertion, at, budget)) continue;
    const message = `The search stopped after ${SEARCH_STEPS} steps, so this assertion and those after it are not proved.`;
    return report.add('unproved_assertion', at, message, 'Use fewer assertions, interrupts or branches.');
  }
}
