// JavaScript and TypeScript, with the workspaces of npm, pnpm, Yarn and Bun.
import { compileGlobs } from '@statewright/engine/globs';
import { DETECTED_CHECKS, type DetectedCheck } from '@statewright/engine/project-checks';
import { posix } from 'node:path';
import { quoteShellWord } from '../environment.ts';
import {
  quotePath,
  runIn,
  type Detector,
  type Ecosystem,
  type FoundPackage,
  type FoundSuite,
} from './found-suite.ts';
import { listNodePackages, type NodePackage } from './node-packages.ts';
import { findPackageCheck, formatScriptArguments, launchTool, type PackageCheck } from './node-scripts.ts';
import { isWithin, type ProjectFiles } from './project-files.ts';

const NODE: Ecosystem = {
  name: 'node',
  extensions: ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'vue', 'svelte'],
  programs: /\b(?:npm|pnpm|yarn|bun|npx|node|vitest|jest|mocha|eslint|tsc)\b/,
};

const RUNS_ALL_MEMBERS =
  /^pnpm .*(?<= )(?:-r|--recursive)\b| (?:--workspaces|-ws)\b|^yarn workspaces |\bturbo |\bnx run-many |\blerna run /;
const TEST_RUNNER = /^(?:vitest|jest|ava|node|bun)$/;
const RUNS_CHANGED_MEMBERS = /--(?:affected|since)\b/;
const SELECTOR =
  /(?:^| )(?:--filter|-F|--workspace|-w|--scope|--prefix|--dir|--cwd|-C|cd|workspace)[ =](['"]?)([^\s'"]+)\1/g;

/** A package with the way that one check is run in it. */
type CheckedNodePackage = NodePackage & { own?: PackageCheck };

const relativeToWorkspace = ({ folder, workspace }: NodePackage): string =>
  posix.relative(workspace?.folder ?? '.', folder);

/** The commands that run one member's script from the top of its workspace. */
function listMemberCommands(member: NodePackage, script: string): string[] {
  const { manager, name, workspace } = member;
  const words = formatScriptArguments(manager, script);
  const path = relativeToWorkspace(member);
  const names = name ? [quoteShellWord(name)] : [];
  const forms = {
    npm: [quotePath(path), ...names].flatMap((one) => [
      `npm ${words} -w ${one}`,
      `npm ${words} --workspace ${one}`,
      `npm ${words} --workspace=${one}`,
      `npm -w ${one} ${words}`,
    ]),
    pnpm: [...names, quoteShellWord(`./${path}`)].flatMap((one) => [
      `pnpm --filter ${one} ${words}`,
      `pnpm -F ${one} ${words}`,
    ]),
    yarn: names.map((one) => `yarn workspace ${one} ${words}`),
    bun: names.map((one) => `bun run --filter ${one} ${quoteShellWord(script)}`),
  };
  return workspace ? runIn(workspace.folder, forms[manager]) : [];
}

/** The commands that run a script in every member that has it. */
function listRecursiveCommands(
  files: ProjectFiles,
  { manager, folder }: NodePackage,
  script: string,
): string[] {
  const words = formatScriptArguments(manager, script);
  const forms = {
    npm: [`npm ${words} --workspaces --if-present`, `npm ${words} --workspaces`, `npm ${words} -ws`],
    pnpm: [`pnpm -r ${words}`, `pnpm --recursive ${words}`],
    yarn: [
      files.has(folder, '.yarnrc.yml')
        ? `yarn workspaces foreach -A run ${words}`
        : `yarn workspaces run ${words}`,
    ],
    bun: [`bun run --filter '*' ${quoteShellWord(script)}`],
  };
  return runIn(folder, forms[manager]);
}

/** The packages below `top` in which one step of its script runs the check. */
function listPackagesRunBy(
  step: string,
  top: NodePackage,
  below: CheckedNodePackage[],
): CheckedNodePackage[] {
  if (RUNS_CHANGED_MEMBERS.test(step)) return [];
  const selectors = [...step.matchAll(SELECTOR)]
    .map(([, , selector = '']) => selector.replace(/^(!?)\.\//, '$1'))
    .filter((one) => /^!?[^!]/.test(one));
  const words = step.split(/[\s=,]+/);
  const withScript = below.filter(({ own }) => own?.script && words.includes(own.script));
  if (selectors.length === 0)
    return RUNS_ALL_MEMBERS.test(step)
      ? withScript.filter(({ workspace }) => workspace?.folder === top.folder)
      : [];
  // A selector may be a name or a folder, and `*` in a name also matches the slash after its scope.
  const globs = selectors.map((selector) => selector.replace(/^\*$/, '**'));
  const isSelected = compileGlobs(globs);
  const isExcluded = compileGlobs(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return withScript.filter(({ name = '', folder }) => {
    const labels = [name, posix.relative(top.folder, folder)];
    return labels.some(isSelected) && !labels.some(isExcluded);
  });
}

/** Whether a tool that is started at the top, with no path, also checks this member. */
function isCheckedFromTop({ own: top, folder }: CheckedNodePackage, member: CheckedNodePackage): boolean {
  const [program, ...words] = top?.tool?.replace(/^vitest run/, 'vitest').split(' ') ?? [];
  if (!program || member.workspace?.folder !== folder || program === 'tsc' || program === 'mocha')
    return false;
  if (words.some((word) => word !== '.' && !word.startsWith('-'))) return false;
  return member.own
    ? member.own.tool?.split(' ')[0] === program
    : member.testFiles.length > 0 && TEST_RUNNER.test(program);
}

function findSuites(files: ProjectFiles, check: DetectedCheck, packages: NodePackage[]): FoundSuite[] {
  const all = packages.map((one): CheckedNodePackage => ({
    ...one,
    own: findPackageCheck(files, check, one),
  }));
  const toPackage = ({ folder, testFiles, own }: CheckedNodePackage): FoundPackage => ({
    ecosystem: NODE,
    folder,
    ...(check === 'tests' && { testFiles, untested: testFiles.length === 0 && own?.tool !== undefined }),
  });
  const toSuite = (commands: string[], checked: CheckedNodePackage[]): FoundSuite[] =>
    checked.length > 0 ? [{ check, commands, packages: checked.map(toPackage) }] : [];

  const listBelow = (top: CheckedNodePackage): CheckedNodePackage[] =>
    all.filter((other) => other !== top && isWithin(top.folder, other.folder));

  function findOwnSuite(top: CheckedNodePackage, own: PackageCheck): FoundSuite[] {
    const below = listBelow(top);
    const byStep = own.steps.map((step) => listPackagesRunBy(step, top, below));
    const onlyDelegates = byStep.length > 0 && byStep.every((run) => run.length > 0);
    const direct = below.filter((member) => isCheckedFromTop(top, member));
    const commands = [
      ...runIn(top.folder, own.commands),
      ...(own.script ? listMemberCommands(top, own.script) : []),
    ];
    return toSuite(commands, [...(onlyDelegates ? [] : [top]), ...byStep.flat(), ...direct]);
  }

  /** Vitest and Jest at the top can be pointed at one member. */
  function findNarrowedSuites(
    top: CheckedNodePackage,
    { tool = '', commands: [usual] }: PackageCheck,
  ): FoundSuite[] {
    const members = /^(?:vitest|jest)\b/.test(tool)
      ? listBelow(top).filter((member) => isCheckedFromTop(top, member))
      : [];
    const separator = usual?.startsWith('npm ') ? ' --' : '';
    return members.flatMap((member) => {
      const path = quotePath(relativeToWorkspace(member));
      return toSuite(runIn(top.folder, [`${launchTool(tool)} ${path}`, `${usual}${separator} ${path}`]), [
        member,
      ]);
    });
  }

  function findRecursiveSuites(top: CheckedNodePackage): FoundSuite[] {
    const members = listBelow(top).filter(({ workspace }) => workspace?.folder === top.folder);
    return [...new Set(members.flatMap(({ own }) => own?.script ?? []))].flatMap((script) =>
      toSuite(
        listRecursiveCommands(files, top, script),
        members.filter(({ own }) => own?.script === script),
      ),
    );
  }

  // Suites of the same packages are merged later, and the first one gives the usual command.
  return [
    ...all.flatMap((top) => (top.own ? findOwnSuite(top, top.own) : [])),
    ...all.flatMap((top) => (top.own ? findNarrowedSuites(top, top.own) : [])),
    ...all.flatMap(findRecursiveSuites),
  ];
}

export const detectNode: Detector = (files) => {
  const packages = listNodePackages(files);
  return DETECTED_CHECKS.flatMap((check) => findSuites(files, check, packages));
};
