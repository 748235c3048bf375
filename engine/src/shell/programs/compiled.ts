import type { ProgramSpec } from '../model.ts';
import { defineInterpreter } from './interpreters.ts';
import {
  analyzeTasks,
  defineSubcommands,
  defineFormatter,
  defineLauncher,
  defineLinter,
  defineTable,
  classifyTaskName,
  defineTaskRunner,
} from './table.ts';

/** `cargo fmt -- --check` hands the flag on to rustfmt. */
const CARGO_FMT: ProgramSpec = {
  inspect: (analyzer, { words }) => analyzer.addEffect(words.includes('--check') ? 'run' : 'edit'),
};

const CARGO = defineSubcommands(
  {
    'version help locate-project pkgid read-manifest verify-project': 'read',
    // Without these flags they may write Cargo.lock.
    'tree metadata': { does: 'run', unless: { '--locked --frozen --no-deps': 'read' } },
    fmt: CARGO_FMT,
    clippy: { does: 'run', options: { '--fix': 'edit' } },
    'fix add remove rm update upgrade install uninstall new init vendor clean generate-lockfile set-version':
      'edit',
    insta: defineSubcommands({
      'accept review reject': 'edit',
      test: { does: 'run', options: { '--accept': 'edit' } },
    }),
    'publish yank owner login release': 'publish',
    watch: { does: 'run', valued: '-s --shell -x', options: { '-s --shell': 'runs value' } },
  },
  {
    valued: '-C -Z --config --color --manifest-path',
    otherwise: {
      transparent: true,
      inspect(analyzer, { words: [first = '', ...rest] }) {
        if (first.startsWith('+')) analyzer.runCommand(['cargo', ...rest]);
        else analyzer.addEffect('run');
      },
    },
  },
);

const GO_BUILD: ProgramSpec = {
  does: 'run',
  wholeNames: true,
  valued: '-exec -toolexec -run -o',
  options: { '-exec -toolexec': 'runs value', '-update -fix': 'edit' },
};

const GO = defineSubcommands(
  {
    'version help doc': { does: 'read', wholeNames: true, options: { '-http': 'run' } },
    list: { does: 'read', wholeNames: true, options: { '-mod --mod -export -toolexec': 'run' } },
    env: { does: 'read', wholeNames: true, options: { '-w -u --w --u': 'outside' } },
    'build test vet run': GO_BUILD,
    mod: defineSubcommands(
      {
        'graph why': 'read',
        'verify download': 'run',
        tidy: { does: 'edit', wholeNames: true, unless: { '-diff': 'run' } },
      },
      { otherwise: 'edit' },
    ),
    'fmt fix generate get install clean work': 'edit',
  },
  { wholeNames: true, valued: '-C' },
);

const MAVEN: ProgramSpec = {
  does: 'run',
  unless: { '-v -version': 'read' },
  wholeNames: true,
  valued: '-pl --projects -f --file -P -s --settings -T -rf -D',
  inspect(analyzer, { operands }) {
    for (const goal of operands) {
      if (/^(?:deploy|release:|site-deploy)|:(?:deploy|push)/.test(goal)) analyzer.addEffect('publish');
      else if (/:(?:apply|format|set|use-|update-|generate|wrapper)|^rewrite:run/.test(goal))
        analyzer.addEffect('edit');
    }
  },
};

const GRADLE: ProgramSpec = {
  does: 'run',
  unless: { '-v': 'read' },
  valued: '-p --project-dir -x --exclude-task --tests -b -c -I -P -D',
  options: { '--write-locks': 'edit' },
  inspect(analyzer, { operands }) {
    for (const path of operands) {
      const name = path.slice(path.lastIndexOf(':') + 1);
      // `clean` only empties the build folder, and is part of an ordinary build.
      if (name !== 'clean')
        analyzer.addEffect(name === 'wrapper' || name === 'init' ? 'edit' : classifyTaskName(name));
    }
  },
};

