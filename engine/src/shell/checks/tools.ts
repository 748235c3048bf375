// The programs that test, build, lint or type-check, and the options that leave a run of them whole.
import type { TaskRunner } from '../../calls/project-commands.ts';
import { splitWords } from '../words.ts';

/**
 * In the lists of options, `--tb=` takes any value, `-count=1` only that one, and a plain `--color` takes a value only
 * if it is attached.
 */
export interface CheckTool {
  /** The program that it stands for, as `./gradlew` does for `gradle`. */
  sameAs?: string;
  /** The subcommands that run tests, or `true` if the program always does. */
  tests?: string | true;
  /** The subcommands that build, lint or type-check, or `true` if the program always does. */
  checks?: string | true;
  /** Its operands name tasks, whose names say what they are. `TaskRunner`s can also be looked up in the project. */
  tasks?: TaskRunner | true;
  /** Options and words that only change how it reports or how fast it is. */
  cosmetic?: string;
  /** Options that make it check more. They may be added, but not left out of a check that has them. */
  stricter?: string;
  /** The same, except that they would make it test less. */
  stricterUnlessTests?: string;
  /** Other options with a value, so that the value is not taken for a subcommand or a path. */
  valued?: string;
  /** Options whose value is the folder that it works in, or a manifest in that folder. */
  folder?: string;
  /** Its operands are paths, and with none it covers the current folder. */
  takesPaths?: true;
  /** It prints one summary, as the last thing that it does. */
  endsWithSummary?: true;
}

const REPORTING = '--verbose --quiet --silent --color --colors --no-color --no-colors';

/** What jest, vitest and mocha take. A package script hands its options on to one of them. */
const JAVASCRIPT = `${REPORTING} --run --ci --coverage --no-coverage --reporter= --runInBand --maxWorkers= --bail --watch=false
  --watchAll=false --no-watch --no-cache --forceExit --detectOpenHandles --no-file-parallelism --passWithNoTests --exit
  --test-reporter=spec --test-reporter=tap --test-concurrency=`;

const PACKAGE_MANAGER: CheckTool = {
  sameAs: 'npm',
  tasks: 'npm',
  cosmetic: `${JAVASCRIPT} -s --loglevel= --stream --aggregate-output`,
  valued: '--filter= -F= --workspace=',
  folder: '--prefix= -C= --dir= --cwd=',
  takesPaths: true,
};

