import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer } from '../model.ts';
import { ANY_NAMES, holdsAnyText } from '../words.ts';
import { defineTable } from './table.ts';

/** Commands with no argument, and what may stand in an address. */
const PLAIN = new Set(`{}=dDgGhHlnNpPqQxzF;!,~+$IM0123456789 \t\r\n${ANY_NAMES}`);

/** Reads a sed script far enough to find what it writes, reads and runs. */
class SedScriptReader {
  readonly #text: string;
  readonly #analyzer: ProgramAnalyzer;
  #at = 0;

  constructor(text: string, analyzer: ProgramAnalyzer) {
    this.#text = text;
    this.#analyzer = analyzer;
  }

  /** False when the script cannot be followed. */
  analyze(): boolean {
    while (this.#at < this.#text.length) {
      const command = this.#next();
      if (PLAIN.has(command)) continue;
      if (command === '/' || command === '\\') {
        if (!this.#skipDelimited(command === '/' ? '/' : this.#next(), true)) return false;
      } else if (command === 's' || command === 'y') {
        const delimiter = this.#next();
        if (!this.#skipDelimited(delimiter, command === 's') || !this.#skipDelimited(delimiter, false))
          return false;
        // Its `w` and `e` flags read on like the commands of the same name.
        this.#take(/[gpiImM\d]*/y);
      } else if (command === 'w' || command === 'W')
        this.#analyzer.addFileOperation('write', this.#take(/[^\n]*/y).trim());
      else if (command === 'r' || command === 'R') this.#analyzer.addSearch([this.#take(/[^\n]*/y).trim()]);
      else if ('aic'.includes(command)) this.#skipText();
      else if (command === '#') this.#take(/[^\n]*/y);
      else if (':btTv'.includes(command)) this.#take(/[ \t]*[^\s;]*/y);
      else return false;
    }
    return true;
  }

  #next(): string {
    return this.#text.charAt(this.#at++);
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const taken = pattern.exec(this.#text)?.[0] ?? '';
    this.#at += taken.length;
    return taken;
  }

  #skipText(): void {
    for (let char = this.#next(); char !== '' && char !== '\n'; char = this.#next())
      if (char === '\\') this.#at++;
  }

  #skipDelimited(delimiter: string, isPattern: boolean): boolean {
    for (let char = this.#next(); char !== ''; char = this.#next()) {
      if (char === delimiter) return true;
      if (char === '\\') this.#at++;
      else if (char === '[' && isPattern && !this.#take(/\^?\]?(?:\[:\w+:\]|[^\]\n])*\]/y)) return false;
    }
    return false;
  }
}

function analyzeSed(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  const given = args.values('-e --expression');
  const fromFile = args.has('-f --file');
  const inPlace = args.has('-i -I --in-place');
  // BSD's `-i ''` gives the backup suffix as a word of its own.
  const operands = args.operands.slice(inPlace && args.operands[0] === '' ? 1 : 0);
  const script = given.length > 0 || fromFile ? given.join('\n') : (operands.shift() ?? '');
  if (inPlace) {
    for (const file of operands) analyzer.addFileOperation('write', file);
    if (operands.length === 0) analyzer.addEffect('write');
  }
  if (args.mayHideOption) analyzer.assumeHiddenOption();
  if (fromFile) analyzer.addEffect('script');
  if (script === ANY_NAMES || holdsAnyText(script) || !new SedScriptReader(script, analyzer).analyze())
    analyzer.addEffect(
      'inline',
      'has a script that runs commands or cannot be followed',
      'Write a plain script out in full.',
    );
}

export const SED = defineTable({
  'sed gsed': {
    does: 'read',
    role: 'filter',
    valued: '-e --expression -f --file -l --line-length',
    attached: '-i -I',
    abbreviated: true,
    inspect: analyzeSed,
  },
});
