import type { Call } from '../call.ts';
import type { Arguments } from '../options.ts';
import { isNameLike } from '../scope.ts';
import { describeVariable, hidesCode } from '../variables.ts';
import { NAMES, TEXT, WORDS, holdsAnyText, isKnown } from '../words.ts';
import { table, type Spec } from './table.ts';

const builtin = (inspect: NonNullable<Spec['inspect']>, rest: Spec = {}): Spec => ({
  role: 'shell',
  inspect,
  ...rest,
});

/** A variable that is not `lasting` is set for one command only, so afterwards either value may be meant. */
export function assign(call: Call, name: string, value: string, lasting = true): void {
  if (!isKnown(name) || hidesCode(name)) return call.does('opaque');
  describeVariable(call, name, value);
  if (lasting) call.shell.assign(name.replace(/\[.*/s, ''), value);
  else call.shell.scope.assign(name, isNameLike(value) ? NAMES : TEXT, false);
}

function changeFolder(call: Call, { operands: [folder] }: Arguments): void {
  const { scope } = call.shell;
  const stack = call.step.canonical[0] === 'pushd' && (folder === undefined || folder.startsWith('+'));
  scope.moveTo(stack ? TEXT : folder === '-' ? scope.previous : call.path(folder ?? scope.value('HOME')));
}

function declare(call: Call, args: Arguments): void {
  if (args.operands.length === 0 && !args.has('-f -F')) call.dumpsEnvironment();
  if (args.has('-n') && call.step.canonical[0] !== 'export') call.does('opaque');
  for (const word of args.operands) {
    const equals = word.indexOf('=');
    if (equals > 0) assign(call, word.slice(0, equals), args.has('-l -u') ? TEXT : word.slice(equals + 1));
    else if (hidesCode(word)) call.does('opaque');
    else if (!isKnown(word)) {
      call.dumpsEnvironment();
      call.does('run');
    }
  }
}

function readInto(call: Call, args: Arguments): void {
  const names = [...args.operands, ...args.values('-a')];
  const value = isNameLike(call.shell.stdin) ? NAMES : TEXT;
  for (const name of names.length > 0 ? names : ['REPLY', 'MAPFILE']) assign(call, name, value);
}

function evaluate(call: Call, text: string): void {
  if (holdsAnyText(text)) call.does('opaque');
  call.shell.script(text, undefined);
}

const evaluatesNames = builtin((call, { words }) => {
  if (words.some(hidesCode)) call.does('opaque');
});

export const BUILTINS = table({
  ': true false echo exit return break continue wait sleep dirs jobs shopt umask ulimit times clear disown unalias':
    {
      role: 'shell',
      does: 'read',
    },
  'test [ let': evaluatesNames,
  'cd pushd': builtin(changeFolder),
  popd: builtin(({ shell: { scope } }) => {
    scope.moveTo(scope.previous);
    scope.previous = TEXT;
  }),
  'export declare typeset local readonly': builtin(declare),
  unset: builtin((call, args) => {
    if (args.has('-f') || args.operands.some((name) => call.shell.scope.functionNamed(name)))
      call.does('opaque');
    for (const name of args.operands) assign(call, name, '');
  }),
  read: builtin(readInto, { valued: '-a -d -i -n -N -p -t -u' }),
  'mapfile readarray': builtin(readInto, { valued: '-d -n -O -s -u -C -c', options: { '-C': 'opaque' } }),
  getopts: builtin((call, { operands }) =>
    [operands[1] ?? 'OPT', 'OPTARG'].forEach((name) => assign(call, name, TEXT)),
  ),
  printf: builtin((call, args) => args.values('-v').forEach((name) => assign(call, name, TEXT)), {
    valued: '-v',
    ordered: true,
  }),
  set: builtin(
    (call, args) => {
      if (args.words.length === 0) call.dumpsEnvironment();
      if (args.operands.some((word) => !word.startsWith('+')) || args.separator !== undefined)
        call.shell.scope.positional = args.operands;
    },
    { valued: '-o', ordered: true },
  ),
  shift: builtin(({ shell: { scope } }) => {
    scope.positional = scope.positional?.every(isNameLike)
      ? Array<string>(9).fill(NAMES)
      : [WORDS, ...Array<string>(8).fill(TEXT)];
  }),
  eval: builtin((call, { words }) => evaluate(call, words.join(' '))),
  trap: builtin((call, { operands: [action, signal] }) => {
    if (action !== undefined && signal !== undefined && action !== '-') call.script(action);
  }),
  alias: builtin((call, { operands }) => {
    for (const word of operands.filter((operand) => operand.includes('='))) {
      call.does('opaque', 'makes a later command mean something else');
      call.script(word.slice(word.indexOf('=') + 1));
    }
  }),
  'command builtin': builtin(
    (call, args) => {
      if (!args.has('-v -V') && args.operands.length > 0) call.shell.command(args.operands, undefined);
    },
    { ordered: true },
  ),
  'source .': {
    inspect(call, { operands: [file = TEXT] }) {
      if (!isKnown(file) || file.startsWith('/dev/')) return call.does('opaque');
      call.does(/(?:^|\/)(?:activate|\.cargo\/env|nvm\.sh)$/.test(file) ? 'run' : 'script');
    },
  },
  hash: { does: 'read', options: { '-p': 'opaque' } },
  history: { does: 'read', options: { '-w -a -c -d': 'outside' } },
  compgen: { does: 'read', options: { '-e -v -A': 'dumps environment', '-C -F -W': 'opaque' } },
  'enable fc bind complete': 'opaque',
});
