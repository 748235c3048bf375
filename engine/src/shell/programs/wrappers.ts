import { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { isNameLike } from '../scope.ts';
import { ANY_NAMES, ANY_TEXT, ANY_WORDS } from '../words.ts';
import { assignVariable } from './builtins.ts';
import { defineLauncher, defineTable, defineWrapper } from './table.ts';

/** Runs what follows the leading `NAME=value` words, and says whether there was anything. */
function runAfterVariables(analyzer: ProgramAnalyzer, operands: readonly string[]): boolean {
  const start = operands.findIndex((word) => word !== '-' && !/^[^=]+=/.test(word));
  for (const word of start < 0 ? operands : operands.slice(0, start)) {
    const equals = word.indexOf('=');
    if (equals > 0) assignVariable(analyzer, word.slice(0, equals), word.slice(equals + 1), false);
  }
  if (start >= 0) analyzer.runCommand(operands.slice(start));
  return start >= 0;
}

const ENV = defineWrapper('-u --unset -C --chdir -S --split-string -P -a --argv0', {
  options: { '-C --chdir': 'enters value' },
  inspect(analyzer, args) {
    const [split] = args.values('-S --split-string');
    if (split !== undefined) analyzer.runScript(['env', split, ...args.operands].join(' '));
    else if (!runAfterVariables(analyzer, args.operands)) analyzer.markEnvironmentDump();
  },
});

const XARGS = defineWrapper(
  '-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -R -s -S --max-chars --process-slot-var',
  {
    attached: '-i -e -l',
    role: 'filter',
    transparent: false,
    inspect(analyzer, args) {
      const names = isNameLike(analyzer.shell.stdin) && !args.has('-a --arg-file');
      const [replace] = args.find('-I -J -i --replace');
      if (args.operands.length === 0) return;
      if (!replace) return analyzer.runCommand([...args.operands, names ? ANY_NAMES : ANY_WORDS]);
      analyzer.runCommand(
        args.operands.map((word) => word.replaceAll(replace.value || '{}', names ? ANY_NAMES : ANY_TEXT)),
      );
    },
  },
);

const PARALLEL = defineWrapper('-j --jobs -n -N -a -S --delay --timeout --halt --colsep --tagstring', {
  does: 'run',
  transparent: false,
  inspect(analyzer, { operands }) {
    const end = operands.findIndex((word) => word.startsWith(':::'));
    const command = (end < 0 ? operands : operands.slice(0, end)).join(' ');
    const filled = command.replace(/\{[\d./#%]*\}/g, ANY_NAMES);
    analyzer.runScript(filled === command ? `${command} ${ANY_NAMES}` : filled);
  },
});

const SHELL: ProgramSpec = {
  role: 'shell',
  ordered: true,
  transparent: true,
  inspect(analyzer, { words }) {
    // `+o name` and `+x` are options too.
    const args = new ParsedArguments(
      words.map((word) => word.replace(/^\+(?=[a-z]+$)/i, '-')),
      { valued: '-o -O --rcfile --init-file', ordered: true },
    );
    const [first, ...rest] = args.operands;
    if (args.has('--rcfile --init-file')) analyzer.addEffect('script');
    if (args.has('-c')) return analyzer.runScript(first ?? ANY_TEXT, rest.slice(1));
    if (args.surelyHas('-n') && !args.has('-i') && !words.includes('+n')) return;
    if (first !== undefined && first !== '-' && !args.has('-s') && !first.startsWith('/dev/'))
      return analyzer.addEffect(args.mayHideOption ? 'opaque' : 'script');
    analyzer.runScript(analyzer.command.input ?? ANY_TEXT, args.operands);
  },
};

const defineScriptWrapper = (valued: string, rest: ProgramSpec = {}): ProgramSpec =>
  defineWrapper(valued, {
    inspect: (analyzer, { operands }) => analyzer.runScript(operands.join(' ')),
    ...rest,
  });

export const WRAPPERS = defineTable({
  'sh bash zsh dash ksh ash mksh': SHELL,
  'env genv': ENV,
  'cross-env': { ...ENV, does: 'run' },
  'xargs gxargs': XARGS,
  parallel: PARALLEL,
  'timeout gtimeout': defineWrapper('-k --kill-after -s --signal', {}, 1),
  time: defineWrapper('-f --format -o --output', { options: { '-o --output': 'writes value' } }),
  nice: defineWrapper('-n --adjustment'),
  ionice: defineWrapper('-c --class -n --classdata', { options: { '-p -P -u --pid': 'run' } }),
  stdbuf: defineWrapper('-i --input -o --output -e --error'),
  exec: defineWrapper('-a'),
  'unbuffer chronic busybox noglob nocorrect': defineWrapper(),
  setsid: defineWrapper('', { transparent: false }),
  caffeinate: defineWrapper('-t -w'),
  // Without a terminal it leaves no `nohup.out`, but a host may give it one.
  nohup: defineWrapper('', {
    does: 'scratch',
    inspect: (analyzer, { operands }) => analyzer.runCommand(operands),
  }),
  'taskset chrt': defineWrapper('', { does: 'run' }, 1),
  chroot: defineWrapper('', { does: 'run', transparent: false }, 1),
  'sudo doas': defineWrapper('-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t', {
    does: 'elevate',
    options: { '-D --chdir': 'enters value', '-e --edit': 'write' },
    inspect(analyzer, args) {
      if (!runAfterVariables(analyzer, args.operands) && args.has('-s -i --shell --login'))
        analyzer.addEffect('opaque');
    },
  }),
  'su runuser': {
    does: 'elevate',
    valued: '-c --command -s -g -u',
    inspect: (analyzer, args) => analyzer.runScript(args.values('-c --command')[0] ?? ANY_TEXT),
  },
  watch: defineScriptWrapper('-n --interval -q --equexit', { transparent: false }),
  flock: defineWrapper('-w --timeout -E --conflict-exit-code', {
    does: 'run',
    inspect(analyzer, { operands: [, ...command] }) {
      if (command[0] === '-c' || command[0] === '--command') analyzer.runScript(command[1] ?? ANY_TEXT);
      else analyzer.runCommand(command);
    },
  }),
  script: {
    does: 'run',
    valued: '-c --command',
    options: { '-c --command': 'runs value' },
    inspect(analyzer, { operands: [log = 'typescript', ...command] }) {
      analyzer.addFileOperation('write', log);
      analyzer.runCommand(command);
    },
  },
  'strace ltrace': defineLauncher('-e -o -p -s -u -E -P', { options: { '-o': 'writes value' } }),
  'valgrind fakeroot proxychains': defineLauncher(),
  'unshare nsenter entr': defineLauncher('', { transparent: false }),
  'xvfb-run': defineLauncher('-n -s --server-args -f -e -w'),
  'dotenv env-cmd': defineLauncher('-e -f -v -c --file'),
  'hyperfine concurrently': {
    does: 'run',
    valued:
      '-w --warmup -r --runs -m -M -n --names -c -p --prepare -s --setup --cleanup --export-json --export-markdown',
    options: {
      '--prepare --setup --cleanup': 'runs value',
      '--export-json --export-markdown': 'writes value',
    },
    inspect: (analyzer, { operands }) => operands.forEach((text) => analyzer.runScript(text)),
  },
});
