import { isKind, type Kind } from './effects.ts';
import { Arguments } from './options.ts';
import { PROGRAMS, bareName } from './programs/index.ts';
import type { Program, Rule, Spec } from './programs/table.ts';
import type { Scope } from './scope.ts';
import type { Step, Touch } from './step.ts';
import { NAMES, TEXT, baseName, holdsAnyText, isKnown, joinPath } from './words.ts';

/** The shell around a call, which follows the commands that the call starts. */
export interface Shell {
  scope: Scope;
  /** What arrives on standard input, as far as it is known. */
  stdin: string;
  command(words: string[], cwd: string | undefined): void;
  script(text: string, cwd: string | undefined, positional?: readonly string[]): void;
  assign(name: string, value: string): void;
  spend(work: number): void;
}

const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const SCRIPT = /\.(?:sh|bash|zsh|py|rb|pl|php|[cm]?[jt]s|ps1|bat|cmd)$/;
const ASKS_ABOUT_ITSELF = new Set(['--version', '--help']);
const UNSEEN_OPTION =
  'has a word that is only known when it runs, and could be an option that changes things';

/** One program being looked up in the tables, which describe it through these methods. */
export class Call {
  readonly step: Step;
  readonly shell: Shell;
  /** Where its relative paths lead, after options such as `git -C`. */
  #cwd: string;

  constructor(step: Step, shell: Shell) {
    this.step = step;
    this.shell = shell;
    this.#cwd = step.cwd;
  }

  describe(): void {
    const [typed, ...rest] = this.step.words;
    if (typed === undefined) return;
    if (!isKnown(typed)) return this.unnamedProgram();
    const name = baseName(typed);
    const bare = bareName(name);
    const program = PROGRAMS.get(bare);
    const installed = name === typed || SYSTEM_FOLDER.test(typed);
    this.step.canonical = [bare, ...rest];
    if (!installed) this.does('run');
    if (!program) return this.#unknown(name, rest);
    if (rest.length === 1 && ASKS_ABOUT_ITSELF.has(rest[0] ?? '')) return;
    this.follow(program, rest);
  }

  does(kind: Kind, says?: string, instead?: string): void {
    if (kind !== 'read') this.step.effects.push({ kind, says, instead });
  }

  unnamedProgram(): void {
    this.does('opaque', 'runs a program whose name is not written out');
  }

  knows(name: string): boolean {
    return PROGRAMS.has(bareName(name));
  }

