import type { ProjectCommands } from '../calls/project-commands.ts';
import { ParsedArguments } from './arguments.ts';
import { isEffectKind, type EffectKind } from './effects.ts';
import type {
  EnclosingShell,
  FileOperation,
  OptionRule,
  Program,
  ProgramAnalyzer,
  ProgramSpec,
  SimpleCommand,
} from './model.ts';
import { PROGRAMS, normalizeProgramName } from './programs/index.ts';
import {
  ANY_NAMES,
  ANY_TEXT,
  getBaseName,
  holdsAnyText,
  isKnown,
  isToolPath,
  joinPath,
  splitWords,
} from './words.ts';

const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const SCRIPT_FILE = /\.(?:sh|bash|zsh|py|rb|pl|php|[cm]?[jt]s|ps1|bat|cmd)$/;
const HIDDEN_OPTION =
  'has a word that is only known when it runs, and could be an option that changes things';

const DECLARED_WRAPPER: ProgramSpec = {
  role: 'shell',
  transparent: true,
  inspect(analyzer, { words }) {
    // Its own options are unknown, so the command starts at `--`, or else at the first program that is known.
    const known = words[0]?.startsWith('-') ? words.findIndex((word) => analyzer.isKnownProgram(word)) : 0;
    const start = words[0]?.startsWith('-') && words.includes('--') ? words.indexOf('--') + 1 : known;
    if (start < 0 || start === words.length) analyzer.addEffect('run');
    else analyzer.runCommand(words.slice(start));
  },
};

/** Whether the words only ask a program, or one of its subcommands, for its help or its version. */
function isSelfDescribing(words: readonly string[], program: Program, depth = 0): boolean {
  const first = words[0] ?? '';
  const spec = typeof program === 'object' ? program : undefined;
  if (words.length === 1 && !spec?.forwardsOptions)
    return (
      first === '--help' ||
      (first === '--version' && depth === 0) ||
      (first === '-h' && (depth > 0 || !!spec?.subcommands))
    );
  if (!spec?.subcommands || !words.at(-1)?.startsWith('-') || !/^[a-z][\w-]*$/.test(first)) return false;
  const rest = words.slice(1);
  const subcommand = spec.subcommands.get(first);
  if (subcommand) return isSelfDescribing(rest, subcommand, depth + 1);
  // An unlisted subcommand may be an alias or a script, unless the table knows what all the others are.
  return (
    typeof spec.otherwise === 'string' &&
    spec.otherwise !== 'script' &&
    rest.length <= 2 &&
    rest.at(-1) === '--help' &&
    !rest.includes('--')
  );
}

/** Looks a command up in the program tables, and records on it what they say. */
export class TableAnalyzer implements ProgramAnalyzer {
  readonly command: SimpleCommand;
  readonly shell: EnclosingShell;
  /** Where its relative paths lead, after options such as `git -C`. */
  #cwd: string;

  constructor(command: SimpleCommand, shell: EnclosingShell) {
    this.command = command;
    this.shell = shell;
    this.#cwd = command.cwd;
  }

