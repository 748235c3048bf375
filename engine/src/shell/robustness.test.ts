import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../limits.ts';
import { parseCommand, matchCheckCommand } from './index.ts';
import { TABLES } from './programs/index.ts';
import { POLICIES, judge, place, readSections } from './testing/verdicts.ts';

const levels = readSections('levels.txt');
const commands = Object.values(levels).flat();
const SYNTAX = [
  '"',
  "'",
  '`',
  '$(',
  '${',
  '$((',
  '(',
  ')',
  '{',
  '}',
  '[[',
  ']]',
  '\\',
  '\n',
  ';',
  '|',
  '&',
  '<<',
  '>',
  '*',
  ' ',
  '-',
  '=',
  '#',
];

describe('limits', () => {
  it.each([
    ['too long', `echo ${'a'.repeat(LIMITS.commandBytes)}`],
    ['too long in bytes', `echo ${'计'.repeat(LIMITS.commandBytes / 2)}`],
    ['too deep', `echo ${'$(echo '.repeat(5000)}${')'.repeat(5000)}`],
    ['too deep without brackets', `${'env '.repeat(5000)}ls`],
    ['a heap of here-documents', `cat ${'<<E '.repeat(5000)}`],
    ['recursive', 'f() { f; f; }; f'],
    ['exponential', Array.from({ length: 30 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }`).join('; ')],
    ['cut short by a NUL', 'ls\0; rm a'],
  ])('refuses a command that is %s at every level', (_, command) => {
    expect(judge({ level: 'any' }, command).refusal.rule).toBe('limit');
  });

  it('judges thousands of checks on one line', () => {
    const checks = [{ text: 'pytest', flags: [] }];
    const line = `${'. a/activate; pytest a; '.repeat(5000)}rm a`;
    expect(judge({ level: 'read' }, line, { checks, granted: checks }).refusal.why).toContain('rm a');
  });

  it.each(['ls a; ', 'ls | ', 'ls && ', 'x=1; ', 'echo "$(pwd)"; '])(
    'judges %j repeated up to the limit, to its end',
    (piece) => {
      const start = piece.repeat((LIMITS.commandBytes - 8) / piece.length);
      expect(judge({ level: 'read' }, `${start}ls`).refusal).toBeUndefined();
      expect(judge({ level: 'read' }, `${start}rm a`).refusal.why).toContain('rm a');
    },
  );
});

describe('any text', () => {
  const mutated = fc
    .tuple(
      fc.constantFrom(...commands),
      fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...SYNTAX, ...commands)), { maxLength: 4 }),
    )
    .map(([command, edits]) =>
      edits.reduce(
        (text, [at, cut, added]) =>
          text.slice(0, at % (text.length + 1)) + added + text.slice((at % (text.length + 1)) + cut),
        command,
      ),
    );

  it('gets a verdict, and a higher level never permits less', () => {
    fc.assert(
      fc.property(fc.oneof({ arbitrary: mutated, weight: 9 }, fc.string({ unit: 'binary' })), (command) => {
        const permitted = ['none', 'read', 'run', 'edit', 'any'].map(
          (level) => !judge({ level }, command).refusal,
        );
        expect(permitted).toEqual(permitted.toSorted());
        expect(parseCommand(command).problem?.why ?? '').not.toContain('could not be analysed');
        for (const rules of [POLICIES.test_only, POLICIES.secret_env]) judge(rules, command);
        matchCheckCommand(parseCommand(command), { text: 'pytest', flags: [] }, place);
      }),
      { seed: 3, numRuns: 3000 },
    );
  }, 120_000);

  it('cannot hide a removal in any nesting of shell constructs', () => {
    const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
    const wraps = [
      (inner) => `ls && { ${inner}\n}`,
      (inner) => `( ${inner}\n) | wc`,
      (inner) => `echo "$( ${inner}\n)"`,
      (inner) => `cat <( ${inner}\n)`,
      (inner) => `echo \${x:-$( ${inner}\n)}`,
      (inner) => `if true; then ${inner}\nfi`,
      (inner) => `for i in 1; do ${inner}\ndone`,
      (inner) => `case a in a) ${inner}\n;; esac`,
      (inner) => `timeout 1 bash -c ${quoted(inner)}`,
      (inner) => `eval ${quoted(inner)}`,
      (inner) => `find . -exec sh -c ${quoted(inner)} \\;`,
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...wraps), { maxLength: 4 }), (chosen) => {
        const around = (core) => chosen.reduce((inner, wrap) => wrap(inner), core);
        expect(judge({ level: 'edit' }, around('rm a')).refusal.why).toContain('`rm a`');
        expect(judge({ level: 'read' }, around('ls a')).refusal).toBeUndefined();
      }),
      { seed: 3, numRuns: 500 },
    );
  }, 120_000);
});

describe('the tables', () => {
  it('describe each program once', () => {
    const names = TABLES.flatMap((programs) => [...programs.keys()]);
    expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
  });

  it.each(['constructor', '__proto__', 'git toString'])('do not take %s for an entry', (command) =>
    expect(judge({ level: 'read' }, command).refusal).toBeDefined(),
  );
});