export const COMPILED = defineTable({
  'cargo cross': CARGO,
  rustfmt: defineFormatter('--check', '--edition --config --config-path --emit'),
  rustup: defineSubcommands(
    {
      'show which': 'read',
      run: {
        ordered: true,
        does: 'run',
        inspect: (analyzer, { operands }) => analyzer.runCommand(operands.slice(1)),
      },
      'toolchain target component': defineSubcommands({ list: 'read' }, { otherwise: 'edit' }),
    },
    { otherwise: 'edit' },
  ),
  go: GO,
  'gofmt goimports gofumpt shfmt': {
    does: 'read',
    wholeNames: true,
    valued: '-r -local -i',
    options: { '-w --w --write': 'formats operands', '-cpuprofile': 'write' },
  },
  'golangci-lint': defineSubcommands({ run: defineLinter('--fix'), fmt: defineFormatter('--diff') }),
  goreleaser: defineSubcommands({ 'check build': 'run' }, { otherwise: 'publish', bare: 'publish' }),
  'mvn mvnw mvnd': MAVEN,
  rustc: {
    valued: '--print',
    // Given a source file, it compiles even when asked to print.
    inspect(analyzer, args) {
      const asks = args.surelyHas('-V --version --print') && !args.values('--print').join().includes('=');
      analyzer.addEffect(asks && args.operands.length === 0 ? 'read' : 'run');
    },
  },
  'gradle gradlew': GRADLE,
  'sbt ant lein mill bazel bazelisk ninja just task rake mage': defineTaskRunner('-f -C -j'),
  'make gmake': defineTaskRunner('-C --directory -f --file -I -o -W --eval -E', {
    options: { '--eval -E': 'inline', '-t --touch': 'edit', '-p --print-data-base': 'dumps environment' },
    inspect(analyzer, args) {
      if (args.values('-f --file').some((file) => file === '-' || file.startsWith('/dev/')))
        analyzer.addEffect('inline');
      if (!args.surelyHas('-n --dry-run --just-print')) analyzeTasks(analyzer, args);
    },
  }),
  'java javac': {
    inspect(analyzer, { words }) {
      if (words.join() === '-version') return;
      const runsSource =
        analyzer.command.canonical[0] === 'java' && words.some((word) => word.endsWith('.java'));
      analyzer.addEffect(runsSource ? 'script' : 'run');
    },
  },
  javap: 'read',
  'google-java-format': defineLinter('-i -r --replace'),
  ktlint: defineLinter('-F --format'),
  'scalafmt swiftformat': defineFormatter('--test --check --lint'),
  'gcc g++ cc c++ clang clang++ kotlinc scalac ctest meson staticcheck rspec phpunit': 'run',
  cmake: {
    does: 'run',
    inspect(analyzer, { words: [first, ...rest] }) {
      if (first === '-P') analyzer.addEffect('script');
      if (first === '--install') analyzer.addEffect('edit');
      if (first === '-E' && !/^(?:echo|capabilities|sha\d+sum|compare_files)$/.test(rest[0] ?? ''))
        analyzer.addEffect('write');
    },
  },
  'clang-format': { ...defineLinter('-i'), wholeNames: true },
  'clang-tidy': { ...defineLinter('-fix --fix --fix-errors'), wholeNames: true },
  dotnet: defineSubcommands({
    format: defineFormatter('--verify-no-changes'),
    'add remove new restore tool': 'edit',
    nuget: defineSubcommands({ 'push delete': 'publish' }),
  }),
  'swift zig dart flutter mix': defineTaskRunner(),
  'bundle bundler': defineSubcommands(
    { exec: defineLauncher(), 'list show info': 'read', 'check outdated': 'run' },
    { otherwise: 'edit', bare: 'edit' },
  ),
  gem: defineSubcommands(
    { 'list info which env contents': 'read', 'push yank owner': 'publish', build: 'run' },
    { otherwise: 'edit' },
  ),
  rubocop: defineLinter('-a -A -x --autocorrect --autocorrect-all --auto-correct --fix-layout'),
  rails: defineSubcommands(
    {
      'test routes server s about': 'run',
      'runner r console c': 'inline',
      'db:drop db:reset destroy d': 'destroy',
    },
    { otherwise: 'edit' },
  ),
  composer: defineSubcommands(
    {
      'show info licenses': 'read',
      'test validate audit outdated': 'run',
      'run run-script': defineTaskRunner(),
      exec: defineLauncher(),
    },
    { otherwise: 'edit' },
  ),
  'runghc runhaskell': defineInterpreter('-e'),
});