  analyze(): void {
    const { words } = this.command;
    const typed = words[0];
    if (typed === undefined) return;
    if (!isKnown(typed)) return this.markUnnamedProgram();
    const name = getBaseName(typed);
    const bare = normalizeProgramName(name);
    const program = PROGRAMS.get(bare);
    const isInstalled = name === typed || SYSTEM_FOLDER.test(typed);
    const rest = words.slice(1);
    this.command.canonical = bare === typed ? words : words.with(0, bare);
    if (this.shell.project && this.#applyProjectSettings(this.shell.project)) return;
    const onlyDescribes = program !== undefined && isSelfDescribing(rest, program);
    if (onlyDescribes && (isInstalled || isToolPath(typed))) return;
    if (!isInstalled) this.addEffect('run');
    if (!program) return this.#analyzeUnknownProgram(name, rest);
    if (!onlyDescribes) this.applyProgram(program, rest);
  }

  /** Applies a wrapper or a reading command that the repository declares. Returns whether there was one. */
  #applyProjectSettings({ wrappers = [], reads = [] }: ProjectCommands): boolean {
    const { words } = this.command;
    const isPrefix = (prefix: string[]): boolean =>
      prefix.length > 0 &&
      prefix.every((word, at) => word.replace(/^\.\//, '') === words[at]?.replace(/^\.\//, ''));
    const wrapper = wrappers.map(splitWords).find(isPrefix);
    if (wrapper) this.applyProgram(DECLARED_WRAPPER, words.slice(wrapper.length));
    else if (reads.map(splitWords).some(isPrefix)) this.applyProgram('read', []);
    else return false;
    return true;
  }

  addEffect(kind: EffectKind, says?: string, instead?: string): void {
    if (kind !== 'read') this.command.effects.push({ kind, says, instead });
  }

  markUnnamedProgram(): void {
    this.addEffect('opaque', 'runs a program whose name is not written out');
  }

  isKnownProgram(name: string): boolean {
    return PROGRAMS.has(normalizeProgramName(name));
  }

  toPath(word: string): string {
    this.shell.spend(this.#cwd.length);
    return joinPath(this.#cwd, word);
  }

  enterFolder(folder: string): void {
    this.#cwd = this.toPath(folder);
  }

  addFileOperation(kind: FileOperation['kind'], word: string, to?: string): void {
    if (kind === 'write' && word === '-') return;
    this.command.fileOperations.push({
      kind,
      path: this.toPath(word),
      to: to === undefined ? to : this.toPath(to),
    });
  }

  addSearch(folders: readonly string[]): void {
    for (const folder of folders.length > 0 ? folders : ['.'])
      this.command.searchedFolders.push(this.toPath(folder));
  }

  markEnvironmentDump(): void {
    this.command.dumpsEnvironment = true;
  }

  runCommand(words: readonly string[]): void {
    if (words.length > 0) this.shell.runCommand([...words], this.#cwd);
  }

  runPackage({ operands: [name, ...rest], firstMayBeValue }: ParsedArguments): void {
    if (name === undefined) return;
    if (firstMayBeValue && !this.isKnownProgram(name) && this.isKnownProgram(rest[0] ?? ''))
      this.runCommand(rest);
    this.runCommand([
      name.replace(/(?<=.)(?:@|==)[^/@]*$/, ''),
      ...(rest[0] === '--' ? rest.slice(1) : rest),
    ]);
  }

  runScript(text: string, positional?: readonly string[]): void {
    if (holdsAnyText(text)) this.addEffect('opaque');
    this.shell.runScript(text, this.#cwd, positional);
  }

  runConfiguredCommand(text: string): void {
    if (text.trim() !== '') this.runScript(`${text} ${ANY_NAMES}`);
  }

  applyProgram(program: Program, words: readonly string[]): void {
    this.command.program = program;
    if (typeof program === 'string') return this.addEffect(program);
    this.shell.spend(words.length);
    const args = new ParsedArguments(words, program, Boolean(program.subcommands ?? program.ordered));
    this.#applyDefaults(program, args);
    if (args.options.length > 0 || args.mayHideOption) this.#applyOptions(program, args);
    program.inspect?.(this, args);
    if (program.subcommands) this.#applySubcommand(program, args);
  }

  assumeHiddenOption(kind: EffectKind = 'write'): void {
    this.addEffect(kind, HIDDEN_OPTION, 'Write it out, or put `--` or `./` before a file name.');
  }

  #applyOptions(spec: ProgramSpec, args: ParsedArguments): void {
    for (const names in spec.options) {
      const rule = spec.options[names] as OptionRule;
      for (const { value } of args.find(names)) {
        this.#applyRule(rule, value ?? ANY_TEXT, args);
        if (!rule.endsWith(' value')) break;
      }
      if (args.mayHideOption && !spec.ordered) this.#assumeRuleApplies(rule, spec);
    }
  }

  #assumeRuleApplies(rule: OptionRule, { does }: ProgramSpec): void {
    if (isEffectKind(rule)) this.assumeHiddenOption(rule);
    else if (rule === 'formats operands') this.assumeHiddenOption('edit');
    else if (does === 'read' && /^(?:writes|runs)/.test(rule)) this.assumeHiddenOption();
  }

  #applyDefaults({ does, operands, role, unless }: ProgramSpec, args: ParsedArguments): void {
    for (const [names, kind] of unless ? Object.entries(unless) : [])
      if (args.surelyHas(names)) return this.addEffect(kind);
    if (does) this.addEffect(does);
    if (operands === 'ref' || operands === 'edit' || operands === 'run') {
      if (args.operands.length > 0) this.addEffect(operands);
    } else if (operands) {
      for (const word of args.operands) this.addFileOperation(operands, word);
      if (args.operands.length === 0 && role !== 'filter') this.addEffect('run');
    }
  }

  #applyRule(rule: OptionRule, value: string, args: ParsedArguments): void {
    switch (rule) {
      case 'writes value':
        return this.addFileOperation('write', value);
      case 'runs value':
        return this.runScript(value);
      case 'enters value':
        return this.enterFolder(value);
      case 'writes operands':
        if (args.operands.length === 0) this.addEffect('write');
        return args.operands.forEach((word) => this.addFileOperation('write', word));
      case 'formats operands':
        this.addEffect('edit');
        return args.operands.forEach((word) => this.addFileOperation('alter', word));
      case 'searches operands':
        return this.addSearch(args.operands);
      case 'dumps environment':
        return this.markEnvironmentDump();
      default:
        return this.addEffect(rule);
    }
  }

  #applySubcommand(spec: ProgramSpec, { operands, firstMayBeValue }: ParsedArguments): void {
    const name = operands[0];
    const rest = operands.slice(1);
    if (name === undefined) {
      this.applyProgram(spec.bare ?? 'read', []);
      this.command.program = spec;
      return;
    }
    if (!isKnown(name)) this.addEffect('opaque');
    const { canonical } = this.command;
    const options = canonical.findIndex((word) => word.startsWith('-'));
    if (options > 0 && options < canonical.length - operands.length)
      this.command.canonical = [...canonical.slice(0, options), ...operands];
    const program = spec.subcommands?.get(name);
    if (program) return this.applyProgram(program, rest);
    this.applyProgram(spec.otherwise ?? 'run', operands);
    const hidden = firstMayBeValue && spec.subcommands?.get(rest[0] ?? '');
    if (hidden) this.applyProgram(hidden, rest.slice(1));
  }

  #analyzeUnknownProgram(name: string, rest: readonly string[]): void {
    this.addEffect(SCRIPT_FILE.test(name) ? 'script' : 'run');
    // `tool -- rm -rf x` is how most wrappers that no table lists are called.
    const wrapped = rest.includes('--') ? rest.slice(rest.indexOf('--') + 1) : [];
    if (this.isKnownProgram(wrapped[0] ?? '')) this.runCommand(wrapped);
  }
}
