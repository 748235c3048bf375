import type { Definition } from '../language/schema.ts';
import { LIMITS } from '../limits.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import type { StateGraph } from './graph.ts';

/** A pattern that looks right but does not match what was meant. In a list of blocked things, that drops a rule. */
type PatternMistake = [sign: RegExp, cause: string, hint: string];

const PASTED: PatternMistake[] = [
  [/\u00a0/, 'holds a no-break space (U+00A0), which matches no plain one', 'Type its spaces again.'],
  [/^[“‘„]/, 'starts with a curly quote, which counts as part of it', 'Use straight quotes, or none.'],
  [/^[^{"']*, /, 'is one entry, whatever its commas', 'Give each its own entry in the list.'],
];

const IN_GLOBS: PatternMistake[] = [
  ...PASTED,
  [/^(~|\.\.)\//, 'lies outside the project, so it matches nothing', 'Write it from the project root.'],
  [/\\[\p{L}\d_*]/u, 'holds a backslash, which does not separate folders', 'Write "/", on Windows too.'],
  [/.\/\//, 'holds "//", which no path does', 'Write one "/".'],
  [/^\s|\s$/, 'starts or ends with white space, which counts as part of the name', 'Remove it.'],
];

function checkMistakes(
  report: FindingCollector,
  mistakes: PatternMistake[],
  pattern: string,
  at: PathSegments,
): void {
  const [, cause, hint] = mistakes.find(([sign]) => sign.test(pattern)) ?? [];
  if (cause && hint) report.add('no_effect', at, `${quoteName(pattern)} ${cause}.`, hint);
}

function checkGlob(report: FindingCollector, glob: string, at: PathSegments): void {
  if (glob.length > LIMITS.globLength)
    report.add(
      'limit',
      at,
      `This glob is longer than ${LIMITS.globLength} characters.`,
      'Split it into several.',
    );
  else checkMistakes(report, IN_GLOBS, glob, at);
}

function checkListLength(report: FindingCollector, globs: readonly string[], at: PathSegments): void {
  if (globs.join('').length <= LIMITS.globListLength) return;
  const message = `These globs have more than ${LIMITS.globListLength} characters together.`;
  report.add('limit', at, message, 'Name folders, or use wildcards, instead of listing single files.');
}

/** Globs and command entries that cannot match what they seem to. */
export function checkPatterns(report: FindingCollector, { interrupts }: Definition, graph: StateGraph): void {
  const triggers = Object.values(interrupts ?? {}).map(({ trigger }) => trigger.file_pattern);
  checkListLength(report, triggers, ['interrupts']);
  for (const [name, { trigger }] of Object.entries(interrupts ?? {}))
    checkGlob(report, trigger.file_pattern, ['interrupts', name, 'trigger', 'file_pattern']);
  for (const { name, state } of graph.values()) {
    for (const key of ['allowed_paths', 'blocked_paths'] as const) {
      checkListLength(report, state[key] ?? [], ['states', name, key]);
      state[key]?.forEach((glob, index) => checkGlob(report, glob, ['states', name, key, index]));
    }
    for (const key of ['allowed_commands', 'extra_commands', 'blocked_commands'] as const)
      state[key]?.forEach((entry, index) =>
        checkMistakes(report, PASTED, entry, ['states', name, key, index]),
      );
  }
}
