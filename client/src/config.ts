// Finds the repository's settings that apply in a folder.
import type { RepositorySettings } from '@statewright/api';
import type { ProjectCheck } from '@statewright/engine/project-checks';
import { relativeTo } from '@statewright/engine/targets';
import { join, posix } from 'node:path';
import { parseConfigFile, type ConfigFile } from './config-file.ts';
import { runIn } from './detect/found-suite.ts';
import { readText } from './files.ts';
import { findMainCheckout } from './project.ts';

export const CONFIG_FILE = '.statewright/config.json';

export interface RepositoryConfig extends ConfigFile {
  /** The folder of the nearest settings, if that is not the project root. */
  settingsFolder?: string;
}

/** A worktree has no copy of settings that are not committed, so it takes those of the main checkout. */
function readConfigFile(root: string, folder: string, main: string | undefined): ConfigFile | undefined {
  const file = posix.join(folder, CONFIG_FILE);
  const own = readText(join(root, file));
  if (own !== undefined) return parseConfigFile(own, file, folder);
  const shared = main && readText(join(main, file));
  return shared ? parseConfigFile(shared, join(main, file), folder) : undefined;
}

/**
 * The settings of each folder from the project root down to `folder`, where the nearest wins for each key and each
 * check. So a package that only binds its tests keeps the repository's default workflow.
 * Throws, naming the cause, on a file that is there but cannot be used.
 */
export function readConfig(root: string, folder = root): RepositoryConfig {
  const main = findMainCheckout(root);
  const names = (relativeTo(root, folder) ?? '.').split('/').filter((name) => name !== '.');
  let config: RepositoryConfig = {};
  for (let depth = 0; depth <= names.length; depth++) {
    const current = names.slice(0, depth).join('/') || '.';
    const nearer = readConfigFile(root, current, main);
    if (!nearer) continue;
    config = {
      ...config,
      ...nearer,
      ...(config.bindings &&
        nearer.bindings && { bindings: new Map([...config.bindings, ...nearer.bindings]) }),
      ...(config.warnings && nearer.warnings && { warnings: [...config.warnings, ...nearer.warnings] }),
      ...(depth > 0 && { settingsFolder: current }),
    };
  }
  return config;
}

/** What the gateway is told. `projectChecks` is given when a run may start, and then holds the bound checks too. */
export function toRepositorySettings(
  { default: workflow, bindings }: RepositoryConfig,
  projectChecks?: ProjectCheck[],
): RepositorySettings {
  const lists = [...(bindings ?? [])].flatMap(([name, binding]): [string, string[]][] =>
    binding.kind === 'list' ? [[name, runIn(binding.folder, binding.commands)]] : [],
  );
  return {
    default: workflow,
    checks: lists.length > 0 ? Object.fromEntries(lists) : undefined,
    project_checks: projectChecks,
  };
}
