import type { SyntaxNode } from './syntax.ts';
import { HOME, NAMES, START, TEMP, TEXT, holdsAnyText } from './words.ts';

const INHERITED = new Map([
  ['HOME', HOME],
  ['TMPDIR', TEMP],
  ['XDG_CONFIG_HOME', `${HOME}/.config`],
  ['XDG_DATA_HOME', `${HOME}/.local/share`],
  ...'? $ ! # 0 RANDOM SECONDS LINENO PPID UID USER LOGNAME HOSTNAME SHELL VIRTUAL_ENV GOPATH GOROOT JAVA_HOME CARGO_HOME'
    .split(' ')
    .map((name) => [name, NAMES] as const),
]);
const LONGEST_VALUE = 4096;

export const isNameLike = (value: string): boolean => !holdsAnyText(value) && !/(?:^|\s)-/.test(value);

/** What one shell process knows: its folder, variables and functions. */
export class Scope {
  cwd: string;
  fallback: string | undefined;
  previous: string = TEXT;
  positional: readonly string[] | undefined;
  /** Counts changes that a loop's next round would see. */
  revision = 0;
  readonly #parent: Scope | undefined;
  #variables: Map<string, string> | undefined;
  #functions: Map<string, SyntaxNode> | undefined;

  constructor(parent?: Scope) {
    this.#parent = parent;
    this.cwd = parent?.cwd ?? START;
    this.fallback = parent?.fallback;
    this.positional = parent?.positional;
  }

  /** The value that this command line gave a variable. */
  assigned(name: string): string | undefined {
    return this.#variables?.get(name) ?? this.#parent?.assigned(name);
  }

  value(name: string): string {
    if (/^[1-9]\d*$/.test(name)) return this.positional ? (this.positional[Number(name) - 1] ?? '') : TEXT;
    return this.assigned(name) ?? (name === 'PWD' ? this.cwd : INHERITED.get(name)) ?? TEXT;
  }

  /** An assignment that is not `sure` to run leaves either value possible. */
  assign(name: string, value: string, sure: boolean): void {
    const old = this.assigned(name) ?? INHERITED.get(name);
    let next = value.length > LONGEST_VALUE ? TEXT : value;
    if (!sure && old !== undefined && old !== next) next = isNameLike(old) && isNameLike(next) ? NAMES : TEXT;
    if (old !== next) this.revision++;
    (this.#variables ??= new Map()).set(name, next);
  }

  moveTo(folder: string): void {
    this.previous = this.cwd;
    this.cwd = folder;
    this.revision++;
  }

  define(name: string, body: SyntaxNode): void {
    (this.#functions ??= new Map()).set(name, body);
  }

  functionNamed(name: string): SyntaxNode | undefined {
    return this.#functions?.get(name) ?? this.#parent?.functionNamed(name);
  }
}
