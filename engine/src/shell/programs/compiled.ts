import { interpreter } from './interpreters.ts';
import {
  describeTasks,
  family,
  formatter,
  launcher,
  linter,
  table,
  taskKind,
  tasks,
  type Spec,
} from './table.ts';

/** `cargo fmt -- --check` hands the flag on to rustfmt. */
const CARGO_FMT: Spec = {
  inspect: (call, { words }) => call.does(words.includes('--check') ? 'run' : 'edit'),
};

const CARGO = family(
  {
    'version help locate-project pkgid read-manifest verify-project': 'read',
    // Without these flags they may write Cargo.lock.
    'tree metadata': { does: 'run', unless: { '--locked --frozen --no-deps': 'read' } },
    fmt: CARGO_FMT,
    clippy: { does: 'run', options: { '--fix': 'edit' } },
    'fix add remove rm update upgrade install uninstall new init vendor clean generate-lockfile set-version':
      'edit',
    insta: family({ 'accept review reject': 'edit', test: { does: 'run', options: { '--accept': 'edit' } } }),
    'publish yank owner login release': 'publish',
    watch: { does: 'run', valued: '-s --shell -x', options: { '-s --shell': 'runs value' } },
  },
  {
    valued: '-C -Z --config --color --manifest-path',
    otherwise: {
      inspect(call, { words: [first = '', ...rest] }) {
        if (first.startsWith('+')) call.run(['cargo', ...rest]);
        else call.does('run');
      },
    },
  },
);

const GO_BUILD: Spec = {
  does: 'run',
  wholeNames: true,
  valued: '-exec -toolexec -run -o',
  options: { '-exec -toolexec': 'runs value', '-update -fix': 'edit' },
};

const GO = family(
  {
    'version help doc': { does: 'read', wholeNames: true, options: { '-http': 'run' } },
    list: { does: 'read', wholeNames: true, options: { '-mod --mod -export -toolexec': 'run' } },
    env: { does: 'read', wholeNames: true, options: { '-w -u --w --u': 'outside' } },
    'build test vet run': GO_BUILD,
    mod: family(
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

const MAVEN: Spec = {
  does: 'run',
  unless: { '-v -version': 'read' },
  wholeNames: true,
  valued: '-pl --projects -f --file -P -s --settings -T -rf -D',
  inspect(call, { operands }) {
    for (const goal of operands) {
      if (/^(?:deploy|release:|site-deploy)|:(?:deploy|push)/.test(goal)) call.does('publish');
      else if (/:(?:apply|format|set|use-|update-|generate|wrapper)|^rewrite:run/.test(goal))
        call.does('edit');
    }
  },
};

const GRADLE: Spec = {
  does: 'run',
  unless: { '-v': 'read' },
  valued: '-p --project-dir -x --exclude-task --tests -b -c -I -P -D',
  options: { '--write-locks': 'edit' },
  inspect(call, { operands }) {
    for (const path of operands) {
      const name = path.slice(path.lastIndexOf(':') + 1);
      // `clean` only empties the build folder, and is part of an ordinary build.
      if (name !== 'clean') call.does(name === 'wrapper' || name === 'init' ? 'edit' : taskKind(name));
    }
  },
};

export const COMPILED = table({
  'cargo cross': CARGO,
  rustfmt: formatter('--check', '--edition --config --config-path --emit'),
  rustup: family(
    {
      'show which': 'read',
      run: { ordered: true, does: 'run', inspect: (call, { operands }) => call.run(operands.slice(1)) },
      'toolchain target component': family({ list: 'read' }, { otherwise: 'edit' }),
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
  'golangci-lint': family({ run: linter('--fix'), fmt: formatter('--diff') }),
  goreleaser: family({ 'check build': 'run' }, { otherwise: 'publish', bare: 'publish' }),
  'mvn mvnw mvnd': MAVEN,
  rustc: {
    valued: '--print',
    // Given a source file, it compiles even when asked to print.
    inspect(call, args) {
      const asks = args.surelyHas('-V --version --print') && !args.values('--print').join().includes('=');
      call.does(asks && args.operands.length === 0 ? 'read' : 'run');
    },
  },
  'gradle gradlew': GRADLE,
  'sbt ant lein mill bazel bazelisk ninja just task rake mage': tasks('-f -C -j'),
  'make gmake': tasks('-C --directory -f --file -I -o -W --eval -E', {
    options: { '--eval -E': 'inline', '-t --touch': 'edit', '-p --print-data-base': 'dumps environment' },
    inspect(call, args) {
      if (args.values('-f --file').some((file) => file === '-' || file.startsWith('/dev/')))
        call.does('inline');
      if (!args.surelyHas('-n --dry-run --just-print')) describeTasks(call, args);
    },
  }),
  'java javac': {
    inspect(call, { words }) {
      if (words.join() === '-version') return;
      const runsSource = call.step.canonical[0] === 'java' && words.some((word) => word.endsWith('.java'));
      call.does(runsSource ? 'script' : 'run');
    },
  },
  javap: 'read',
  'google-java-format': linter('-i -r --replace'),
  ktlint: linter('-F --format'),
  'scalafmt swiftformat': formatter('--test --check --lint'),
  'gcc g++ cc c++ clang clang++ kotlinc scalac ctest meson staticcheck rspec phpunit': 'run',
  cmake: {
    does: 'run',
    inspect(call, { words: [first, ...rest] }) {
      if (first === '-P') call.does('script');
      if (first === '--install') call.does('edit');
      if (first === '-E' && !/^(?:echo|capabilities|sha\d+sum|compare_files)$/.test(rest[0] ?? ''))
        call.does('write');
    },
  },
  'clang-format': { ...linter('-i'), wholeNames: true },
  'clang-tidy': { ...linter('-fix --fix --fix-errors'), wholeNames: true },
  dotnet: family({
    format: formatter('--verify-no-changes'),
    'add remove new restore tool': 'edit',
    nuget: family({ 'push delete': 'publish' }),
  }),
  'swift zig dart flutter mix': tasks(),
  'bundle bundler': family(
    { exec: launcher(), 'list show info': 'read', 'check outdated': 'run' },
    { otherwise: 'edit', bare: 'edit' },
  ),
  gem: family(
    { 'list info which env contents': 'read', 'push yank owner': 'publish', build: 'run' },
    { otherwise: 'edit' },
  ),
  rubocop: linter('-a -A -x --autocorrect --autocorrect-all --auto-correct --fix-layout'),
  rails: family(
    {
      'test routes server s about': 'run',
      'runner r console c': 'inline',
      'db:drop db:reset destroy d': 'destroy',
    },
    { otherwise: 'edit' },
  ),
  composer: family(
    {
      'show info licenses': 'read',
      'test validate audit outdated': 'run',
      'run run-script': tasks(),
      exec: launcher(),
    },
    { otherwise: 'edit' },
  ),
  'runghc runhaskell': interpreter('-e'),
});
