// What one package's scripts and dependencies say about how a check is run in it.
import type { DetectedCheck } from '@statewright/engine/project-checks';
import { quoteShellWord } from '../environment.ts';
import type { NodePackage } from './node-packages.ts';
import type { ProjectFiles } from './project-files.ts';
import { TASK_NAMES } from './task-runners.ts';

const TOOLS: Record<DetectedCheck, RegExp> = {
  tests: /^(?:vitest|jest|mocha|ava|tap|uvu|bun test|(?:node|tsx)(?: .*)? --test)(?: |$)/,
  lint: /^(?:eslint|biome|oxlint|xo|standard|prettier|stylelint)(?: |$)/,
  typecheck: /^(?:tsc|tsgo|vue-tsc|svelte-check|tsd)(?: |$)/,
};
const RUNS_SCRIPT = /^(?:(?:npm|pnpm|yarn|bun) run|npm|pnpm|yarn|node --run) ([\w:.-]+)$/;
/** Such as the script that `npm init` writes. */
const PLACEHOLDER = /^(?:(?:echo(?: "[^"]*"| '[^']*'| [^&|;]*)?|exit \d+|true|:)\s*(?:&&|;)?\s*)*$/;
const MAX_SCRIPT_DEPTH = 5;

export interface PackageCheck {
  /** The script that runs it, if there is one. */
  script?: string;
  /** All that the script runs, with the scripts that it calls written out. */
  steps: string[];
  /** The one command that does the checking, such as `vitest run`, if that can be told. */
  tool?: string;
  /** Ways to run it in the package's folder. */
  commands: string[];
}

export const formatScriptArguments = (manager: string, script: string): string =>
  manager === 'bun' || (manager === 'npm' && script !== 'test')
    ? `run ${quoteShellWord(script)}`
    : quoteShellWord(script);

function listSteps(found: NodePackage, script: string, depth = 0): string[] {
  return (found.scripts.get(script) ?? '').split('&&').flatMap((part) => {
    const step = part.trim();
    const [, other = ''] = RUNS_SCRIPT.exec(step) ?? [];
    return found.scripts.has(other) && depth < MAX_SCRIPT_DEPTH ? listSteps(found, other, depth + 1) : step;
  });
}

/** A `test` script that also lints still has one test runner. One that also builds has none, since the tests need the build. */
function findTool(check: DetectedCheck, steps: string[]): string | undefined {
  const bare = steps.map((step) =>
    step.replace(/^(?:npx|bunx|pnpm exec|pnpm|yarn) |^(?:c8|nyc)(?: -\S+)* /, ''),
  );
  const isOtherCheck = (step: string): boolean =>
    check === 'tests' &&
    (TOOLS.lint.test(step) || (TOOLS.typecheck.test(step) && !/^tsc(?!.*--noEmit)/.test(step)));
  const [tool, ...others] = bare.filter((step) => !isOtherCheck(step));
  if (!tool || others.length > 0 || !TOOLS[check].test(tool) || /[;|&<>$`]/.test(tool)) return undefined;
  return tool.replace(/^vitest(?: run| --run)?(?= |$)/, 'vitest run');
}

function findScript(check: DetectedCheck, found: NodePackage): string | undefined {
  const named = TASK_NAMES[check].find((name) => !PLACEHOLDER.test(found.scripts.get(name) ?? ''));
  const checksTypes =
    check === 'typecheck' && listSteps(found, 'check').some((step) => TOOLS.typecheck.test(step));
  return named ?? (checksTypes ? 'check' : undefined);
}

/** For a package with no script for the check. */
function guessTool(
  files: ProjectFiles,
  check: DetectedCheck,
  { folder, dependencies, testFiles, workspace }: NodePackage,
): string | undefined {
  // The top of a workspace speaks for the members that have no script.
  if (workspace && (findScript(check, workspace) ?? guessTool(files, check, workspace))) return undefined;
  if (check === 'typecheck') {
    const settings = files.read(folder, 'tsconfig.json');
    // With references, `tsc --noEmit` checks nothing.
    return dependencies.includes('typescript') && settings && !settings.includes('"references"')
      ? 'tsc --noEmit'
      : undefined;
  }
  if (check === 'lint') {
    const hasSettings = files.has(
      folder,
      ...['js', 'mjs', 'cjs', 'ts'].map((extension) => `eslint.config.${extension}`),
    );
    return hasSettings && dependencies.includes('eslint') ? 'eslint .' : undefined;
  }
  const runner = ['vitest', 'jest', 'mocha', 'ava'].find((name) => dependencies.includes(name));
  if (runner) return runner === 'vitest' ? 'vitest run' : runner;
  const text = testFiles
    .slice(0, 5)
    .map((path) => files.read('.', path))
    .join('\n');
  const [, runtime] = /^(?:import|const|\}).*['"](bun|node):test['"]/m.exec(text) ?? [];
  return runtime && (runtime === 'bun' ? 'bun test' : 'node --test');
}

export const launchTool = (tool: string): string => (/^(?:node|bun) /.test(tool) ? tool : `npx ${tool}`);

export function findPackageCheck(
  files: ProjectFiles,
  check: DetectedCheck,
  found: NodePackage,
): PackageCheck | undefined {
  const script = findScript(check, found);
  const steps = script ? listSteps(found, script) : [];
  const tool = script ? findTool(check, steps) : guessTool(files, check, found);
  if (!script && !tool) return undefined;
  // Another script that runs the same tool, such as `test:unit`, is one more spelling.
  const others = [...found.scripts.keys()].filter(
    (name) => tool && !name.includes('watch') && findTool(check, listSteps(found, name)) === tool,
  );
  const scripts = [...(script ? [script] : []), ...others];
  const commands = scripts.map((name) => `${found.manager} ${formatScriptArguments(found.manager, name)}`);
  return { script, steps, tool, commands: [...commands, ...(tool ? [launchTool(tool)] : [])] };
}
