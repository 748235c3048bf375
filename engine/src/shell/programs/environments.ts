// Programs that run another command in a prepared environment, with shorter output, or in a terminal of its own.
import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { ANY_TEXT } from '../words.ts';
import {
  classifyTaskName,
  defineSubcommands,
  defineTable,
  defineTaskRunner,
  defineWrapper,
} from './table.ts';

/** A wrapper whose command follows `--`, or else its own options and `skip` operands. */
const defineSeparatedWrapper = (valued = '', rest: ProgramSpec = {}, skip = 0): ProgramSpec =>
  defineWrapper(valued, {
    inspect(analyzer, args) {
      const { words, operands } = args;
      const [script] = args.values('--command');
      const own = words.indexOf('--');
      const startsAtOperand =
        own < 0 ||
        (skip === 0 &&
          analyzer.isKnownProgram(operands[0] ?? '') &&
          args.separator === undefined &&
          !analyzer.isKnownProgram(words[own + 1] ?? ''));
      const command = startsAtOperand ? operands.slice(skip) : words.slice(own + 1);
      if (script !== undefined) analyzer.runScript(script);
      else if (command.length === 0) analyzer.addEffect('run');
      else analyzer.runCommand(command);
    },
    ...rest,
  });

/** These also hand over secrets or reach a server. */
const WITH_SECRETS = defineSeparatedWrapper('-p --project -c --config --env --env-file', { does: 'run' });

const NIX_SHELL: ProgramSpec = {
  role: 'shell',
  transparent: true,
  inspect(analyzer, { words }) {
    const at = words.findIndex((word) => word === '-c' || word === '--command');
    if (at < 0) analyzer.addEffect('run');
    else analyzer.runCommand(words.slice(at + 1));
  },
};

const runsOneTask = (analyzer: ProgramAnalyzer, { operands: [name = ''] }: ParsedArguments): void =>
  analyzer.addEffect(classifyTaskName(name));

/** `devbox run test` names a script of the project, and `devbox run git status` a command. */
const DEVBOX_RUN = defineWrapper('-c --config -e --env --env-file --environment', {
  inspect(analyzer, args) {
    const [name = '', ...rest] = args.operands;
    if (name.includes(' ')) analyzer.runScript(args.operands.join(' '));
    else if (name !== 'test' && name !== 'install' && analyzer.isKnownProgram(name))
      analyzer.runCommand([name, ...rest]);
    else runsOneTask(analyzer, args);
  },
});

const VERSION_MANAGER = {
  'ls list current which where versions version': 'read',
  'install uninstall': 'edit',
} as const;
const MISE_FOLDER = { '-C --cd': 'enters value' } as const;
const MISE_EXEC = defineSeparatedWrapper('-C --cd -c --command -j --jobs -E --env', {
  options: { ...MISE_FOLDER, '-c': 'runs value' },
});
const MISE_TASK = defineTaskRunner('-C --cd -j --jobs -E --env', { ordered: true, inspect: runsOneTask });

const RTK_WRAPPER = defineWrapper('', {
  inspect: (analyzer, { operands }) =>
    operands.length === 1 ? analyzer.runScript(operands[0] ?? '') : analyzer.runCommand(operands),
});

/** Text typed into a terminal is a command line, and so is the one that a new window starts with. */
const TERMINAL: ProgramSpec = {
  does: 'opaque',
  inspect(analyzer, { operands }) {
    for (const word of operands)
      if (analyzer.isKnownProgram(word.split(' ', 1)[0] ?? '')) analyzer.runCommand(word.split(' '));
  },
};

/** In tmux, `;` starts another command, and `#(…)` in a format runs a shell. */
const TMUX_QUERY: ProgramSpec = {
  does: 'read',
  inspect(analyzer, args) {
    if (args.words.some((word) => word.endsWith(';') || word.includes('#(') || word.includes(ANY_TEXT)))
      analyzer.applyProgram(TERMINAL, args.words);
  },
};

export const ENVIRONMENTS = defineTable({
  rtk: defineSubcommands(
    {
      'read smart json log deps gain discover': 'read',
      'proxy run test err summary': RTK_WRAPPER,
      lint: { does: 'run', options: { '--fix': 'edit' } },
      format: { does: 'edit', unless: { '--check': 'run' } },
      init: 'forbidden',
    },
    { otherwise: defineWrapper() },
  ),
  'mise rtx': defineSubcommands(
    {
      ...VERSION_MANAGER,
      'exec x': MISE_EXEC,
      'run r': MISE_TASK,
      'doctor ls-remote outdated registry bin-paths help': 'read',
      env: { inspect: (analyzer) => analyzer.markEnvironmentDump() },
      tasks: defineSubcommands({ 'ls info deps': 'read', 'run r': MISE_TASK }, { otherwise: 'edit' }),
      'use upgrade': 'edit',
    },
    { valued: '-C --cd -E --env', options: MISE_FOLDER, otherwise: MISE_TASK },
  ),
  'asdf rbenv pyenv nodenv goenv': defineSubcommands({ ...VERSION_MANAGER, exec: defineWrapper() }),
  'fnm volta nvm proto': defineSubcommands({
    ...VERSION_MANAGER,
    'exec x run': defineSeparatedWrapper('--using --node --npm --yarn', { does: 'run' }),
  }),
  nix: defineSubcommands(
    { 'develop shell': NIX_SHELL, fmt: 'edit', flake: defineSubcommands({ 'update lock init new': 'edit' }) },
    { valued: '--extra-experimental-features --experimental-features' },
  ),
  'nix-shell': {
    role: 'shell',
    transparent: true,
    valued: '--run --command',
    inspect: (analyzer, args) => {
      const [script] = args.values('--run --command');
      if (script === undefined) analyzer.addEffect('run');
      else analyzer.runScript(script);
    },
  },
  devbox: defineSubcommands({
    run: DEVBOX_RUN,
    'list info version': 'read',
    'add rm install update init': 'edit',
  }),
  devenv: defineSubcommands({ shell: defineSeparatedWrapper() }),
  flox: defineSubcommands({ activate: defineSeparatedWrapper('-d --dir') }),
  direnv: defineSubcommands({ exec: defineWrapper('', {}, 1), 'status version': 'read' }),
  'op doppler infisical dotenvx': defineSubcommands({ run: WITH_SECRETS }),
  'aws-vault': defineSubcommands({ exec: defineSeparatedWrapper('', { does: 'run' }, 1) }),
  'pkgx xcrun': defineWrapper('--sdk', { does: 'run' }),
  tmux: defineSubcommands(
    {
      [`ls list-sessions list-windows lsw list-panes lsp list-clients list-keys list-buffers has-session has capture-pane
        capturep display-message display show-options show show-buffer info`]: TMUX_QUERY,
    },
    {
      valued: '-L -S -f',
      options: { '-c -f': 'opaque' },
      otherwise: TERMINAL,
      bare: {},
      inspect(analyzer, args) {
        if (args.operands.length === 0 && !args.surelyHas('-V')) analyzer.addEffect('opaque');
      },
    },
  ),
  screen: {
    wholeNames: true,
    inspect(analyzer, args) {
      if (!/^-(?:ls|list)$/.test(args.words.join(' '))) analyzer.applyProgram(TERMINAL, args.words);
    },
  },
  'at batch': TERMINAL,
});