const TOOLS: Record<string, CheckTool> = {
  'pytest py.test': {
    sameAs: 'pytest',
    tests: true,
    cosmetic: `${REPORTING} -x -v -q -s -l -r= -n= --exitfirst --maxfail= --tb= --capture= --show-capture= --showlocals
      --no-header --disable-warnings --disable-pytest-warnings --durations= --durations-min= --numprocesses= --dist=
      --ff --failed-first --nf --new-first --cache-clear --full-trace --log-level= --log-cli-level= --timeout= --color=
      --cov= --cov-report= --cov-branch --no-cov --junitxml= --junit-xml= -p=no:cacheprovider -p=no:warnings -p=no:sugar`,
    stricter: '--strict-markers --strict-config --doctest-modules -W=error --cov-fail-under=',
    valued: '-k= -m= -c= -o=',
    takesPaths: true,
    endsWithSummary: true,
  },
  unittest: {
    tests: true,
    cosmetic: `${REPORTING} discover -v -q -b -f --buffer --failfast --locals`,
    endsWithSummary: true,
  },
  jest: { tests: true, cosmetic: `${JAVASCRIPT} -i`, takesPaths: true, endsWithSummary: true },
  vitest: { tests: true, cosmetic: `${JAVASCRIPT} run`, takesPaths: true, endsWithSummary: true },
  mocha: { tests: true, cosmetic: `${JAVASCRIPT} -R= -b`, endsWithSummary: true },
  rspec: {
    tests: true,
    cosmetic: `${REPORTING} -f= --format= --fail-fast -b --backtrace`,
    takesPaths: true,
    endsWithSummary: true,
  },
  'node tsx': {
    tests: '--test',
    checks: '--check -c',
    cosmetic: `${JAVASCRIPT} --no-warnings`,
    takesPaths: true,
  },
  npm: { ...PACKAGE_MANAGER, valued: '--workspace= -w=' },
  'pnpm yarn yarnpkg': PACKAGE_MANAGER,
  bun: { ...PACKAGE_MANAGER, sameAs: 'bun' },
  deno: {
    tests: 'test',
    checks: 'check lint fmt compile bench',
    tasks: true,
    cosmetic: `${REPORTING} -q -A --allow-all --allow-read --allow-env --allow-net --allow-write --parallel --fail-fast`,
    takesPaths: true,
  },
  cargo: {
    tests: 'test t nextest',
    checks: 'build b check c clippy fmt doc bench audit deny llvm-cov tarpaulin',
    cosmetic: `${REPORTING} -q -v -j= --jobs= --color= --offline --locked --frozen --no-fail-fast --nocapture --no-capture
      --show-output --test-threads= --message-format=short`,
    stricter: '--all --workspace --all-features --include-ignored -D=warnings',
    stricterUnlessTests: '--all-targets --tests --release',
    valued: '-p= --package= --features=',
    folder: '--manifest-path=',
  },
  go: {
    tests: 'test',
    checks: 'build vet',
    cosmetic: `-v -count=1 -timeout= -p= -parallel= -failfast -cover -coverprofile= -covermode= -coverpkg= -json -shuffle=
      -fullpath`,
    stricter: '-race -count=2 -count=3 -count=5 -count=10',
    valued: '-run= -tags=',
    folder: '-C=',
  },
  'mvn mvnw mvnd': {
    sameAs: 'mvn',
    tests: 'test verify package install',
    checks: true,
    cosmetic: `${REPORTING} clean -q -B -e -o -U -T= -ntp --batch-mode --offline --no-transfer-progress`,
    valued: '-pl= --projects=',
    folder: '-f= --file=',
  },
  'gradle gradlew': {
    sameAs: 'gradle',
    tasks: true,
    cosmetic: `${REPORTING} clean cleanTest -q -i -s --info --stacktrace --console= --no-daemon --offline --parallel --continue
      --rerun --rerun-tasks`,
    valued: '--tests= -x=',
    folder: '-p= --project-dir=',
  },
  dotnet: {
    tests: 'test',
    checks: 'build format',
    cosmetic: '-v= --verbosity= --nologo --no-restore --logger=',
  },
  'make gmake': {
    sameAs: 'make',
    tasks: 'make',
    cosmetic: '-s --silent -j -j= --jobs= --no-print-directory',
    folder: '-C= --directory=',
  },
  just: { tasks: 'just', cosmetic: '-q --quiet' },
  mise: { tasks: 'mise', cosmetic: '-q --quiet', folder: '-C= --cd=' },
  [`task rake mage turbo nx lerna gulp grunt npm-run-all run-s run-p sbt ant lein mill bazel bazelisk swift zig dart flutter
    mix composer rails invoke inv poe hatch pdm pixi rye pipenv devbox django-admin vite next nuxt astro ng meson`]:
    {
      tasks: true,
    },
  'tox nox ava tap karma ctest phpunit pest bats gotestsum': { tests: true },
  'playwright cypress': { tests: 'test run' },
  ruff: {
    checks: true,
    cosmetic: `${REPORTING} -q --no-cache --output-format= --statistics`,
    takesPaths: true,
  },
  'eslint oxlint flake8': {
    checks: true,
    cosmetic: `${REPORTING} --cache --format= --statistics --count --show-source`,
    stricter: '--max-warnings=0',
    takesPaths: true,
  },
  'tsc vue-tsc tsgo': { checks: true, cosmetic: '--pretty --pretty=false --noEmit', stricter: '--strict' },
  [`mypy pyright basedpyright ty pylint pyflakes pycodestyle pydocstyle bandit vulture yamllint black isort codespell typos
    py_compile compileall sphinx-build prettier biome dprint stylelint standard xo tslint markdownlint markdownlint-cli2
    svelte-check knip madge webpack rollup esbuild parcel tsup swc golangci-lint staticcheck govulncheck rustfmt rustc javac
    kotlinc scalac ktlint gcc g++ cc c++ clang clang++ clang-tidy clang-format cmake ninja rubocop phpstan swiftlint
    xcodebuild actionlint hadolint`]: { checks: true },
  rtk: { checks: 'lint format' },
  statewright: { tests: 'check' },
};

export const CHECK_TOOLS: ReadonlyMap<string, CheckTool> = new Map(
  Object.entries(TOOLS).flatMap(([names, tool]) => splitWords(names).map((name) => [name, tool])),
);

/** The words of a task's name, as in `test:unit`, `type-check` or `compileKotlin`. */
const splitTaskName = (name: string): string[] =>
  name.split(/[^a-zA-Z\d]+|(?=[A-Z])/).map((part) => part.toLowerCase());

const TEST_WORD = /^(?:tests?|specs?|e2e|unit|integration|cov|cover|coverage|vitest|jest|mocha|pytest)$/;
/** Such a task often includes the tests. */
const GENERAL_WORD = /^(?:check|checks|ci|verify|validate|qa|all)$/;
const BUILD_WORD =
  /^(?:build|compile|assemble|bundle|lint|linter|eslint|clippy|vet|types?|typecheck|tsc|mypy|analy[sz]e|bench|benchmark)$/;

export function classifyTaskPurpose(name: string): 'tests' | 'checks' | undefined {
  const parts = splitTaskName(name);
  if (parts.some((part) => TEST_WORD.test(part)) || GENERAL_WORD.test(name)) return 'tests';
  return parts.some((part) => BUILD_WORD.test(part) || GENERAL_WORD.test(part)) ? 'checks' : undefined;
}
