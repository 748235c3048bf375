// Lays the repository's settings over what was found in its files.
import type { CheckedPackage, ProjectCheck, Suite } from '@statewright/engine/project-checks';
import type { CheckBinding } from '../config-file.ts';
import type { RepositoryConfig } from '../config.ts';
import { detectChecks } from './detect-checks.ts';
import { runIn } from './found-suite.ts';
import { isWithin, listProjectFiles } from './project-files.ts';

export { runIn };

/** A suite that names its packages by object, which is easier to filter than by index. */
type LinkedSuite = Omit<Suite, 'covers'> & { packages: CheckedPackage[] };

const linkSuites = (check?: ProjectCheck): LinkedSuite[] =>
  check?.suites.map(({ covers, ...suite }) => ({
    ...suite,
    packages: covers.flatMap((index) => check.packages[index] ?? []),
  })) ?? [];

/** A bound command keeps the other spellings of the suite that it is the usual command of. */
function bindCommand(
  command: string,
  detected: LinkedSuite[],
): Omit<LinkedSuite, 'packages'> & { found?: LinkedSuite } {
  const found = detected.find(({ commands }) => commands.includes(command));
  return {
    commands: found?.commands[0] === command ? found.commands : [command],
    testPaths: found?.testPaths,
    found,
  };
}

/** Every command of a list must pass. Settings in a package leave the packages outside it as they were found. */
function bindList(folder: string, commands: string[], detected: LinkedSuite[]): LinkedSuite[] {
  const bound = runIn(folder, commands).map((command): LinkedSuite => {
    const { found: _, ...suite } = bindCommand(command, detected);
    return { ...suite, packages: [{ folder, always: true }] };
  });
  const outside = detected.map((suite) => ({
    ...suite,
    packages: suite.packages.filter((one) => !isWithin(folder, one.folder)),
  }));
  return [...bound, ...outside];
}

/** The commands of a folder replace what was found for it, and must pass when its files change. */
function bindFolders(folders: [string, string[]][], detected: LinkedSuite[]): LinkedSuite[] {
  const matched = new Set<LinkedSuite | undefined>();
  const bound = folders.flatMap(([folder, commands]) =>
    runIn(folder, commands).map((command): LinkedSuite => {
      const { found, ...suite } = bindCommand(command, detected);
      matched.add(found);
      return { ...suite, packages: found?.packages ?? [{ folder }] };
    }),
  );
  const isReplaced = (one: CheckedPackage): boolean =>
    folders.some(([folder]) => folder === one.folder) &&
    !bound.some(({ packages }) => packages.includes(one));
  const others = detected.filter((suite) => !matched.has(suite));
  return [
    ...bound,
    ...others.map((suite) => ({ ...suite, packages: suite.packages.filter((one) => !isReplaced(one)) })),
  ];
}

function bindCheck(name: string, binding: CheckBinding, detected?: ProjectCheck): ProjectCheck {
  const found = linkSuites(detected);
  const suites = (
    binding.kind === 'list'
      ? bindList(binding.folder, binding.commands, found)
      : binding.kind === 'folders'
        ? bindFolders(binding.folders, found)
        : []
  ).filter(({ packages }) => packages.length > 0);
  const packages = [...new Set(suites.flatMap((suite) => suite.packages))];
  return {
    name,
    bound: true,
    packages,
    suites: suites.map(({ packages: own, ...suite }) => ({
      ...suite,
      covers: own.map((one) => packages.indexOf(one)),
    })),
  };
}

/** The checks of a project: those that its settings bind, and those that its own files show. */
export async function resolveChecks(
  root: string,
  { bindings, settingsFolder }: Pick<RepositoryConfig, 'bindings' | 'settingsFolder'>,
  env: NodeJS.ProcessEnv,
): Promise<ProjectCheck[]> {
  const checks = new Map(detectChecks(await listProjectFiles(root, env)).map((check) => [check.name, check]));
  for (const [name, binding] of bindings ?? []) checks.set(name, bindCheck(name, binding, checks.get(name)));
  return [...checks.values()].map((check) => (settingsFolder ? { ...check, settingsFolder } : check));
}
