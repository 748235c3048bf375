// Parses one `.statewright/config.json`. `config.ts` finds the files that apply to a session.
import { posix } from 'node:path';
import { isObject, type JsonObject } from './json.ts';
import { parseSettings } from './settings.ts';
import { parseTreeSettings, type TreeSettings } from './tree/tree-settings.ts';

/** What the settings say about one check. Folders are relative to the project root. */
export type CheckBinding =
  /** Each command must pass in `folder`, which holds the settings. */
  | { kind: 'list'; folder: string; commands: string[] }
  /** A folder's commands must pass when its files change. */
  | { kind: 'folders'; folders: [folder: string, commands: string[]][] }
  /** The project has no such check, whatever its files suggest. */
  | { kind: 'none' };

/** The first words of the repository's own commands that only read, and of those that run another command. */
export interface CommandSettings {
  reads?: string[];
  wrappers?: string[];
}

export interface ConfigFile extends TreeSettings {
  default?: string;
  /** A receipt of any one of these satisfies `statewright verify`. */
  required_workflows?: string[];
  bindings?: Map<string, CheckBinding>;
  commands?: CommandSettings;
  /** What a person should know about keys that have no effect. */
  warnings?: string[];
  /** The file is one of the original Statewright's. */
  holdsWorkflows?: true;
}

const KEYS = ['default', 'checks', 'commands', 'tests', 'share_diffs', 'required_workflows'];
const MISSPELT_KEY = /^(checks?|chekcs|cheks|defaults?|defualt|deafult|defaut|default[-_]?workflow)$/i;
const MAX_COMMANDS = 50;
const MAX_COMMAND_LENGTH = 4000;

const isCommand = (value: unknown): value is string =>
  typeof value === 'string' && value.trim() !== '' && value.length <= MAX_COMMAND_LENGTH;

/** One command needs no list. */
function parseCommandList(value: unknown, subject: string, example: string): string[] {
  const commands: unknown[] = [value].flat();
  if (commands.length > MAX_COMMANDS) throw new Error(`${subject} has more than ${MAX_COMMANDS} commands.`);
  if (!commands.every(isCommand))
    throw new Error(`${subject} must be a list of commands, such as ["${example}"].`);
  // Text copied from a web page may hold one, and a shell does not split words there.
  if (commands.some((command) => /^[^"']*\u00a0/.test(command)))
    throw new Error(`${subject} holds a no-break space. Type an ordinary space in its place.`);
  return commands;
}

function parseBinding(value: unknown, subject: string, folder: string): CheckBinding {
  if (value === false) return { kind: 'none' };
  if (!isObject(value)) {
    const commands = parseCommandList(value, subject, 'npm test');
    if (commands.length > 0) return { kind: 'list', folder, commands };
    throw new Error(
      `${subject} must be a list of commands, such as ["npm test"], or false if there is none.`,
    );
  }
  const folders = Object.entries(value).map(([name, commands]): [string, string[]] => {
    const path = posix.join(folder, name.replaceAll('\\', '/')).replace(/\/$/, '');
    if (/^(?:\/|[a-z]:)/i.test(name) || /^\.\.(?:\/|$)|\*/.test(path))
      throw new Error(
        `${subject} names "${name}", which must be one folder of the project, such as "packages/api".`,
      );
    return [path, parseCommandList(commands, `${subject} for "${name}"`, 'npm test')];
  });
  return { kind: 'folders', folders };
}

function parseBindings(checks: unknown, file: string, folder: string): Map<string, CheckBinding> {
  if (!isObject(checks))
    throw new Error(`${file}: "checks" must map names to commands, such as {"tests": ["npm test"]}.`);
  const given = Object.entries(checks).filter(([, value]) => value !== null);
  return new Map(
    given.map(([name, value]) => [name, parseBinding(value, `${file}: the check "${name}"`, folder)]),
  );
}

function parseCommandSettings(commands: unknown, file: string): CommandSettings {
  if (!isObject(commands) || Object.keys(commands).some((key) => key !== 'reads' && key !== 'wrappers'))
    throw new Error(`${file}: "commands" may hold "reads" and "wrappers", such as {"reads": ["bd list"]}.`);
  return {
    reads: parseCommandList(commands.reads ?? [], `${file}: "commands.reads"`, 'bd list'),
    wrappers: parseCommandList(commands.wrappers ?? [], `${file}: "commands.wrappers"`, './dev exec'),
  };
}

/** The original Statewright keeps its workflows in a file of this name. */
const holdsWorkflows = (settings: JsonObject): boolean =>
  ['workflows', 'definition', 'states'].some((key) => isObject(settings[key]));

function warnAboutOtherKeys(settings: JsonObject, file: string): string[] {
  const unknown = Object.keys(settings).filter((key) => !KEYS.includes(key) && !/^[$_]/.test(key));
  const misspelt = unknown.find((key) => MISSPELT_KEY.test(key));
  // Going on without either of these would switch a rule off.
  if (misspelt)
    throw new Error(`${file}: "${misspelt}" should be "${/^c/i.test(misspelt) ? 'checks' : 'default'}".`);
  if (holdsWorkflows(settings)) {
    return [
      `${file} holds workflows, as the original Statewright's file does. They are not read from there: publish them with "statewright workflows push ${file} --publish", then keep only settings in this file.`,
    ];
  }
  if (unknown.length === 0) return [];
  const names = unknown
    .slice(0, 5)
    .map((key) => JSON.stringify(key.slice(0, 50)))
    .join(', ');
  return [
    `${file}: ${names} ${unknown.length > 1 ? 'are no settings and have' : 'is no setting and has'} no effect. The settings are ${KEYS.join(', ')}.`,
  ];
}

/** Throws, naming the cause, on a file that cannot be used. `folder` is the one that the settings are for. */
export function parseConfigFile(text: string, file: string, folder: string): ConfigFile {
  const settings = parseSettings(text, file);
  const warnings = warnAboutOtherKeys(settings, file);
  // A bare workflow has `checks` too, which are not a repository's.
  if (isObject(settings.states)) return { warnings, holdsWorkflows: true };
  const { default: workflow, checks, commands, required_workflows: required } = settings;
  const requiredNames: unknown[] = [required ?? []].flat();
  if (!requiredNames.every(isCommand))
    throw new Error(`${file}: "required_workflows" must list names of workflows.`);
  if (workflow != null && !isCommand(workflow))
    throw new Error(`${file}: "default" must be the name of a workflow.`);
  const { tests, ...treeSettings } = parseTreeSettings(settings, file);
  const fromRoot = (globs: string[] = []): string[] =>
    globs.map((glob) =>
      folder === '.' ? glob : glob.replace(/^(!?)(?:\.?\/)?/, (_, not: string) => `${not}${folder}/`),
    );
  return {
    ...treeSettings,
    ...(tests && { tests: { files: fromRoot(tests.files), settings: fromRoot(tests.settings) } }),
    ...(workflow != null && { default: workflow.trim() }),
    ...(required != null && { required_workflows: requiredNames.map((name) => name.trim()) }),
    ...(checks != null && { bindings: parseBindings(checks, file, folder) }),
    ...(commands != null && { commands: parseCommandSettings(commands, file) }),
    ...(warnings.length > 0 && { warnings }),
    ...(holdsWorkflows(settings) && { holdsWorkflows: true }),
  };
}
