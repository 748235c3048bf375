import {
  CONFIG_FILE,
  findProject,
  loadCredentials,
  readConfig,
  type RepositoryConfig,
} from '@statewright/client';
import { resolveChecks } from '@statewright/client/checks';
import { listAllPackages, selectSuites } from '@statewright/engine/internal';
import type { ProjectCheck, Suite } from '@statewright/engine/project-checks';
import { printLines } from '../terminal/output.ts';
import { askOnStandardInput, SUGGESTED_ANSWERS, type Questions } from './questions.ts';
import { trySuite, type Trial } from './trial.ts';
import { addSettings, formatBinding, saveSettings, type Setting } from './write-settings.ts';
import { GitRepository } from '../receipts/repository.ts';
import { writeInvitations } from './invitation.ts';
import { setUpReceipts } from './receipts.ts';

const PROPOSED_WORKFLOW = 'everyday';
/** The templates that finish only once the tests have passed. */
const TESTED_WORKFLOWS = [PROPOSED_WORKFLOW, 'bugfix', 'tdd', 'feature'];
const MAX_NAMED_PACKAGES = 8;

const listWholeSuites = (check: ProjectCheck): Suite[] => selectSuites(check, listAllPackages(check));

function describeFindings(check: ProjectCheck): string[] {
  const folders = [...new Set(listAllPackages(check).map((index) => check.packages[index]?.folder))];
  const more = folders.length > MAX_NAMED_PACKAGES ? ` and ${folders.length - MAX_NAMED_PACKAGES} more` : '';
  const commands = listWholeSuites(check).map(
    ({ commands: [usual] }) => `${usual}${check.bound ? '  (from your settings)' : ''}`,
  );
  const lines = [
    ...(commands.length > 0 ? commands : ['none found']),
    ...(folders.length > 1
      ? [`Only the packages that change must pass: ${folders.slice(0, MAX_NAMED_PACKAGES).join(', ')}${more}`]
      : []),
  ];
  return lines.map((line, index) => `  ${(index === 0 ? check.name : '').padEnd(10)} ${line}`);
}

/** If no test command was found, the person may know one. */
async function askForTests(checks: ProjectCheck[], questions: Questions): Promise<ProjectCheck[]> {
  if (checks.some(({ name, suites, bound }) => name === 'tests' && (bound || suites.length > 0)))
    return checks;
  const command = await questions.askText('Which command runs the tests? Leave it empty if there is none:');
  if (!command) return checks;
  const tests = {
    name: 'tests',
    packages: [{ folder: '.' }],
    suites: [{ commands: [command], covers: [0] }],
  };
  return [tests, ...checks.filter(({ name }) => name !== 'tests')];
}

async function tryCheck(check: ProjectCheck, root: string): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const { commands } of listWholeSuites(check)) {
    printLines([`  $ ${commands[0]}`]);
    const trial = await trySuite(commands, root);
    const passed = trial.outcome === 'passed';
    printLines([
      ...(passed ? [] : trial.details.map((line) => `    ${line.replaceAll('\t', '  ')}`)),
      `  ${passed ? '✓' : '✗'} ${check.name}: ${trial.command} ${trial.summary}`,
    ]);
    trials.push(trial);
  }
  return trials;
}

/** The setting for one check, unless the file has it already. Failing tests are kept: mending them may be the job. */
async function proposeBinding(
  check: ProjectCheck,
  trials: Trial[] | undefined,
  questions: Questions,
): Promise<Setting[]> {
  const commands =
    trials?.map(({ command }) => command) ??
    listWholeSuites(check).flatMap((suite) => suite.commands[0] ?? []);
  if (check.bound || commands.length === 0) return [];
  const inDoubt = check.name !== 'tests' && trials?.some(({ outcome }) => outcome !== 'passed');
  const isKept =
    !inDoubt ||
    (await questions.confirm(`"${check.name}" does not pass now. Require it all the same?`, true));
  return [[['checks', check.name], isKept && formatBinding(check, commands)]];
}

async function proposeDefault(config: RepositoryConfig, questions: Questions): Promise<Setting[]> {
  if (config.default) return [];
  printLines([
    '',
    `Under the workflow "${PROPOSED_WORKFLOW}", an agent reads, edits, runs and commits freely, but cannot finish or push`,
    'until the checks pass on its files.',
  ]);
  const isWanted = await questions.confirm('Start it in every session?', true);
  return isWanted ? [[['default'], PROPOSED_WORKFLOW]] : [];
}

