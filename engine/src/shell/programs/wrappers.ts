import type { Call } from '../call.ts';
import { Arguments } from '../options.ts';
import { isNameLike } from '../scope.ts';
import { NAMES, TEXT, WORDS } from '../words.ts';
import { assign } from './builtins.ts';
import { family, launcher, table, wrapper, type Spec } from './table.ts';

/** Runs what follows the leading `NAME=value` words, and says whether there was anything. */
function runAfterVariables(call: Call, operands: readonly string[]): boolean {
  const start = operands.findIndex((word) => word !== '-' && !/^[^=]+=/.test(word));
  for (const word of start < 0 ? operands : operands.slice(0, start)) {
    const equals = word.indexOf('=');
    if (equals > 0) assign(call, word.slice(0, equals), word.slice(equals + 1), false);
  }
  if (start >= 0) call.run(operands.slice(start));
  return start >= 0;
}

const ENV = wrapper('-u --unset -C --chdir -S --split-string -P -a --argv0', {
  options: { '-C --chdir': 'enters value' },
  inspect(call, args) {
    const [split] = args.values('-S --split-string');
    if (split !== undefined) call.script(['env', split, ...args.operands].join(' '));
    else if (!runAfterVariables(call, args.operands)) call.dumpsEnvironment();
  },
});

const XARGS = wrapper(
  '-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -R -s -S --max-chars --process-slot-var',
  {
    attached: '-i -e -l',
    role: 'filter',
    inspect(call, args) {
      const names = isNameLike(call.shell.stdin) && !args.has('-a --arg-file');
      const [replace] = args.find('-I -J -i --replace');
      if (args.operands.length === 0) return;
      if (!replace) return call.run([...args.operands, names ? NAMES : WORDS]);
      call.run(args.operands.map((word) => word.replaceAll(replace.value || '{}', names ? NAMES : TEXT)));
    },
  },
);

const PARALLEL = wrapper('-j --jobs -n -N -a -S --delay --timeout --halt --colsep --tagstring', {
  does: 'run',
  inspect(call, { operands }) {
    const end = operands.findIndex((word) => word.startsWith(':::'));
    const command = (end < 0 ? operands : operands.slice(0, end)).join(' ');
    const filled = command.replace(/\{[\d./#%]*\}/g, NAMES);
    call.script(filled === command ? `${command} ${NAMES}` : filled);
  },
});

const SHELL: Spec = {
  role: 'shell',
  ordered: true,
  inspect(call, { words }) {
    // `+o name` and `+x` are options too.
    const args = new Arguments(
      words.map((word) => word.replace(/^\+(?=[a-z]+$)/i, '-')),
      { valued: '-o -O --rcfile --init-file', ordered: true },
    );
    const [first, ...rest] = args.operands;
    if (args.has('--rcfile --init-file')) call.does('script');
    if (args.has('-c')) return call.script(first ?? TEXT, rest.slice(1));
    if (args.surelyHas('-n') && !args.has('-i') && !words.includes('+n')) return;
    if (first !== undefined && first !== '-' && !args.has('-s') && !first.startsWith('/dev/'))
      return call.does(args.doubtful ? 'opaque' : 'script');
    call.script(call.step.input ?? TEXT, args.operands);
  },
};

const joined = (valued: string, rest: Spec = {}): Spec =>
  wrapper(valued, { inspect: (call, { operands }) => call.script(operands.join(' ')), ...rest });

export const WRAPPERS = table({
  'sh bash zsh dash ksh ash mksh': SHELL,
  'env genv': ENV,
  'cross-env': { ...ENV, does: 'run' },
  'xargs gxargs': XARGS,
  parallel: PARALLEL,
  'timeout gtimeout': wrapper('-k --kill-after -s --signal', {}, 1),
  time: wrapper('-f --format -o --output', { options: { '-o --output': 'writes value' } }),
  nice: wrapper('-n --adjustment'),
  ionice: wrapper('-c --class -n --classdata', { options: { '-p -P -u --pid': 'run' } }),
  stdbuf: wrapper('-i --input -o --output -e --error'),
  exec: wrapper('-a'),
  'setsid unbuffer chronic busybox noglob nocorrect': wrapper(),
  caffeinate: wrapper('-t -w'),
  // Without a terminal it leaves no `nohup.out`, but a host may give it one.
  nohup: wrapper('', { does: 'scratch', inspect: (call, { operands }) => call.run(operands) }),
  'taskset chrt chroot': wrapper('', { does: 'run' }, 1),
  'sudo doas': wrapper('-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t', {
    does: 'elevate',
    options: { '-D --chdir': 'enters value', '-e --edit': 'write' },
    inspect(call, args) {
      if (!runAfterVariables(call, args.operands) && args.has('-s -i --shell --login')) call.does('opaque');
    },
  }),
  'su runuser': {
    does: 'elevate',
    valued: '-c --command -s -g -u',
    inspect: (call, args) => call.script(args.values('-c --command')[0] ?? TEXT),
  },
  watch: joined('-n --interval -q --equexit'),
  flock: wrapper('-w --timeout -E --conflict-exit-code', {
    does: 'run',
    inspect(call, { operands: [, ...command] }) {
      if (command[0] === '-c' || command[0] === '--command') call.script(command[1] ?? TEXT);
      else call.run(command);
    },
  }),
  script: {
    does: 'run',
    valued: '-c --command',
    options: { '-c --command': 'runs value' },
    inspect(call, { operands: [log = 'typescript', ...command] }) {
      call.touch('write', log);
      call.run(command);
    },
  },
  'strace ltrace': launcher('-e -o -p -s -u -E -P', { options: { '-o': 'writes value' } }),
  'valgrind fakeroot unshare nsenter proxychains entr': launcher(),
  'xvfb-run': launcher('-n -s --server-args -f -e -w'),
  'dotenv env-cmd': launcher('-e -f -v -c --file'),
  'hyperfine concurrently': {
    does: 'run',
    valued:
      '-w --warmup -r --runs -m -M -n --names -c -p --prepare -s --setup --cleanup --export-json --export-markdown',
    options: {
      '--prepare --setup --cleanup': 'runs value',
      '--export-json --export-markdown': 'writes value',
    },
    inspect: (call, { operands }) => operands.forEach((text) => call.script(text)),
  },
  'nix-shell': { does: 'run', valued: '--run --command', options: { '--run --command': 'runs value' } },
  direnv: family({ exec: wrapper('', { does: 'run' }, 1) }),
  'mise asdf rbenv pyenv fnm volta nvm': family({
    'exec x run': {
      does: 'run',
      ordered: true,
      inspect: (call, { words, operands }) =>
        call.run(words.includes('--') ? words.slice(words.indexOf('--') + 1) : operands),
    },
    'ls list current which versions version': 'read',
    'install uninstall': 'edit',
  }),
  'tmux screen at batch': {
    does: 'opaque',
    inspect(call, { operands }) {
      for (const word of operands) if (call.knows(word.split(' ', 1)[0] ?? '')) call.run(word.split(' '));
    },
  },
});
