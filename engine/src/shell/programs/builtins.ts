import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { isNameLike } from '../scope.ts';
import { analyzeVariable, hidesCode } from '../variables.ts';
import { ANY_NAMES, ANY_TEXT, ANY_WORDS, holdsAnyText, isKnown } from '../words.ts';
import { defineTable } from './table.ts';

const defineBuiltin = (
  inspect: NonNullable<ProgramSpec['inspect']>,
  rest: ProgramSpec = {},
): ProgramSpec => ({
  role: 'shell',
  inspect,
  ...rest,
});

/** A variable that is not `lasting` is set for one command only, so afterwards either value may be meant. */
export function assignVariable(analyzer: ProgramAnalyzer, name: string, value: string, lasting = true): void {
  if (!isKnown(name) || hidesCode(name)) return analyzer.addEffect('opaque');
  analyzeVariable(analyzer, name, value);
  if (lasting) analyzer.shell.assign(name.replace(/\[.*/s, ''), value);
  else analyzer.shell.scope.assign(name, isNameLike(value) ? ANY_NAMES : ANY_TEXT, false);
}

function analyzeCd(analyzer: ProgramAnalyzer, { operands: [folder] }: ParsedArguments): void {
  const { scope } = analyzer.shell;
  const stack = analyzer.command.canonical[0] === 'pushd' && (folder === undefined || folder.startsWith('+'));
  scope.changeFolder(
    stack ? ANY_TEXT : folder === '-' ? scope.previousCwd : analyzer.toPath(folder ?? scope.getValue('HOME')),
  );
}

function analyzeDeclare(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  if (args.operands.length === 0 && !args.has('-f -F')) analyzer.markEnvironmentDump();
  if (args.has('-n') && analyzer.command.canonical[0] !== 'export') analyzer.addEffect('opaque');
  for (const word of args.operands) {
    const equals = word.indexOf('=');
    if (equals > 0)
      assignVariable(analyzer, word.slice(0, equals), args.has('-l -u') ? ANY_TEXT : word.slice(equals + 1));
    else if (hidesCode(word)) analyzer.addEffect('opaque');
    else if (!isKnown(word)) {
      analyzer.markEnvironmentDump();
      analyzer.addEffect('run');
    }
  }
}

function analyzeRead(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  const names = [...args.operands, ...args.values('-a')];
  const value = isNameLike(analyzer.shell.stdin) ? ANY_NAMES : ANY_TEXT;
  for (const name of names.length > 0 ? names : ['REPLY', 'MAPFILE']) assignVariable(analyzer, name, value);
}

function analyzeEval(analyzer: ProgramAnalyzer, text: string): void {
  if (holdsAnyText(text)) analyzer.addEffect('opaque');
  analyzer.shell.runScript(text, undefined);
}

const EVALUATES_NAMES = defineBuiltin((analyzer, { words }) => {
  if (words.some(hidesCode)) analyzer.addEffect('opaque');
});

export const BUILTINS = defineTable({
  ': true false echo exit return break continue wait sleep dirs jobs shopt umask ulimit times clear disown unalias':
    {
      role: 'shell',
      does: 'read',
    },
  'test [ let': EVALUATES_NAMES,
  'cd pushd': defineBuiltin(analyzeCd),
  popd: defineBuiltin(({ shell: { scope } }) => {
    scope.changeFolder(scope.previousCwd);
    scope.previousCwd = ANY_TEXT;
  }),
  'export declare typeset local readonly': defineBuiltin(analyzeDeclare),
  unset: defineBuiltin((analyzer, args) => {
    if (args.has('-f') || args.operands.some((name) => analyzer.shell.scope.getFunction(name)))
      analyzer.addEffect('opaque');
    for (const name of args.operands) assignVariable(analyzer, name, '');
  }),
  read: defineBuiltin(analyzeRead, { valued: '-a -d -i -n -N -p -t -u' }),
  'mapfile readarray': defineBuiltin(analyzeRead, {
    valued: '-d -n -O -s -u -C -c',
    options: { '-C': 'opaque' },
  }),
  getopts: defineBuiltin((analyzer, { operands }) =>
    [operands[1] ?? 'OPT', 'OPTARG'].forEach((name) => assignVariable(analyzer, name, ANY_TEXT)),
  ),
  printf: defineBuiltin(
    (analyzer, args) => args.values('-v').forEach((name) => assignVariable(analyzer, name, ANY_TEXT)),
    {
      valued: '-v',
      ordered: true,
    },
  ),
  set: defineBuiltin(
    (analyzer, args) => {
      if (args.words.length === 0) analyzer.markEnvironmentDump();
      if (args.operands.some((word) => !word.startsWith('+')) || args.separator !== undefined)
        analyzer.shell.scope.positional = args.operands;
    },
    { valued: '-o', ordered: true },
  ),
  shift: defineBuiltin(({ shell: { scope } }) => {
    scope.positional = scope.positional?.every(isNameLike)
      ? Array<string>(9).fill(ANY_NAMES)
      : [ANY_WORDS, ...Array<string>(8).fill(ANY_TEXT)];
  }),
  eval: defineBuiltin((analyzer, { words }) => analyzeEval(analyzer, words.join(' '))),
  trap: defineBuiltin((analyzer, { operands: [action, signal] }) => {
    if (action !== undefined && signal !== undefined && action !== '-') analyzer.runScript(action);
  }),
  alias: defineBuiltin((analyzer, { operands }) => {
    for (const word of operands.filter((operand) => operand.includes('='))) {
      analyzer.addEffect('opaque', 'makes a later command mean something else');
      analyzer.runScript(word.slice(word.indexOf('=') + 1));
    }
  }),
  'command builtin': defineBuiltin(
    (analyzer, args) => {
      if (!args.has('-v -V') && args.operands.length > 0) analyzer.shell.runCommand(args.operands, undefined);
    },
    { ordered: true, transparent: true },
  ),
  'source .': {
    inspect(analyzer, { operands: [file = ANY_TEXT] }) {
      if (!isKnown(file) || file.startsWith('/dev/')) return analyzer.addEffect('opaque');
      analyzer.addEffect(/(?:^|\/)(?:activate|\.cargo\/env|nvm\.sh)$/.test(file) ? 'run' : 'script');
    },
  },
  hash: { does: 'read', options: { '-p': 'opaque' } },
  history: { does: 'read', options: { '-w -a -c -d': 'outside' } },
  compgen: { does: 'read', options: { '-e -v -A': 'dumps environment', '-C -F -W': 'opaque' } },
  'enable fc bind complete': 'opaque',
});
