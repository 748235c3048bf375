// How a run uses the checks of its project.
import { listWorkflows } from '../language/compile.ts';
import type { Workflow } from '../language/workflow.ts';
import type { CheckRef, Run } from '../run/run.ts';
import { listAgentFiles } from '../tree/checkout.ts';
import type { ProjectCheck, RunCheck, Suite } from './checks.ts';
import { listAllPackages, listChangedPackages, selectSuites } from './coverage.ts';

type CheckName = Pick<CheckRef, 'scope' | 'check'>;

/** Pairs each check of the run's workflows with the project's: the one bound to its name, or else the one it detects. */
export const attachProjectChecks = (root: Workflow, projectChecks: ProjectCheck[]): RunCheck[] =>
  listWorkflows(root).flatMap(({ scope, definition }) =>
    Object.entries(definition.checks ?? {}).flatMap(([check, { commands, detect, optional }]) => {
      const found =
        projectChecks.find(({ name, bound }) => bound && name === check) ??
        projectChecks.find(({ name }) => name === detect) ??
        // With no commands of its own, a check has nothing to run where the project is not known.
        (commands.length === 0 ? { name: check, packages: [], suites: [] } : undefined);
      return found && (found.suites.length > 0 || optional)
        ? { ...found, scope, check, ...(optional && { optional }) }
        : [];
    }),
  );

/** Undefined when the workflow's own commands apply. */
export function findRunCheck(run: Run, { scope, check }: CheckName): RunCheck | undefined {
  const attached = run.projectChecks?.find((one) => one.scope === scope && one.check === check);
  if (attached) return attached;
  // A plain binding is a check whose commands must all pass.
  const commands = run.bindings.find((binding) => binding.check === check)?.commands;
  return (
    commands && {
      name: check,
      scope,
      check,
      bound: true,
      packages: commands.map(() => ({ folder: '.', always: true })),
      suites: commands.map((command, index) => ({ commands: [command], covers: [index] })),
    }
  );
}

/** Evidence names a suite by its first command. */
export const getSuiteName = ({ commands: [first = ''] }: Suite): string => first;

const listCovered = ({ suites }: RunCheck, names: string[]): number[] =>
  suites.filter((suite) => names.includes(getSuiteName(suite))).flatMap(({ covers }) => covers);

/** Whether one suite checks every package that the other does. */
export function coversSuite(check: RunCheck, one: string, other: string): boolean {
  const covered = listCovered(check, [one]);
  return listCovered(check, [other]).every((index) => covered.includes(index));
}

/** The agent's changes in one checkout, or in all. Undefined when they are not all known. */
function listChangedPaths({ checkouts }: Run, root?: string): string[] | undefined {
  const chosen = checkouts?.filter((checkout) => root === undefined || checkout.root === root);
  const isKnown = chosen?.every(
    ({ omitted, problem, startedLate }) => !omitted && problem === undefined && !startedLate,
  );
  return isKnown ? listAgentFiles(chosen).map(({ path }) => path) : undefined;
}

/** The packages that must pass. `ran` names the suites that have run on the current files. */
function listRequiredPackages(run: Run, check: RunCheck, ran: string[], root?: string): number[] {
  const changed = listChangedPaths(run, root) ?? [];
  const touched = listChangedPackages(check, changed, listCovered(check, ran));
  // A linter for one language has nothing to say about a change in another. Tests are always asked for.
  const isUnconcerned = check.optional && check.name !== 'tests' && changed.length > 0;
  return touched.length > 0 || isUnconcerned ? touched : listAllPackages(check);
}

/** The suites that still have to run in a checkout for the check to pass. */
export function listMissingSuites(run: Run, check: RunCheck, ran: string[], root?: string): string[] {
  const covered = listCovered(check, ran);
  const missing = listRequiredPackages(run, check, ran, root).filter((index) => !covered.includes(index));
  return selectSuites(check, missing).map(getSuiteName);
}

/** The suites to name to the agent: those for the packages that it changed, and those that it has seen fail. */
export function listAdvisedSuites(run: Run, check: RunCheck, failed: string[]): string[] {
  const packages = [...listRequiredPackages(run, check, []), ...listCovered(check, failed)];
  return selectSuites(check, packages).map(getSuiteName);
}

/** An optional check passes with no run when the project has none, or none for the files that changed. */
export function hasNothingToRun(run: Run, name: CheckName): boolean {
  const check = findRunCheck(run, name);
  return !!check && listMissingSuites(run, check, []).length === 0;
}
