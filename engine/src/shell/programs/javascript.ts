import type { Call } from '../call.ts';
import type { Arguments } from '../options.ts';
import { TEXT, isKnown } from '../words.ts';
import { describeSource, interpreter } from './interpreters.ts';
import {
  family,
  formatter,
  launcher,
  linter,
  table,
  taskKind,
  tasks,
  type Program,
  type Spec,
} from './table.ts';

const INLINE = '-e --eval -p --print';
const NODE = interpreter(INLINE, {
  whole: '--test',
  valued:
    '-r --require --import --loader --experimental-loader -C --conditions --env-file --input-type --run -P --project --tsconfig',
  inspect(call, args) {
    const [task] = args.values('--run');
    if (args.values('-r --require --import --loader').some((name) => name.startsWith('data:')))
      call.does('inline');
    if (args.has(INLINE)) call.does('inline');
    else if (task !== undefined) call.does(taskKind(task));
    else if (args.surelyHas('--test')) call.does(args.has('--test-update-snapshots') ? 'edit' : 'run');
    else if (args.surelyHas('-c --check')) call.does(args.options.length === 1 ? 'read' : 'run');
    else describeSource(call, args, INLINE);
  },
});

const MENDS = /^(?:--fix|--write|-u|--update|--update-?[sS]napshots?)$/;

function packageScript(call: Call, { operands: [name], words }: Arguments): void {
  if (name === undefined) return;
  call.does(isKnown(name) ? taskKind(name) : 'opaque');
  if (words.some((word) => MENDS.test(word))) call.does('edit');
}

const WHERE =
  '--prefix -C --dir --cwd -w --workspace -F --filter --registry --loglevel --userconfig --cache --tag';
const SCRIPT: Spec = { valued: WHERE, inspect: packageScript };
const TEST: Spec = {
  does: 'run',
  options: { '-u --update --updateSnapshot --update-snapshots --fix': 'edit' },
};
const EXEC = launcher(`-p --package -c --call ${WHERE}`, { options: { '-c --call': 'runs value' } });

/** `yarn jest` and `pnpm eslint` run a script of that name, or else the program. */
const SCRIPT_OR_PROGRAM: Spec = {
  ordered: true,
  inspect(call, args) {
    packageScript(call, args);
    if (args.operands.length > 0 && call.knows(args.operands[0] ?? '')) call.run(args.operands);
  },
};

const COMMON: Record<string, Program> = {
  'ls list ll la why explain root prefix bin help query licenses view info show v outdated search get':
    'read',
  'ping whoami fund doctor': 'network',
  audit: { does: 'network', operands: 'edit', options: { '--fix': 'edit' } },
  'test t tst': TEST,
  'start stop restart': 'run',
  [`install i in add ci clean-install install-test it uninstall remove rm un r unlink link ln update up upgrade
    dedupe prune rebuild init create import patch patch-commit shrinkwrap set approve-builds`]: 'edit',
  pack: { does: 'edit', unless: { '--dry-run': 'run' } },
  version: { operands: 'edit', options: { '--major --minor --patch --new-version': 'edit' } },
  'config c pkg': family({ 'get list ls': 'read' }, { otherwise: 'edit' }),
  'cache store': family({ 'ls dir path list': 'read' }, { otherwise: 'edit' }),
  'publish unpublish deprecate dist-tag owner access token login adduser logout team org star deploy':
    'publish',
  'exec x dlx': EXEC,
};

const manager = (rows: Record<string, Program>, rest: Spec = {}): Spec =>
  family({ ...COMMON, ...rows }, { valued: WHERE, otherwise: SCRIPT_OR_PROGRAM, ...rest });

/** Goes on with the same program after some words, as in `yarn workspace web test`. */
const again = (name: string, skip: number): Spec => ({
  ordered: true,
  valued: '--from --include --exclude -j',
  does: 'run',
  inspect: (call, { operands }) => call.run([name, ...operands.slice(skip)]),
});

const YARN = manager(
  {
    run: SCRIPT_OR_PROGRAM,
    workspace: again('yarn', 1),
    'npm global': again('yarn', 0),
    workspaces: family({ 'list info': 'read', foreach: again('yarn', 0), run: SCRIPT }),
  },
  {
    bare: {},
    inspect(call, args) {
      if (args.operands.length === 0 && !args.surelyHas('-v')) call.does('edit');
    },
  },
);

