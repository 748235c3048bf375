import type { Definition } from '../language/schema.ts';
import { quote, type Report, type Segments } from './findings.ts';
import type { Graph } from './graph.ts';

const LONGEST_GLOB = 1024;

/** A way of typing a pattern that looks right and misses what was meant. In a blocked list, that drops a rule. */
type Slip = [sign: RegExp, cause: string, hint: string];

const PASTED: Slip[] = [
  [/\u00a0/, 'holds a no-break space (U+00A0), which matches no plain one', 'Type its spaces again.'],
  [/^[“‘„]/, 'starts with a curly quote, which counts as part of it', 'Use straight quotes, or none.'],
  [/^[^{"']*, /, 'is one entry, whatever its commas', 'Give each its own entry in the list.'],
];

const IN_GLOBS: Slip[] = [
  ...PASTED,
  [/^(~|\.\.)\//, 'lies outside the project, so it matches nothing', 'Write it from the project root.'],
  [/\\[\p{L}\d_*]/u, 'holds a backslash, which does not separate folders', 'Write "/", on Windows too.'],
  [/.\/\//, 'holds "//", which no path does', 'Write one "/".'],
  [/^\s|\s$/, 'starts or ends with white space, which counts as part of the name', 'Remove it.'],
];

function checkSlips(report: Report, slips: Slip[], pattern: string, at: Segments): void {
  const [, cause, hint] = slips.find(([sign]) => sign.test(pattern)) ?? [];
  if (cause && hint) report.add('no_effect', at, `${quote(pattern)} ${cause}.`, hint);
}

function checkGlob(report: Report, glob: string, at: Segments): void {
  if (glob.length > LONGEST_GLOB)
    report.add('limit', at, `This glob is longer than ${LONGEST_GLOB} characters.`, 'Split it into several.');
  else checkSlips(report, IN_GLOBS, glob, at);
}

/** Globs and command entries that cannot match what they seem to. */
export function checkPatterns(report: Report, { interrupts }: Definition, graph: Graph): void {
  for (const [name, { trigger }] of Object.entries(interrupts ?? {}))
    checkGlob(report, trigger.file_pattern, ['interrupts', name, 'trigger', 'file_pattern']);
  for (const { name, state } of graph.values()) {
    for (const key of ['allowed_paths', 'blocked_paths'] as const)
      state[key]?.forEach((glob, index) => checkGlob(report, glob, ['states', name, key, index]));
    for (const key of ['allowed_commands', 'blocked_commands'] as const)
      state[key]?.forEach((entry, index) => checkSlips(report, PASTED, entry, ['states', name, key, index]));
  }
}
