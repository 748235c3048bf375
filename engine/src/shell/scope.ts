import type { SyntaxNode } from './syntax.ts';
import { HOME_FOLDER, ANY_NAMES, START_FOLDER, TEMP_FOLDER, ANY_TEXT, holdsAnyText } from './words.ts';

const INHERITED_VARIABLES = new Map([
  ['HOME', HOME_FOLDER],
  ['TMPDIR', TEMP_FOLDER],
  ['XDG_CONFIG_HOME', `${HOME_FOLDER}/.config`],
  ['XDG_DATA_HOME', `${HOME_FOLDER}/.local/share`],
  ...'? $ ! # 0 RANDOM SECONDS LINENO PPID UID USER LOGNAME HOSTNAME SHELL VIRTUAL_ENV GOPATH GOROOT JAVA_HOME CARGO_HOME'
    .split(' ')
    .map((name) => [name, ANY_NAMES] as const),
]);
const MAX_VALUE_LENGTH = 4096;

export const isNameLike = (value: string): boolean => !holdsAnyText(value) && !/(?:^|\s)-/.test(value);

/** What one shell process knows: its folder, variables and functions. */
export class ShellScope {
  cwd: string;
  fallbackCwd: string | undefined;
  previousCwd: string = ANY_TEXT;
  positional: readonly string[] | undefined;
  /** Counts changes that a loop's next round would see. */
  revision = 0;
  readonly #parent: ShellScope | undefined;
  #variables: Map<string, string> | undefined;
  #functions: Map<string, SyntaxNode> | undefined;

  constructor(parent?: ShellScope) {
    this.#parent = parent;
    this.cwd = parent?.cwd ?? START_FOLDER;
    this.fallbackCwd = parent?.fallbackCwd;
    this.positional = parent?.positional;
  }

  /** The value that this command line gave a variable. */
  getAssigned(name: string): string | undefined {
    return this.#variables?.get(name) ?? this.#parent?.getAssigned(name);
  }

  getValue(name: string): string {
    if (/^[1-9]\d*$/.test(name))
      return this.positional ? (this.positional[Number(name) - 1] ?? '') : ANY_TEXT;
    return this.getAssigned(name) ?? (name === 'PWD' ? this.cwd : INHERITED_VARIABLES.get(name)) ?? ANY_TEXT;
  }

  /** An assignment that may be skipped leaves either value possible. */
  assign(name: string, value: string, alwaysRuns: boolean): void {
    const old = this.getAssigned(name) ?? INHERITED_VARIABLES.get(name);
    let next = value.length > MAX_VALUE_LENGTH ? ANY_TEXT : value;
    if (!alwaysRuns && old !== undefined && old !== next)
      next = isNameLike(old) && isNameLike(next) ? ANY_NAMES : ANY_TEXT;
    if (old !== next) this.revision++;
    (this.#variables ??= new Map()).set(name, next);
  }

  changeFolder(folder: string): void {
    this.previousCwd = this.cwd;
    this.cwd = folder;
    this.revision++;
  }

  defineFunction(name: string, body: SyntaxNode): void {
    (this.#functions ??= new Map()).set(name, body);
  }

  getFunction(name: string): SyntaxNode | undefined {
    return this.#functions?.get(name) ?? this.#parent?.getFunction(name);
  }
}
