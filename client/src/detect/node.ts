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
  const withScript = below.filter(({ own }) => own?.script);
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
  if (!program || member.workspace?.folder !== folder || /^(?:tsc|mocha)$/.test(program)) return false;
  if (words.some((word) => word !== '.' && !word.startsWith('-'))) return false;
  return member.own ? member.own.tool?.split(' ')[0] === program : member.testFiles.length > 0;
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

  return all.flatMap((top) => {
    const { folder, own } = top;
    const below = all.filter((other) => other !== top && isWithin(folder, other.folder));
    const members = below.filter(({ workspace }) => workspace?.folder === folder);
    const recursive = [...new Set(members.flatMap((member) => member.own?.script ?? []))].flatMap((script) =>
      toSuite(
        listRecursiveCommands(files, top, script),
        members.filter((member) => member.own?.script === script),
      ),
    );
    if (!own) return recursive;

    const delegated = own.steps.flatMap((step) => listPackagesRunBy(step, top, below));
    const direct = below.filter((member) => isCheckedFromTop(top, member));
    const onlyDelegates =
      delegated.length > 0 && own.steps.every((step) => listPackagesRunBy(step, top, below).length > 0);
    const commands = [
      ...runIn(folder, own.commands),
      ...(own.script ? listMemberCommands(top, own.script) : []),
    ];
    // Vitest and Jest at the top can be pointed at a member that has no script of its own.
    const narrowed = direct
      .filter((member) => !member.own?.script && /^(?:vitest|jest)\b/.test(own.tool ?? ''))
      .flatMap((member) => {
        const path = quotePath(relativeToWorkspace(member));
        return toSuite(
          runIn(folder, [
            `${launchTool(own.tool ?? '')} ${path}`,
            `${own.commands[0]}${top.manager === 'npm' ? ' --' : ''} ${path}`,
          ]),
          [member],
        );
      });
    return [
      ...toSuite(commands, [...(onlyDelegates ? [] : [top]), ...delegated, ...direct]),
      ...narrowed,
      ...recursive,
    ];
  });
}

export const detectNode: Detector = (files) => {
  const packages = listNodePackages(files);
  return DETECTED_CHECKS.flatMap((check) => findSuites(files, check, packages));
};
