import { join } from 'node:path';
import { readText } from './files.ts';
import { isObject } from './json.ts';
import { parseSettings } from './settings.ts';
import { parseTreeSettings, type TreeSettings } from './tree/tree-settings.ts';

/** The repository's settings. Other keys of the file, such as workflow definitions, are left alone. */
export interface RepositoryConfig extends TreeSettings {
  default?: string;
  checks?: Record<string, string[]>;
}

export const CONFIG_FILE = '.statewright/config.json';

const MISSPELT_KEY = /^(checks?|chekcs|cheks|defaults?|defualt|deafult|defaut|default[-_]?workflow)$/i;

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

function parseCheckCommands(name: string, value: unknown): string[] {
  const commands: unknown[] = Array.isArray(value) ? value : [value];
  if (commands.length > 0 && commands.every(isText)) return commands;
  throw new Error(`${CONFIG_FILE}: the check "${name}" must be a list of commands, such as ["npm test"].`);
}

/** Throws, naming the cause, on a file that is there but cannot be used. */
export function readConfig(root: string): RepositoryConfig {
  const text = readText(join(root, CONFIG_FILE));
  if (text === undefined) return {};
  const { default: workflow, checks, ...rest } = parseSettings(text, CONFIG_FILE);
  const misspelt = Object.keys(rest).find((key) => MISSPELT_KEY.test(key));
  if (misspelt) {
    throw new Error(
      `${CONFIG_FILE}: "${misspelt}" should be "${/^c/i.test(misspelt) ? 'checks' : 'default'}".`,
    );
  }
  if (workflow != null && !isText(workflow)) {
    throw new Error(`${CONFIG_FILE}: "default" must be the name of a workflow.`);
  }
  if (checks != null && !isObject(checks)) {
    throw new Error(`${CONFIG_FILE}: "checks" must map names to commands, such as {"tests": ["npm test"]}.`);
  }
  const bound = Object.entries(checks ?? {}).filter(([, value]) => value !== null);
  return {
    ...parseTreeSettings(rest, CONFIG_FILE),
    ...(workflow != null && { default: workflow }),
    ...(checks != null && {
      checks: Object.fromEntries(bound.map(([name, value]) => [name, parseCheckCommands(name, value)])),
    }),
  };
}
