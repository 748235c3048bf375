// What the filters behind a test command, such as `tail` and `grep`, can have dropped from its output.
import { spawnSync } from 'node:child_process';

/** `lines` are those that a `grep` did not select. */
export type Loss = 'start' | 'lines' | 'anything';

/** Hosts trim blank lines from the ends of an output, so it can be this much shorter than what `head` let through. */
const TRIMMED_LINES = 3;

/** Options that print whole lines, never stop early and read no file. */
const GREP_OPTION = /^(?:-[EFGaivw]*(?:[ABC]\d*|e)?|--line-buffered|--colou?r=(?:never|auto))$/;
const SHELL_WORD = /'([^']*)'|"((?:[^"$`]|\$(?=[|)"]))*)"|([\w^:=.+-]+)/;

/** The arguments of a `grep` that only selects lines of its input. Undefined for any other command. */
function readGrepArguments(filter: string): string[] | undefined {
  const [, program, rest = ''] = /^(e?grep) (.*?)[ )]*$/.exec(filter) ?? [];
  if (!program || !new RegExp(`^(?:(?:${SHELL_WORD.source})(?: +|$))+$`).test(rest)) return undefined;
  const words = [...rest.matchAll(new RegExp(SHELL_WORD, 'g'))].map(
    ([, single, double, bare = '']) => single ?? double?.replaceAll('\\\\', '\\') ?? bare,
  );
  const followsOption = (at: number, option: RegExp): boolean => option.test(words[at - 1] ?? '');
  const loose = words.filter((_, at) => !followsOption(at, /^-\w*[ABCe]$/));
  const [options, operands] = [true, false].map((is) => loose.filter((word) => word.startsWith('-') === is));
  const patterns = words.some((_, at) => followsOption(at, /^-\w*e$/)) ? 0 : 1;
  if (operands?.length !== patterns || !options?.every((option) => GREP_OPTION.test(option)))
    return undefined;
  return program === 'egrep' ? ['-E', ...words] : words;
}

/** What a pipeline may have dropped from an output that now has this many lines. */
export function listLosses(filters: string[], lineCount: number): Loss[] {
  const losses: Loss[] = [];
  // The count shows that `head` or `tail` cut nothing only if no later filter dropped lines.
  for (const filter of filters.toReversed()) {
    const [, program, lines = '10'] =
      /^(head|tail)(?: (?:-n ?|--lines[= ]|-)(\d+))?[ )]*$/.exec(filter) ?? [];
    const cutsNothing = program && losses.length === 0 && lineCount < Number(lines) - TRIMMED_LINES;
    if (cutsNothing || /^(?:cat$|tee\b)/.test(filter)) continue;
    losses.push(/^tail\b/.test(filter) ? 'start' : readGrepArguments(filter) ? 'lines' : 'anything');
  }
  return losses;
}

/** Whether each `grep` among the filters lets this line through. The program itself is asked, since dialects differ. */
export const keepsLine = (filters: string[], line: string): boolean =>
  filters
    .map(readGrepArguments)
    .every((args) => !args || spawnSync('grep', args, { input: `${line}\n`, timeout: 2000 }).status === 0);
