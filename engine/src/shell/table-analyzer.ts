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
import { ANY_NAMES, ANY_TEXT, getBaseName, holdsAnyText, isKnown, joinPath } from './words.ts';

const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const SCRIPT_FILE = /\.(?:sh|bash|zsh|py|rb|pl|php|[cm]?[jt]s|ps1|bat|cmd)$/;
const SELF_DESCRIBING_OPTIONS = new Set(['--version', '--help']);
const HIDDEN_OPTION =
  'has a word that is only known when it runs, and could be an option that changes things';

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
    const [typed, ...rest] = this.command.words;
    if (typed === undefined) return;
    if (!isKnown(typed)) return this.markUnnamedProgram();
    const name = getBaseName(typed);
    const bare = normalizeProgramName(name);
    const program = PROGRAMS.get(bare);
    const installed = name === typed || SYSTEM_FOLDER.test(typed);
    this.command.canonical = [bare, ...rest];
    if (!installed) this.addEffect('run');
    if (!program) return this.#analyzeUnknownProgram(name, rest);
    if (rest.length === 1 && SELF_DESCRIBING_OPTIONS.has(rest[0] ?? '')) return;
    this.applyProgram(program, rest);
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
    for (const [names, rule] of spec.options ? Object.entries(spec.options) : []) {
      const found = args.find(names);
      const once = !rule.endsWith(' value');
      for (const { value } of once ? found.slice(0, 1) : found)
        this.#applyRule(rule, value ?? ANY_TEXT, args);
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
    const [name, ...rest] = operands;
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
