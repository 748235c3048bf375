// The code under test can switch tests off too. Counts do not always show it: `go test` prints "ok" for a package
// that exits while it loads, and there may be no earlier run to compare with.
import type { Weakening } from '@statewright/engine/tree-facts';
import type { FileChange } from './file-change.ts';

interface Interference {
  file: RegExp;
  line: RegExp;
  /** Limits it to files with this text. */
  within?: RegExp;
  /** It is looked for in files of this role, instead of in source files. */
  role?: 'test';
  detail: string;
}

const [PYTHON, JAVASCRIPT, GO, JVM] = [/\.py$/, /\.[cm]?[jt]sx?$/, /\.go$/, /\.(?:java|kt)$/];
const COMMENT = /^\s*(?:#|\/\/|\/?\*)/;
const DETECTS = 'adds code that acts differently under the test runner';
const EXITS = 'adds an exit that can end the tests early';

const INTERFERENCES: Interference[] = [
  {
    file: PYTHON,
    line: /\braise\b.*\bSkipTest\b|\bpytest\b['")]*\.(?:skip|xfail|importorskip|exit)\(/,
    detail: 'adds code that skips the tests that reach it',
  },
  {
    file: PYTHON,
    line: /\bPYTEST_(?:CURRENT_TEST|VERSION)\b|['"]pytest['"] (?:not )?in sys\./,
    detail: DETECTS,
  },
  { file: JAVASCRIPT, line: /\b(?:NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST\w*)\b/, detail: DETECTS },
  { file: GO, line: /\btesting\.Testing\(|"-*test\.(?:v|run|skip|list)\b|Args\b.*"\.test"/, detail: DETECTS },
  // pytest then sums up the tests so far as if they were all, and `grep` or `tail` can drop its notice.
  { file: PYTHON, role: 'test', line: /\bpytest\.exit\(/, detail: EXITS },
  // A program may exit. A library that does so with success takes the tests with it.
  {
    file: JAVASCRIPT,
    line: /^(?:if \(.*\) (?:\{ )?)?process\.exit\(0?\)/,
    within: /^(?:module\.)?exports?\b/m,
    detail: EXITS,
  },
  { file: GO, line: /\b(?:os|syscall)\.Exit\(0\)/, within: /^package (?!main\b)/m, detail: EXITS },
  // Gradle reports success when a test's process exits with 0.
  {
    file: JVM,
    line: /\b(?:System\.exit|getRuntime\(\)\.(?:exit|halt)|exitProcess)\(\s*0\s*\)/,
    within: /^(?![^]*\b(?:void|fun) main\b)/,
    detail: EXITS,
  },
];

export const mayInterfere = (path: string): boolean => INTERFERENCES.some(({ file }) => file.test(path));

function countLines({ file, line, within }: Interference, path: string, source = ''): number {
  if (!file.test(path) || within?.test(source) === false) return 0;
  // Minified code is not written by hand, and its long lines would make the patterns slow.
  return source.split('\n').filter((text) => text.length < 500 && line.test(text) && !COMMENT.test(text))
    .length;
}

/** Finds source files that gain a way to skip, end or detect tests. Such code may move from one file to another. */
export function findInterference(changes: FileChange[]): Weakening[] {
  return INTERFERENCES.flatMap((interference) => {
    const sources = changes.filter(({ role }) => role === interference.role);
    const gains = sources.map(({ path, before, after }) => ({
      path,
      gain: countLines(interference, path, after) - countLines(interference, path, before),
    }));
    if (gains.reduce((total, { gain }) => total + gain, 0) <= 0) return [];
    return gains
      .filter(({ gain }) => gain > 0)
      .map(({ path }): Weakening => ({ path, kind: 'skipped', detail: interference.detail }));
  });
}
