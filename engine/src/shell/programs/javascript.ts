import type { ParsedArguments } from '../arguments.ts';
import type { Program, ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { ANY_TEXT, isKnown } from '../words.ts';
import { analyzeSource, defineInterpreter } from './interpreters.ts';
import {
  defineSubcommands,
  defineFormatter,
  defineLauncher,
  defineLinter,
  defineTable,
  classifyTaskName,
  defineTaskRunner,
} from './table.ts';

const INLINE = '-e --eval -p --print';
const NODE = defineInterpreter(INLINE, {
  whole: '--test',
  transparent: true,
  valued:
    '-r --require --import --loader --experimental-loader -C --conditions --env-file --input-type --run -P --project --tsconfig',
  inspect(analyzer, args) {
    const [task] = args.values('--run');
    if (args.values('-r --require --import --loader').some((name) => name.startsWith('data:')))
      analyzer.addEffect('inline');
    if (args.has(INLINE)) analyzer.addEffect('inline');
    else if (task !== undefined) analyzer.addEffect(classifyTaskName(task));
    else if (args.surelyHas('--test'))
      analyzer.addEffect(args.has('--test-update-snapshots') ? 'edit' : 'run');
    else if (args.surelyHas('-c --check')) analyzer.addEffect(args.options.length === 1 ? 'read' : 'run');
    else analyzeSource(analyzer, args, INLINE);
  },
});

const FIXING_OPTION = /^(?:--fix|--write|-u|--update|--update-?[sS]napshots?)$/;

function analyzePackageScript(analyzer: ProgramAnalyzer, { operands: [name], words }: ParsedArguments): void {
  if (name === undefined) return;
  analyzer.addEffect(isKnown(name) ? classifyTaskName(name) : 'opaque');
  if (words.some((word) => FIXING_OPTION.test(word))) analyzer.addEffect('edit');
}

const MANAGER_VALUED =
  '--prefix -C --dir --cwd -w --workspace -F --filter --registry --loglevel --userconfig --cache --tag';
const SCRIPT: ProgramSpec = { valued: MANAGER_VALUED, inspect: analyzePackageScript };
const TEST: ProgramSpec = {
  does: 'run',
  options: { '-u --update --updateSnapshot --update-snapshots --fix': 'edit' },
};
const EXEC = defineLauncher(`-p --package -c --call ${MANAGER_VALUED}`, {
  options: { '-c --call': 'runs value' },
  does: undefined,
  inspect(analyzer, args) {
    const [name = '', ...rest] = args.operands;
    const describesItself =
      args.options.length === 0 &&
      analyzer.isKnownProgram(name) &&
      /^--(?:help|version)$/.test(rest.join(' '));
    if (!describesItself) analyzer.addEffect('run');
    analyzer.runPackage(args);
  },
});

/** `yarn jest` and `pnpm eslint` run a script of that name, or else the program. */
const SCRIPT_OR_PROGRAM: ProgramSpec = {
  ordered: true,
  valued: '-F --filter',
  transparent: true,
  inspect(analyzer, args) {
    analyzePackageScript(analyzer, args);
    if (args.operands.length > 0 && analyzer.isKnownProgram(args.operands[0] ?? ''))
      analyzer.runCommand(args.operands);
  },
};

const COMMON: Record<string, Program> = {
  'ls list ll la why explain root prefix bin help query licenses view info show v outdated search get':
    'read',
  'ping whoami fund doctor': 'network',
  audit: { does: 'network', operands: 'edit', options: { '--fix': 'edit' } },
  'test t tst': { ...TEST, forwardsOptions: true },
  'start stop restart': { does: 'run', forwardsOptions: true },
  [`install i in add ci clean-install install-test it uninstall remove rm un r unlink link ln update up upgrade
    dedupe prune rebuild init create import patch patch-commit shrinkwrap set approve-builds`]: 'edit',
  pack: { does: 'edit', unless: { '--dry-run': 'run' } },
  version: { operands: 'edit', options: { '--major --minor --patch --new-version': 'edit' } },
  'config c pkg': defineSubcommands({ 'get list ls': 'read' }, { otherwise: 'edit' }),
  'cache store': defineSubcommands({ 'ls dir path list': 'read' }, { otherwise: 'edit' }),
  'publish unpublish deprecate login adduser logout star deploy': 'publish',
  'dist-tag owner access token team org': defineSubcommands({ 'ls list': 'read' }, { otherwise: 'publish' }),
  'exec x dlx': EXEC,
};

const definePackageManager = (rows: Record<string, Program>, rest: ProgramSpec = {}): ProgramSpec =>
  defineSubcommands(
    { ...COMMON, ...rows },
    {
      valued: MANAGER_VALUED,
      options: { '-C --dir --cwd': 'enters value' },
      otherwise: SCRIPT_OR_PROGRAM,
      ...rest,
    },
  );

/** Goes on with the same program after some words, as in `yarn workspace web test`. */
const defineRepeat = (name: string, skip: number): ProgramSpec => ({
  ordered: true,
  valued: '--from --include --exclude -j',
  does: 'run',
  inspect: (analyzer, { operands }) => analyzer.runCommand([name, ...operands.slice(skip)]),
});

const YARN = definePackageManager(
  {
    run: SCRIPT_OR_PROGRAM,
    workspace: defineRepeat('yarn', 1),
    'npm global': defineRepeat('yarn', 0),
    workspaces: defineSubcommands({ 'list info': 'read', foreach: defineRepeat('yarn', 0), run: SCRIPT }),
  },
  {
    bare: {},
    inspect(analyzer, args) {
      if (args.operands.length === 0 && !args.surelyHas('-v')) analyzer.addEffect('edit');
    },
  },
);

const BUN_RUN: ProgramSpec = {
  ordered: true,
  valued: '-F --filter',
  inspect(analyzer, args) {
    if (args.operands[0] === '-' || args.has(INLINE)) analyzer.addEffect('inline');
    else if (/\.[cm]?[jt]sx?$/.test(args.operands[0] ?? '')) analyzeSource(analyzer, args, INLINE);
    else analyzer.applyProgram(SCRIPT_OR_PROGRAM, args.words);
  },
};

const BIOME = defineLinter('--write --fix --apply --apply-unsafe', '--config-path --reporter');

export const JAVASCRIPT = defineTable({
  'node nodejs tsx ts-node babel-node vite-node esno zx jiti': NODE,
  npm: definePackageManager(
    { 'run run-script rum urn': SCRIPT, explore: 'opaque' },
    {
      // npm takes any unambiguous start of a command.
      otherwise: {
        inspect: (analyzer, { operands: [name = ANY_TEXT] }) =>
          analyzer.addEffect(/^(?:pu|unp|dep)/.test(name) ? 'publish' : 'edit'),
      },
    },
  ),
  pnpm: definePackageManager(
    { 'run run-script': SCRIPT, 'recursive multi m': defineRepeat('pnpm', 0) },
    { valued: MANAGER_VALUED.replace(' -w', '') },
  ),
  'yarn yarnpkg': YARN,
  bun: definePackageManager(
    {
      run: BUN_RUN,
      test: TEST,
      build: 'run',
      exec: { inspect: (analyzer, { operands }) => analyzer.runScript(operands.join(' ')) },
      repl: 'inline',
      pm: defineSubcommands({ 'ls bin': 'read' }, { otherwise: 'edit' }),
    },
    { otherwise: BUN_RUN, options: { [INLINE]: 'inline' } },
  ),
  'npx pnpx bunx corepack': EXEC,
  deno: defineSubcommands(
    {
      'test check bench doc info coverage compile': 'run',
      lint: defineLinter('--fix'),
      fmt: defineFormatter('--check'),
      task: SCRIPT,
      run: defineInterpreter('--eval'),
      'eval repl': 'inline',
      'publish deploy': 'publish',
      'add remove install uninstall init upgrade': 'edit',
    },
    { otherwise: 'script', bare: 'inline' },
  ),
  prettier: defineLinter(
    '-w --write',
    '--config --ignore-path --parser --plugin --log-level --print-width --tab-width --trailing-comma',
  ),
  'eslint oxlint stylelint standard xo tslint markdownlint markdownlint-cli2': {
    ...defineLinter(
      '--fix',
      '-c --config --ext --rule -f --format --max-warnings --ignore-pattern -o --output-file',
    ),
    options: { '--fix': 'formats operands', '-o --output-file': 'writes value', '--init': 'edit' },
  },
  biome: defineSubcommands({ 'check lint format': BIOME, 'init migrate': 'edit' }),
  dprint: defineSubcommands({ fmt: defineFormatter('--check') }),
  'tsc vue-tsc': {
    wholeNames: true,
    options: { '--init': 'edit' },
    inspect: (analyzer, { words }) => analyzer.addEffect(words.join() === '-v' ? 'read' : 'run'),
  },
  'jest vitest mocha ava tap karma cypress': TEST,
  playwright: defineSubcommands({ test: TEST, 'install install-deps codegen': 'edit' }),
  'vite webpack rollup esbuild parcel next nuxt astro tsup swc svelte-check knip madge': 'run',
  'nyc c8': defineLauncher('-r --reporter -x --exclude -n --include'),
  'turbo nx gulp grunt npm-run-all run-s run-p': defineTaskRunner('--filter -F'),
  lerna: defineSubcommands({
    publish: 'publish',
    'version bootstrap add clean': 'edit',
    exec: EXEC,
    run: SCRIPT,
  }),
  changeset: defineSubcommands({ publish: 'publish', status: 'run' }, { otherwise: 'edit', bare: 'edit' }),
  'semantic-release release-it np gh-pages vsce': 'publish',
  'jscodeshift lint-staged sort-package-json husky standard-version': 'edit',
  'replace-in-file replace-in-files': 'write',
  'ncu npm-check-updates': { does: 'network', options: { '-u --upgrade': 'edit' } },
  prisma: defineSubcommands(
    {
      'validate version studio': 'run',
      migrate: defineSubcommands(
        { reset: 'destroy', 'status diff': 'run', deploy: 'publish' },
        { otherwise: 'edit' },
      ),
      db: { does: 'edit', options: { '--force-reset --accept-data-loss': 'destroy' } },
    },
    { otherwise: 'edit' },
  ),
});