  path(word: string): string {
    this.shell.spend(this.#cwd.length);
    return joinPath(this.#cwd, word);
  }

  enter(folder: string): void {
    this.#cwd = this.path(folder);
  }

  touch(how: Touch['how'], word: string, to?: string): void {
    if (how === 'write' && word === '-') return;
    this.step.touches.push({ how, path: this.path(word), to: to === undefined ? to : this.path(to) });
  }

  search(folders: readonly string[]): void {
    for (const folder of folders.length > 0 ? folders : ['.']) this.step.searches.push(this.path(folder));
  }

  dumpsEnvironment(): void {
    this.step.dumpsEnvironment = true;
  }

  /** Runs a command as a new process. */
  run(words: readonly string[]): void {
    if (words.length > 0) this.shell.command([...words], this.#cwd);
  }

  /** Runs a command named by its package, as in `npx prettier@3`. */
  launch({ operands: [name, ...rest], firstMayBeValue }: Arguments): void {
    if (name === undefined) return;
    if (firstMayBeValue && !this.knows(name) && this.knows(rest[0] ?? '')) this.run(rest);
    this.run([name.replace(/(?<=.)(?:@|==)[^/@]*$/, ''), ...(rest[0] === '--' ? rest.slice(1) : rest)]);
  }

  /** Runs shell text in a new shell. */
  script(text: string, positional?: readonly string[]): void {
    if (holdsAnyText(text)) this.does('opaque');
    this.shell.script(text, this.#cwd, positional);
  }

  /** Runs a configured command, such as a pager, to which its caller adds file names. */
  helper(command: string): void {
    if (command.trim() !== '') this.script(`${command} ${NAMES}`);
  }

  /** Goes on with a table entry and the words that are left for it. */
  follow(program: Program, words: readonly string[]): void {
    this.step.program = program;
    if (typeof program === 'string') return this.does(program);
    this.shell.spend(words.length);
    const args = new Arguments(words, program, Boolean(program.subcommands ?? program.ordered));
    this.#applyDefaults(program, args);
    if (args.options.length > 0 || args.doubtful) this.#applyOptions(program, args);
    program.inspect?.(this, args);
    if (program.subcommands) this.#descend(program, args);
  }

  /** For a program with options that matter, when a word could be any of them. */
  distrust(kind: Kind = 'write'): void {
    this.does(kind, UNSEEN_OPTION, 'Write it out, or put `--` or `./` before a file name.');
  }

  #applyOptions(spec: Spec, args: Arguments): void {
    for (const [names, rule] of spec.options ? Object.entries(spec.options) : []) {
      const found = args.find(names);
      const once = !rule.endsWith(' value');
      for (const { value } of once ? found.slice(0, 1) : found) this.#apply(rule, value ?? TEXT, args);
      if (args.doubtful && !spec.ordered) this.#suspect(rule, spec);
    }
  }

  #suspect(rule: Rule, { does }: Spec): void {
    if (isKind(rule)) this.distrust(rule);
    else if (rule === 'formats operands') this.distrust('edit');
    else if (does === 'read' && /^(?:writes|runs)/.test(rule)) this.distrust();
  }

  #applyDefaults({ does, operands, role, unless }: Spec, args: Arguments): void {
    for (const [names, kind] of unless ? Object.entries(unless) : [])
      if (args.surelyHas(names)) return this.does(kind);
    if (does) this.does(does);
    if (operands === 'ref' || operands === 'edit' || operands === 'run') {
      if (args.operands.length > 0) this.does(operands);
    } else if (operands) {
      for (const word of args.operands) this.touch(operands, word);
      if (args.operands.length === 0 && role !== 'filter') this.does('run');
    }
  }

  #apply(rule: Rule, value: string, args: Arguments): void {
    switch (rule) {
      case 'writes value':
        return this.touch('write', value);
      case 'runs value':
        return this.script(value);
      case 'enters value':
        return this.enter(value);
      case 'writes operands':
        if (args.operands.length === 0) this.does('write');
        return args.operands.forEach((word) => this.touch('write', word));
      case 'formats operands':
        this.does('edit');
        return args.operands.forEach((word) => this.touch('alter', word));
      case 'searches operands':
        return this.search(args.operands);
      case 'dumps environment':
        return this.dumpsEnvironment();
      default:
        return this.does(rule);
    }
  }

  #descend(spec: Spec, { operands, firstMayBeValue }: Arguments): void {
    const [name, ...rest] = operands;
    if (name === undefined) {
      this.follow(spec.bare ?? 'read', []);
      this.step.program = spec;
      return;
    }
    if (!isKnown(name)) this.does('opaque');
    const { canonical } = this.step;
    const options = canonical.findIndex((word) => word.startsWith('-'));
    if (options > 0 && options < canonical.length - operands.length)
      this.step.canonical = [...canonical.slice(0, options), ...operands];
    const program = spec.subcommands?.get(name);
    if (program) return this.follow(program, rest);
    this.follow(spec.otherwise ?? 'run', operands);
    const hidden = firstMayBeValue && spec.subcommands?.get(rest[0] ?? '');
    if (hidden) this.follow(hidden, rest.slice(1));
  }

  #unknown(name: string, rest: readonly string[]): void {
    this.does(SCRIPT.test(name) ? 'script' : 'run');
    // `tool -- rm -rf x` is how most wrappers that no table lists are called.
    const command = rest.includes('--') ? rest.slice(rest.indexOf('--') + 1) : [];
    if (this.knows(command[0] ?? '')) this.run(command);
  }
}
