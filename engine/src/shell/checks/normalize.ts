// Brings the spellings of a command to one form, so that `pnpm -s -C web run test` equals `cd web && npm test`.
import type { NormalCommand, SimpleCommand } from '../model.ts';
import { isToolPath, joinPath, toNameSet } from '../words.ts';
import { CHECK_TOOLS, classifyTaskPurpose, type CheckTool } from './tools.ts';

const NO_TOOL: CheckTool = {};
const VERSION_MANAGERS = toNameSet('conda mamba nvm fnm');
const MANIFEST = /\/?(?:Cargo\.toml|pom\.xml)$/;

/** Whether a list of options, in the notation of `CheckTool`, has this one. */
export function listsOption(list: string | undefined, option: string): boolean {
  if (list === undefined) return false;
  const names = toNameSet(list);
  const equals = option.indexOf('=');
  const name = equals < 0 ? option : option.slice(0, equals);
  return names.has(option) || names.has(name) || names.has(`${name}=`);
}

const valuedOptions = new WeakMap<CheckTool, ReadonlySet<string>>();

function getValuedOptions(tool: CheckTool): ReadonlySet<string> {
  let names = valuedOptions.get(tool);
  if (!names) {
    const all = [tool.cosmetic, tool.stricter, tool.valued, tool.folder].flatMap((list) => [
      ...toNameSet(list),
    ]);
    names = new Set(all.filter((option) => option.includes('=')).map((option) => option.replace(/=.*/, '')));
    valuedOptions.set(tool, names);
  }
  return names;
}

/** Splits `-xvn4` into `-x`, `-v` and `-n=4`. A word with a letter that the tool does not list stays whole. */
function splitCluster(word: string, tool: CheckTool): string[] {
  const valued = getValuedOptions(tool);
  if (!/^-[a-z][^=]/i.test(word) || valued.has(word) || listsOption(tool.cosmetic, word)) return [word];
  const options: string[] = [];
  for (let at = 1; at < word.length; at++) {
    const name = `-${word.charAt(at)}`;
    if (valued.has(name)) {
      const value = word.slice(at + 1);
      // Go's options are whole words, so `-pkgdir` is not `-p kgdir`.
      if (valued.has('-count')) return [word];
      return [...options, value ? `${name}=${value}` : name];
    }
    if (!listsOption(tool.cosmetic, name)) return [word];
    options.push(name);
  }
  return options;
}

export function splitArguments(
  words: readonly string[],
  tool = NO_TOOL,
): Pick<NormalCommand, 'operands' | 'options'> {
  const valued = getValuedOptions(tool);
  const [operands, options]: [string[], string[]] = [[], []];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    if (word === '--' && tool !== NO_TOOL) continue;
    if (!word.startsWith('-')) {
      operands.push(word);
      continue;
    }
    const parts = splitCluster(word, tool);
    const [last = '', next = '-'] = [parts.pop(), words[at + 1]];
    // `make -j test` gives no number of jobs.
    const isOptional = toNameSet(tool.cosmetic).has(last) && !/^\d+$/.test(next);
    const takesNext = valued.has(last) && !next.startsWith('-') && !isOptional;
    options.push(...parts, takesNext ? `${last}=${next}` : last);
    if (takesNext) at++;
  }
  return { operands, options };
}

function findPurpose(
  { tests, checks, tasks }: CheckTool,
  operands: string[],
  options: string[],
): NormalCommand['purpose'] {
  const names = (list: string | true | undefined): boolean =>
    list === true || [operands[0] ?? '', ...options].some((word) => toNameSet(list).has(word));
  if (names(tests)) return 'tests';
  if (names(checks)) return 'checks';
  if (!tasks) return undefined;
  if (tasks === 'make' && operands.length === 0) return 'checks';
  const purposes = (tasks === 'npm' ? operands.slice(0, 1) : operands).map(classifyTaskPurpose);
  return purposes.includes('tests') ? 'tests' : purposes.find(Boolean);
}

function getProgramName({ words, canonical }: SimpleCommand): string {
  const typed = words[0] ?? '';
  const isInstalled = !typed.includes('/') || isToolPath(typed) || /^\.\/(?:gradlew|mvnw)$/.test(typed);
  return isInstalled ? (canonical[0] ?? '') : typed.replace(/^\.\/(?=.*\/)/, '');
}

/** What the `program` of its normal form can be, found without reading its arguments. */
export function listProgramNames(command: SimpleCommand): string[] {
  const name = getProgramName(command);
  return name === 'bun' ? ['bun', 'npm'] : [CHECK_TOOLS.get(name)?.sameAs ?? name];
}

function normalize(command: SimpleCommand): NormalCommand {
  const { words, cwd } = command;
  const name = getProgramName(command);
  const tool = CHECK_TOOLS.get(name);
  const split = splitArguments(words.slice(1), tool);
  if (!tool)
    return { program: name, tool, operands: split.operands, options: split.options, cwd, purpose: undefined };

  const isKept = (word: string): boolean =>
    !listsOption(tool.cosmetic, word) && !listsOption(tool.folder, word);
  const folder = split.options.findLast((option) => listsOption(tool.folder, option));
  const options = split.options.filter(isKept);
  let operands = split.operands.filter(isKept);
  // `bun test` is Bun's own runner, but `bun run test` is the script that any package manager would run.
  const program = name === 'bun' && operands[0] !== 'test' ? 'npm' : (tool.sameAs ?? name);
  if (tool.tasks && program !== 'make' && program !== 'just' && /^run(?:-script)?$/.test(operands[0] ?? ''))
    operands = operands.slice(1);
  else if (program === 'npm' && /^(?:t|tst)$/.test(operands[0] ?? '')) operands[0] = 'test';
  if (tool.takesPaths)
    operands = operands
      .map((path) => path.replace(/^\.\/|\/$/g, ''))
      .filter((path) => path !== '' && path !== '.');
  return {
    program,
    tool,
    operands,
    options,
    cwd: folder ? joinPath(cwd, folder.replace(/^[^=]*=/, '').replace(MANIFEST, '')) : cwd,
    purpose: findPurpose(tool, operands, options),
  };
}

export const normalizeCommand = (command: SimpleCommand): NormalCommand =>
  (command.normal ??= normalize(command));

/** Most test runners only test, so their arguments need not be read. */
export function getPurpose(command: SimpleCommand): NormalCommand['purpose'] {
  const tool = CHECK_TOOLS.get(getProgramName(command));
  return tool?.tests === true ? 'tests' : tool && normalizeCommand(command).purpose;
}

/** `source .venv/bin/activate` and the like, which only put the project's tools on the path. */
export function isActivation({ canonical, effects }: SimpleCommand): boolean {
  const name = canonical[0] ?? '';
  const activates =
    name === 'source' ||
    name === '.' ||
    (VERSION_MANAGERS.has(name) && /^(?:activate|use)$/.test(canonical[1] ?? ''));
  return activates && effects.every(({ kind }) => kind === 'run');
}

/** Whether it tests, builds, lints or type-checks, itself or through a program that it starts. */
export function isCheckCommand(command: SimpleCommand): boolean {
  if (command.effects.length + command.inner.length === 0) return false;
  if (getPurpose(command) || command.task?.onlyChecks) return true;
  return command.program !== undefined && command.inner.some(isCheckCommand);
}
