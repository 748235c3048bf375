import { mayHideOption, toNameSet } from './words.ts';

export interface OptionSyntax {
  /** Options that take a value, as in `-n --lines`. */
  valued?: string;
  /** Short options whose value, if any, is attached, as in `-i.bak`. */
  attached?: string;
  /** Options end at the first operand. */
  ordered?: boolean;
  /** One dash starts a whole name, as in `-count=1`, and not a cluster of letters. */
  wholeNames?: boolean;
  /** Valued long options may be cut short, as GNU's may. */
  abbreviated?: boolean;
  /** Options that abbreviate nothing, although a longer option starts with them: `--test` and `--test-update-snapshots`. */
  whole?: string;
}

export interface ParsedOption {
  name: string;
  value: string | undefined;
}

function completeOption(name: string, names: ReadonlySet<string>): string | undefined {
  if (names.has(name)) return name;
  if (name.length < 3 || !name.startsWith('--')) return undefined;
  for (const full of names) if (full.startsWith(name)) return full;
  return undefined;
}

/** A command's arguments, sorted into options and operands. */
export class ParsedArguments {
  readonly options: ParsedOption[] = [];
  readonly operands: string[] = [];
  /** How many operands come before `--`; undefined when there is none. */
  separator: number | undefined;
  /** A word that is only known at run time could be any option. */
  mayHideOption = false;
  readonly words: readonly string[];
  readonly #whole: ReadonlySet<string>;
  readonly #valued: ReadonlySet<string>;

  constructor(words: readonly string[], syntax: OptionSyntax = {}, ordered = syntax.ordered === true) {
    this.words = words;
    this.#whole = toNameSet(syntax.whole);
    const valued = (this.#valued = toNameSet(syntax.valued));
    const attached = toNameSet(syntax.attached);
    let ended = false;
    for (let at = 0; at < words.length; at++) {
      const word = words[at] ?? '';
      if (!ended && mayHideOption(word)) this.mayHideOption = true;
      if (ended || word === '-' || !word.startsWith('-')) {
        this.operands.push(word);
        ended ||= ordered;
      } else if (word === '--') {
        ended = true;
        this.separator = this.operands.length;
      } else if (word.startsWith('--') || syntax.wholeNames) {
        const equals = word.indexOf('=');
        const typed = equals < 0 ? word : word.slice(0, equals);
        const name =
          (syntax.abbreviated && !this.#whole.has(typed) && completeOption(typed, valued)) || typed;
        const value = equals >= 0 ? word.slice(equals + 1) : valued.has(name) ? words[++at] : undefined;
        this.options.push({ name, value });
      } else {
        for (let letter = 1; letter < word.length; letter++) {
          const name = `-${word[letter]}`;
          const takes = valued.has(name) || attached.has(name);
          const rest = takes ? word.slice(letter + 1) : undefined;
          this.options.push({ name, value: rest === '' && valued.has(name) ? words[++at] : rest });
          if (takes) break;
        }
      }
    }
  }

  /** Whether the first operand could really be the value of an option that no table lists. */
  get firstMayBeValue(): boolean {
    const last = this.options.at(-1);
    return last !== undefined && last.value === undefined && this.separator === undefined;
  }

  /** The uses of these options, abbreviations included. */
  find(names: string): ParsedOption[] {
    if (this.options.length === 0) return [];
    const set = toNameSet(names);
    return this.options.filter(({ name }) =>
      this.#whole.has(name) || this.#valued.has(name) ? set.has(name) : completeOption(name, set),
    );
  }

  has(names: string): boolean {
    return this.find(names).length > 0;
  }

  /** For options that make a command milder: they count only when spelt out, and not switched off. */
  surelyHas(names: string): boolean {
    const set = toNameSet(names);
    return (
      this.options.some(({ name, value }) => set.has(name) && value !== 'false') &&
      !this.options.some(({ name }) => name.startsWith('--no-') && set.has(`--${name.slice(5)}`))
    );
  }

  values(names: string): string[] {
    return this.find(names)
      .map(({ value }) => value)
      .filter((value) => value !== undefined);
  }
}
