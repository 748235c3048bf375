import { quoteName } from './findings.ts';

const normalizeName = (name: string): string => name.toLowerCase().replace(/[_\-\s]/g, '');

/** One letter added, left out or changed, or two neighbours swapped. */
function isOneTypoApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameFrom = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at];
  return sameFrom(1, 0) || sameFrom(0, 1) || sameFrom(1, 1) || (swapped && sameFrom(2, 2));
}

/** Finds the name that was probably meant. A typo counts only against a name of at least `shortest` letters. */
export function createSpellChecker(
  names: Iterable<string>,
  shortest: number,
): (typed: string) => string | undefined {
  const byFolded = new Map([...names].map((name) => [normalizeName(name), name]));
  const long = [...byFolded.keys()].filter((name) => name.length >= shortest);
  return (typed) => {
    const folded = normalizeName(typed);
    const meant = byFolded.has(folded) ? folded : long.find((name) => isOneTypoApart(name, folded));
    return meant === undefined ? undefined : byFolded.get(meant);
  };
}

export function listNames(names: readonly string[], most = 12): string {
  const shown = names.slice(0, most).map(quoteName).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** The names of one kind that a workflow defines, and what to tell someone who names another. */
export class DefinedNames {
  readonly #names: string[];
  readonly #known: Set<string>;
  readonly #meant: (typed: string) => string | undefined;
  readonly #section: string;

  constructor(section: string, defined: object | null | undefined) {
    this.#names = Object.keys(defined ?? {});
    this.#known = new Set(this.#names);
    this.#meant = createSpellChecker(this.#names, 3);
    this.#section = section;
  }

  has(name: string): boolean {
    return this.#known.has(name);
  }

  hint(typed: string): string {
    const meant = this.#meant(typed);
    if (meant !== undefined) return `Did you mean ${quoteName(meant)}?`;
    const others = this.#names.length > 0 ? `, or use one of ${listNames(this.#names)}` : '';
    return `Define it under "${this.#section}"${others}.`;
  }
}