/** Receipts and the invitation are for a repository that others pull from. Gives the steps left to the person. */
async function offerTeamSetup(
  git: GitRepository,
  wantsReceipts: boolean,
  questions: Questions,
): Promise<string[]> {
  const steps = wantsReceipts ? await setUpReceipts(git) : [];
  if (wantsReceipts)
    printLines(['Receipts now go along with each push. CI can check them with: statewright verify']);
  const url = loadCredentials()?.url;
  if (url && (await questions.confirm("Have teammates' agents tell them how to connect?", true)))
    steps.push(`Commit ${writeInvitations(git.root, url).join(', ')}, which point teammates to ${url}.`);
  return steps;
}

function listNextSteps(workflow: string | undefined, trials: Trial[], more: string[]): string[] {
  const name = (outcome: Trial['outcome']): string =>
    trials
      .filter((trial) => trial.outcome === outcome)
      .map(({ command }) => `"${command}"`)
      .join(' and ');
  const steps = [
    name('unusable') &&
      `Get ${name('unusable')} to run, or put the right command in ${CONFIG_FILE}. Until then no run can finish.`,
    name('failed') &&
      `${name('failed')} failed. An agent must mend that to finish, or else you are asked to accept the old failures.`,
    !loadCredentials() && 'Connect your agent to a gateway: statewright setup',
    'Commit the folder .statewright, so that your team gets the same rules.',
    ...more,
    workflow
      ? `Start a new session of your agent here. It works under "${workflow}" from the first prompt.`
      : 'Start your agent here. Nothing is enforced until you start a workflow.',
    'For a stricter workflow, type: /statewright start bugfix WHAT TO FIX',
  ].filter((step) => typeof step === 'string' && step !== '');
  return ['', 'Next:', ...steps.map((step, index) => `  ${index + 1}. ${step}`)];
}

async function setUpProject(questions: Questions): Promise<void> {
  const { root } = findProject(process.cwd());
  const config = readConfig(root);
  if (config.holdsWorkflows) throw new Error(`${config.warnings?.join(' ')} Nothing was written.`);
  const found = await resolveChecks(root, config, process.env);
  printLines([...(config.warnings ?? []), `Checks of ${root}:`, ...found.flatMap(describeFindings), '']);
  const checks = await askForTests(found, questions);

  const trials = new Map<ProjectCheck, Trial[]>();
  if (
    checks.some(({ suites }) => suites.length > 0) &&
    (await questions.confirm('Try these commands now?', true))
  )
    for (const check of checks) trials.set(check, await tryCheck(check, root));

  const bindings = new Map<ProjectCheck, Setting[]>();
  for (const check of checks) bindings.set(check, await proposeBinding(check, trials.get(check), questions));
  const proposedDefault = await proposeDefault(config, questions);
  const git = new GitRepository(root);
  const isShared = !!(await git.ask(['remote']));
  const wantsReceipts =
    isShared && (await questions.confirm('Send a signed receipt along with each push?', true));
  const settings = [...proposedDefault, ...[...bindings.values()].flat()];
  // Otherwise only the default counts, and a stricter workflow's receipt would be turned down.
  if (
    wantsReceipts &&
    !config.required_workflows &&
    (config.default ?? PROPOSED_WORKFLOW) === PROPOSED_WORKFLOW
  )
    settings.push([['required_workflows'], TESTED_WORKFLOWS]);
  if (settings.length === 0) printLines(['', `There is nothing to add to ${CONFIG_FILE}.`]);
  else {
    const text = addSettings(root, settings);
    printLines(['', ...text.split(/\r?\n/)]);
    if (!(await questions.confirm(`Write this to ${CONFIG_FILE}?`, true)))
      return printLines(['Nothing was written.']);
    saveSettings(root, text);
    printLines([`Wrote ${CONFIG_FILE}.`]);
  }
  const required = [...trials]
    .filter(([check]) => bindings.get(check)?.[0]?.[1] !== false)
    .flatMap(([, own]) => own);
  const more = isShared ? await offerTeamSetup(git, wantsReceipts, questions) : [];
  printLines(listNextSteps(readConfig(root).default, required, more));
}

/** Finds the project's checks, tries them, and writes the repository's settings. What the file has already stays. */
export async function initProject({ yes }: { yes?: boolean }): Promise<void> {
  const questions = yes ? SUGGESTED_ANSWERS : askOnStandardInput();
  await setUpProject(questions).finally(() => questions.close());
}
