import { listWorkflows } from '../language/compile.ts';
import type { Workflow } from '../language/workflow.ts';
import type { RunCheck, Suite } from '../project/checks.ts';
import { listAllPackages, selectSuites } from '../project/coverage.ts';
import { findRunCheck, getSuiteName } from '../project/run-checks.ts';
import type { CheckRef, Run } from '../run/run.ts';
import type { CheckCommand } from '../shell/index.ts';
import { shellQuote } from '../text.ts';
import { listAgentFiles } from '../tree/checkout.ts';

/** A command whose exit status is evidence. */
export interface ProvingCommand extends CheckCommand {
  scope: string;
  check: string;
  /** It is the project's own, and replaces the workflow's commands. */
  bound: boolean;
  proves: CheckRef[];
}

const quoteWord = (word: string): string => (/^[\w./:-]+$/.test(word) ? word : shellQuote(word));

/** Helpers and data beside the tests are left out, since no runner is given their paths. */
const listNewTestFiles = ({ checkouts }: Run): string[] =>
  listAgentFiles(checkouts)
    .filter(
      ({ role, status, path }) => role === 'test' && status === 'added' && /(?:test|spec)[^/]*$/i.test(path),
    )
    .map(({ path }) => path);

/** Paths cover a suite only if they also hold the tests that the agent has added to its packages. */
function listTestPaths(
  { packages }: RunCheck,
  { testPaths, covers }: Suite,
  newTests: string[],
): string[] | undefined {
  const isInSuite = (path: string): boolean =>
    covers.some((index) => packages[index]?.folder === '.' || path.startsWith(`${packages[index]?.folder}/`));
  return testPaths && [...testPaths, ...newTests.filter(isInSuite)];
}

function buildProjectCommands(
  found: RunCheck,
  flags: readonly string[],
  newTests: string[],
): ProvingCommand[] {
  const { scope, check, name, settingsFolder } = found;
  const toProof = (suite: Suite): CheckRef => ({ scope, check, command: getSuiteName(suite) });
  const common = { scope, check, bound: true };
  const spellings = found.suites.flatMap((suite) => {
    const shared = {
      ...common,
      flags,
      testPaths: listTestPaths(found, suite, newTests),
      proves: [toProof(suite)],
    };
    return suite.commands.map((text) => ({ ...shared, text }));
  });
  const inFolder = settingsFolder ? `cd ${quoteWord(settingsFolder)} && ` : '';
  const proves = selectSuites(found, listAllPackages(found)).map(toProof);
  return [
    ...spellings,
    { ...common, text: `${inFolder}statewright check ${quoteWord(name)}`, flags: [], proves },
  ];
}

function buildProvingCommands({ scope, checks }: Workflow, run: Run, newTests: string[]): ProvingCommand[] {
  return [...checks].flatMap(([check, alternatives]) => {
    const found = findRunCheck(run, { scope, check });
    if (found)
      return found.suites.length > 0
        ? buildProjectCommands(found, alternatives[0]?.flags ?? [], newTests)
        : [];
    return alternatives.map((one) => ({
      ...one,
      scope,
      check,
      bound: false,
      proves: [{ scope, check, command: one.text }],
    }));
  });
}

// The shell guard keeps its parse of each command by object, so a run must get the same objects again.
const cache = new WeakMap<Workflow, Map<string, ProvingCommand[]>>();
const MAX_CACHED_PROJECTS = 64;

// A monorepo's checks are long, and a run keeps the same list from step to step.
const projectKeys = new WeakMap<object, string>();

function getCacheKey({ bindings, projectChecks }: Run, newTests: string[]): string {
  if (!projectChecks) return bindings.length > 0 ? JSON.stringify(bindings) : '';
  const key = projectKeys.get(projectChecks) ?? JSON.stringify([bindings, projectChecks]);
  projectKeys.set(projectChecks, key);
  return newTests.length > 0 ? key + JSON.stringify(newTests) : key;
}

/** The commands of every check in a run, its children's included. */
export function listProvingCommands(root: Workflow, run: Run): ProvingCommand[] {
  const newTests = run.projectChecks ? listNewTestFiles(run) : [];
  const key = getCacheKey(run, newTests);
  let byProject = cache.get(root);
  if (!byProject || byProject.size > MAX_CACHED_PROJECTS)
    cache.set(root, (byProject = new Map<string, ProvingCommand[]>()));
  let found = byProject.get(key);
  if (!found)
    byProject.set(
      key,
      (found = listWorkflows(root).flatMap((workflow) => buildProvingCommands(workflow, run, newTests))),
    );
  return found;
}