const BUN_RUN: Spec = {
  ordered: true,
  inspect(call, args) {
    if (args.operands[0] === '-' || args.has(INLINE)) call.does('inline');
    else if (/\.[cm]?[jt]sx?$/.test(args.operands[0] ?? '')) describeSource(call, args, INLINE);
    else call.follow(SCRIPT_OR_PROGRAM, args.words);
  },
};

const BIOME = linter('--write --fix --apply --apply-unsafe', '--config-path --reporter');

export const JAVASCRIPT = table({
  'node nodejs tsx ts-node babel-node vite-node esno zx jiti': NODE,
  npm: manager(
    { 'run run-script rum urn': SCRIPT, explore: 'opaque' },
    {
      // npm takes any unambiguous start of a command.
      otherwise: {
        inspect: (call, { operands: [name = TEXT] }) =>
          call.does(/^(?:pu|unp|dep)/.test(name) ? 'publish' : 'edit'),
      },
    },
  ),
  pnpm: manager(
    { 'run run-script': SCRIPT, 'recursive multi m': again('pnpm', 0) },
    { valued: WHERE.replace(' -w', '') },
  ),
  'yarn yarnpkg': YARN,
  bun: manager(
    {
      run: BUN_RUN,
      build: 'run',
      exec: { inspect: (call, { operands }) => call.script(operands.join(' ')) },
      repl: 'inline',
      pm: family({ 'ls bin': 'read' }, { otherwise: 'edit' }),
    },
    { otherwise: BUN_RUN, options: { [INLINE]: 'inline' } },
  ),
  'npx pnpx bunx corepack': EXEC,
  deno: family(
    {
      'test check bench doc info coverage compile': 'run',
      lint: linter('--fix'),
      fmt: formatter('--check'),
      task: SCRIPT,
      run: interpreter('--eval'),
      'eval repl': 'inline',
      'publish deploy': 'publish',
      'add remove install uninstall init upgrade': 'edit',
    },
    { otherwise: 'script', bare: 'inline' },
  ),
  prettier: linter(
    '-w --write',
    '--config --ignore-path --parser --plugin --log-level --print-width --tab-width --trailing-comma',
  ),
  'eslint oxlint stylelint standard xo tslint markdownlint markdownlint-cli2': {
    ...linter(
      '--fix',
      '-c --config --ext --rule -f --format --max-warnings --ignore-pattern -o --output-file',
    ),
    options: { '--fix': 'formats operands', '-o --output-file': 'writes value', '--init': 'edit' },
  },
  biome: family({ 'check lint format': BIOME, 'init migrate': 'edit' }),
  dprint: family({ fmt: formatter('--check') }),
  'tsc vue-tsc': {
    wholeNames: true,
    options: { '--init': 'edit' },
    inspect: (call, { words }) => call.does(words.join() === '-v' ? 'read' : 'run'),
  },
  'jest vitest mocha ava tap karma cypress': TEST,
  playwright: family({ test: TEST, 'install install-deps codegen': 'edit' }),
  'vite webpack rollup esbuild parcel next nuxt astro tsup swc svelte-check knip madge': 'run',
  'nyc c8': launcher('-r --reporter -x --exclude -n --include'),
  'turbo nx gulp grunt npm-run-all run-s run-p': tasks('--filter -F'),
  lerna: family({ publish: 'publish', 'version bootstrap add clean': 'edit', exec: EXEC, run: SCRIPT }),
  changeset: family({ publish: 'publish', status: 'run' }, { otherwise: 'edit', bare: 'edit' }),
  'semantic-release release-it np gh-pages vsce': 'publish',
  'jscodeshift lint-staged sort-package-json husky standard-version': 'edit',
  'replace-in-file replace-in-files': 'write',
  'ncu npm-check-updates': { does: 'network', options: { '-u --upgrade': 'edit' } },
  prisma: family(
    {
      'validate version studio': 'run',
      migrate: family({ reset: 'destroy', 'status diff': 'run', deploy: 'publish' }, { otherwise: 'edit' }),
      db: { does: 'edit', options: { '--force-reset --accept-data-loss': 'destroy' } },
    },
    { otherwise: 'edit' },
  ),
});
