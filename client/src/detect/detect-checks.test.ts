import { listAllPackages, listChangedPackages, selectSuites } from '@statewright/engine/internal';
import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { CONFIG_FILE, readConfig } from '../config.ts';
import { useScratch } from '../testing/scratch.ts';
import { resolveChecks } from './resolve-checks.ts';

const scratch = useScratch();

/** Writes the files, objects as JSON, and gives views of one check of the project that they make. */
async function detect(files, name = 'tests', folder = '.') {
  for (const [path, content] of Object.entries(files))
    scratch.write(path, typeof content === 'string' ? content : JSON.stringify(content));
  const checks = await resolveChecks(
    scratch.root,
    readConfig(scratch.root, scratch.path(folder)),
    process.env,
  );
  const check = checks.find((one) => one.name === name);
  const usual = (packages) => selectSuites(check, packages).map(({ commands }) => commands[0]);
  return {
    check,
    whole: check && usual(listAllPackages(check)),
    spellings: check?.suites.flatMap(({ commands }) => commands),
    after: (...changed) => usual(listChangedPackages(check, changed)),
  };
}

const scripts = (test, more = {}) => ({ scripts: { test }, ...more });
const PYTEST = { 'pyproject.toml': '[tool.pytest.ini_options]\n', 'tests/test_a.py': 'def test_a(): pass' };
const UNITTEST = 'import unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass';
const crate = (name) => `[package]\nname = "${name}"\n`;

describe('Python settings as people save them', () => {
  it.each(['testpaths = "tests"', 'testpaths: tests', 'testpaths = gone'])(
    'finds the tests with %s',
    async (line) => {
      const { check } = await detect({ 'pytest.ini': `[pytest]\r\n${line}\r\n`, 'tests/test_a.py': '' });
      expect(check.packages).toEqual([expect.not.objectContaining({ untested: true })]);
    },
  );

  it('finds a section behind a BOM', async () => {
    const { whole } = await detect({ ...PYTEST, 'pyproject.toml': '\uFEFF[tool.ruff]\n' }, 'lint');
    expect(whole).toEqual(['ruff check .']);
  });
});

describe('a manifest that cannot be read', () => {
  it.each([
    ['npm test', { 'package.json': '{ "name": "a", "scr' }],
    ['pnpm test', { 'package.json': '', 'pnpm-lock.yaml': '' }],
    ['cargo test', { 'Cargo.toml': `${crate('a')}<<<<<<< HEAD\n` }],
    ['cargo test', { 'Cargo.toml': crate('a').replaceAll('\n', '\r') }],
  ])('still asks for %s', async (command, files) => {
    const { whole, spellings } = await detect(files);
    expect(whole).toEqual([command]);
    expect(spellings.join()).not.toContain('unknown');
  });

  describe('after a merge conflict', () => {
    const conflicted = (script) => ({
      'package.json': `{\n"types": "a.d.ts",\n"scripts": {\n"clean": "rm -r {a,b}",\n<<<<<<< HEAD\n"${script}": "a"\n=======\n"${script}": "b"\n>>>>>>> other\n},\n"devDependencies": { "eslint": "9" }\n}`,
    });

    it.each(['lint', 'typecheck'])('still asks for its %s script', async (name) => {
      expect((await detect(conflicted(name), name)).spellings).toEqual([`npm run ${name}`]);
    });

    it.each(['lint', 'typecheck'])('asks for no %s script that it does not have', async (name) => {
      expect((await detect(conflicted('build'), name)).whole).toEqual([]);
    });
  });

  it('keeps its package among those that a workspace must test', async () => {
    const { after } = await detect({
      'package.json': { workspaces: ['a', 'b'] },
      'a/package.json': scripts('jest'),
      'b/package.json': '{',
    });
    expect(after('b/index.js')).toEqual([expect.stringMatching(/^npm test -w b$|^cd b && npm test$/)]);
  });

  it('is not assumed of a sound one that has no tests', async () => {
    expect((await detect({ 'package.json': '\uFEFF{}' })).whole).toEqual([]);
  });
});

describe('a project of one package', () => {
  it.each([
    ['npm test', { 'package.json': scripts('jest') }],
    ['pnpm test', { 'package.json': scripts('jest'), 'pnpm-lock.yaml': '' }],
    [
      'yarn test',
      { 'package.json': scripts('jest', { packageManager: 'yarn@4.1.0' }), 'package-lock.json': '' },
    ],
    ['bun run test', { 'package.json': scripts('vitest'), 'bun.lock': '' }],
    ['npm run test:unit', { 'package.json': { scripts: { 'test:unit': 'vitest' } } }],
    [
      'npx mocha',
      {
        'package.json': scripts('echo "Error: no test specified" && exit 1', {
          devDependencies: { mocha: '*' },
        }),
      },
    ],
    ['node --test', { 'a.test.mjs': "import test from 'node:test';" }],
    ['npm test', { 'package.json': '\uFEFF{\r\n"scripts": {"test": "jest"}}' }],
    ['pytest', PYTEST],
    ['pytest', { 'calc.py': '', 'test_calc.py': 'def test_add(): pass' }],
    ['pytest', { ...PYTEST, 'pyproject.toml': '[broken' }],
    ['uv run pytest', { ...PYTEST, 'uv.lock': '' }],
    ['poetry run pytest', { ...PYTEST, 'poetry.lock': '' }],
    ['.venv/bin/pytest', { ...PYTEST, '.venv/bin/pytest': '' }],
    ['python3 -m unittest', { 'test_a.py': UNITTEST }],
    ['python3 -m unittest discover -s tests', { 'setup.py': '', 'tests/test_a.py': UNITTEST }],
    ['python manage.py test', { 'manage.py': '', 'shop/tests.py': '' }],
    ['cargo test', { 'Cargo.toml': crate('a') }],
    ['go test ./...', { 'go.mod': '', 'a_test.go': '' }],
    ['mvn test', { 'pom.xml': '' }],
    ['./mvnw test', { 'pom.xml': '', mvnw: '' }],
    ['./gradlew test', { 'build.gradle.kts': '', gradlew: '', 'buildSrc/build.gradle': '' }],
    ['bundle exec rspec', { Gemfile: '', 'spec/a_spec.rb': '' }],
    ['make test', { Makefile: 'test: a.out\n\t./a.out\n' }],
    ['make check', { Makefile: 'check:\n\t./run.sh\n' }],
    ['make test', { ...PYTEST, Makefile: 'test:\n\t./scripts/all.sh\n' }],
    ['just test', { justfile: 'test *args:\n  ./run.sh {{args}}\n' }],
    ['mise run test', { 'mise.toml': '[tasks.test]\nrun = "./run.sh"\n' }],
    ['cd backend && pytest', { 'backend/requirements.txt': 'pytest', 'backend/tests/test_a.py': '' }],
    ["cd 'my app' && npm test", { 'my app/package.json': scripts('jest') }],
    ['cd ./-x && npm test', { '-x/package.json': scripts('jest') }],
  ])('runs its tests with %s (%#)', async (command, files) =>
    expect((await detect(files)).whole).toEqual([command]),
  );

  it.each([
    ['lint', 'npm run lint', { 'package.json': { scripts: { lint: 'eslint .' } } }],
    ['lint', 'uv run ruff check .', { 'pyproject.toml': '[tool.ruff.lint]', 'uv.lock': '' }],
    ['lint', 'cargo clippy', { 'Cargo.toml': `${crate('a')}[lints.clippy]\n` }],
    ['lint', 'go vet ./...', { 'go.mod': '' }],
    ['lint', 'golangci-lint run', { 'go.mod': '', '.golangci.yml': '' }],
    ['lint', 'mvn spotless:check', { 'pom.xml': '<artifactId>spotless-maven-plugin</artifactId>' }],
    ['lint', 'make lint', { Makefile: 'lint:\n\tshellcheck *.sh\n' }],
    [
      'typecheck',
      'pnpm check',
      { 'package.json': { scripts: { check: 'svelte-check' } }, 'pnpm-lock.yaml': '' },
    ],
    [
      'typecheck',
      'npx tsc --noEmit',
      { 'package.json': { devDependencies: { typescript: '*' } }, 'tsconfig.json': {} },
    ],
    ['typecheck', 'mypy .', { 'pyproject.toml': '[tool.mypy]\nstrict = true\n[other]\nfiles = 1' }],
    ['typecheck', 'mypy', { 'pyproject.toml': '[tool.mypy]\nfiles = ["a"]\n' }],
  ])('runs its %s with %s', async (name, command, files) =>
    expect((await detect(files, name)).whole).toEqual([command]),
  );

  it('takes the runner behind a script or a task as a spelling, and no other runner', async () => {
    const { spellings } = await detect({
      'package.json': {
        scripts: {
          test: 'npm run lint && npm run unit',
          lint: 'eslint .',
          unit: 'c8 vitest',
          e2e: 'playwright test',
        },
      },
      Makefile: 'NPM ?= npm\ntest:\n\t@$(NPM) test\n',
    });
    expect(spellings).toEqual(['npm test', 'npm run unit', 'npx vitest run', 'make test']);
  });

  it.each(['tsc && jest', 'jest && node --test', 'jest || true'])(
    'takes no part of the script %j for the whole',
    async (test) => expect((await detect({ 'package.json': scripts(test) })).spellings).toEqual(['npm test']),
  );

  it('does not take unittest for the tests of a pytest project', async () =>
    expect((await detect({ 'test_a.py': UNITTEST, 'test_b.py': 'def test_b(): pass' })).spellings).toEqual([
      'pytest',
    ]));

  it('lists the test files, or their folders if they are many', async () => {
    expect((await detect(PYTEST)).check.suites[0].testPaths).toEqual(['tests/test_a.py']);
    const many = Object.fromEntries(
      Array.from({ length: 30 }, (_, index) => [`tests/unit/test_${index}.py`, '']),
    );
    expect((await detect(many)).check.suites[0].testPaths).toEqual(['tests/test_a.py', 'tests/unit']);
  });

  it('says that there are no tests only when no file looks like one', async () => {
    expect((await detect({ 'README.md': '', Makefile: 'check:\n\truff check\n' })).check.suites).toEqual([]);
    expect((await detect({ 'tests/run.bats': '' })).check).toBeUndefined();
  });

  it('passes over examples, fixtures, dependencies and what git ignores', async () => {
    execFileSync('git', ['init', '-q'], { cwd: scratch.root });
    const others = ['examples/a', 'tests/fixtures/b', 'node_modules/c', 'tmp/d'].map((folder) => [
      `${folder}/package.json`,
      scripts('jest'),
    ]);
    expect((await detect({ ...PYTEST, ...Object.fromEntries(others), '.gitignore': 'tmp' })).whole).toEqual([
      'pytest',
    ]);
  });
});

describe('a monorepo', () => {
  const MEMBERS = {
    'packages/a/package.json': scripts('vitest run', { name: '@x/a' }),
    'packages/a/a.test.js': '',
    'packages/b/package.json': scripts('jest', { name: '@x/b' }),
    'packages/b/b.test.js': '',
    'packages/types/package.json': { name: '@x/types' },
  };
  const PNPM = { ...MEMBERS, 'pnpm-workspace.yaml': "packages:\n  - 'packages/*' # all\n" };

  it('needs the packages that changed, and all of them after a change to what they share', async () => {
    const { whole, after, spellings } = await detect({ ...PNPM, 'package.json': scripts('pnpm -r test') });
    expect(whole).toEqual(['pnpm test']);
    expect(after('packages/a/a.js', 'README.md', '.changeset/fix.md')).toEqual([
      'cd packages/a && pnpm test',
    ]);
    expect(after('packages/b/data.json')).toEqual(['cd packages/b && pnpm test']);
    for (const changed of [
      ['packages/a/a.js', 'packages/b/b.js'],
      ['tsconfig.json'],
      ['packages/types/index.ts'],
    ])
      expect(after(...changed)).toEqual(['pnpm test']);
    expect(spellings).toContain('pnpm --filter @x/a test');
  });

  it.each([
    ['npm test --workspaces', ['npm test']],
    ['turbo run test', ['npm test']],
    ['npm test -w @x/a && npm test -w packages/b', ['npm test']],
    ['turbo run test --filter=./packages/*', ['npm test']],
    ['turbo run test --filter=!@x/b', ['npm test --workspaces --if-present']],
    ['turbo run test --affected', ['npm test', 'npm test --workspaces --if-present']],
    ['npm run build --workspaces', ['npm test', 'npm test --workspaces --if-present']],
    ['vitest run', ['npm test', 'cd packages/b && npm test']],
  ])('knows what the root script %j leaves out', async (test, whole) =>
    expect(
      (
        await detect({
          ...MEMBERS,
          'package.json': scripts(test, { workspaces: ['packages/*'] }),
          ...(test === 'vitest run' && { 'root.test.js': '' }),
        })
      ).whole,
    ).toEqual(whole),
  );

  it.each([
    '\uFEFFpackages:\r\n- packages/a\r\n\r\n# and\r\n- "packages/b"\r\ncatalog:\r\n  examples/c: 1\r\n',
    "packages: ['packages/**', examples/*, '!examples/c']",
  ])('reads the members from %j', async (text) => {
    const files = { ...MEMBERS, 'examples/c/package.json': scripts('./c.sh'), 'pnpm-workspace.yaml': text };
    const { check, whole } = await detect(files);
    expect([whole, check.packages.map(({ folder }) => folder)]).toEqual([
      ['pnpm -r test'],
      ['packages/a', 'packages/b'],
    ]);
  });

  it('points a runner at the top to a package with no script', async () => {
    const { after } = await detect({
      'package.json': scripts('vitest', { workspaces: ['libs/*'] }),
      ...Object.fromEntries(
        ['a', 'b'].flatMap((name) => [
          [`libs/${name}/package.json`, {}],
          [`libs/${name}/x.test.ts`, ''],
        ]),
      ),
    });
    expect([after('libs/a/x.ts'), after('vitest.config.ts')]).toEqual([
      ['npx vitest run libs/a'],
      ['npm test'],
    ]);
  });

  it('tells languages apart, also in one folder', async () => {
    const files = {
      ...PYTEST,
      'package.json': { scripts: { test: 'jest', lint: 'eslint .' } },
      'a.test.js': '',
      'svc/go.mod': '',
      'svc/a_test.go': '',
    };
    const { after } = await detect(files);
    expect([after('a.py'), after('ui/a.tsx'), after('svc/a.go'), after('data.csv')]).toEqual([
      ['pytest'],
      ['npm test'],
      ['cd svc && go test ./...'],
      ['pytest', 'npm test'],
    ]);
    expect((await detect(files, 'lint')).after('a.py')).toEqual([]);
  });

  it('lets a task stand for the packages that it runs', async () => {
    const { whole, after } = await detect({
      ...PYTEST,
      'web/package.json': scripts('jest'),
      'web/a.test.js': '',
      'svc/go.mod': '',
      'svc/a_test.go': '',
      Makefile: 'test: api web\napi:\n\tpytest\nweb:\n\tcd web && npm test\n',
    });
    expect([whole, after('web/a.js')]).toEqual([
      ['cd svc && go test ./...', 'make test'],
      ['cd web && npm test'],
    ]);
  });

  it.each([
    [
      'cargo test',
      'cargo test -p a',
      'crates/a/src/lib.rs',
      {
        'Cargo.toml': '[workspace]\nmembers = ["crates/*"]',
        'crates/a/Cargo.toml': crate('a'),
        'crates/b/Cargo.toml': crate('b'),
      },
    ],
    [
      'cargo test --workspace',
      'cargo test -p top',
      'src/lib.rs',
      { 'Cargo.toml': `${crate('top')}[workspace]\nmembers = ["a"]`, 'a/Cargo.toml': crate('a') },
    ],
    [
      'mvn test',
      'mvn test -pl core -am',
      'core/A.java',
      { 'pom.xml': '<module>core</module>', 'core/pom.xml': '', 'core/src/test/T.java': '' },
    ],
    [
      'gradle test',
      'gradle :libs:core:test',
      'libs/core/A.kt',
      { 'settings.gradle': '', 'libs/core/build.gradle': '', 'libs/core/src/test/T.kt': '' },
    ],
    [
      'pytest',
      'cd libs/a && pytest',
      'libs/a/a.py',
      { ...PYTEST, 'libs/a/pyproject.toml': '', 'libs/a/test_a.py': 'def test(): pass' },
    ],
  ])('runs all with %s and one package with %s', async (all, one, changed, files) => {
    const { whole, after } = await detect(files);
    expect([whole, after(changed)]).toEqual([[all], [one]]);
  });

  it('falls back to the whole suite when there are too many packages', async () => {
    const members = Array.from({ length: 201 }, (_, index) => [
      `p/${index}/package.json`,
      scripts('./test.sh'),
    ]);
    const { check, after } = await detect({
      ...Object.fromEntries(members),
      'package.json': { workspaces: ['p/*'] },
    });
    expect([check.packages.length, after('p/7/a.js')]).toEqual([1, ['npm test --workspaces --if-present']]);
  });

  describe('with settings', () => {
    const withChecks = (tests, file = CONFIG_FILE) => ({
      ...PNPM,
      'package.json': scripts('pnpm -r test'),
      [file]: { checks: { tests } },
    });

    it('needs every command of a list, whatever changed', async () =>
      expect((await detect(withChecks(['pnpm test', './e2e.sh']))).after('packages/a/a.js')).toEqual([
        'pnpm test',
        './e2e.sh',
      ]));

    it('replaces the commands of one folder, and keeps what was found for the others', async () => {
      const { after, whole } = await detect(withChecks({ 'packages/a/': './ci.sh' }));
      expect([after('packages/a/a.js'), after('packages/b/b.js')]).toEqual([
        ['cd packages/a && ./ci.sh'],
        ['pnpm test'],
      ]);
      expect(whole).toEqual(['cd packages/a && ./ci.sh', 'pnpm test']);
    });

    it('still takes a single package when the root command is bound by folder', async () =>
      expect((await detect(withChecks({ '.': ['pnpm test'] }))).after('packages/a/a.js')).toEqual([
        'cd packages/a && pnpm test',
      ]));

    it("runs a package's own settings in its folder, and still needs another package that changed", async () => {
      const { after } = await detect(
        withChecks(['./ci.sh'], `packages/a/${CONFIG_FILE}`),
        'tests',
        'packages/a/src',
      );
      expect([after('packages/a/a.js').length, after('packages/b/b.js').length]).toEqual([1, 2]);
      expect(after()).toEqual(['cd packages/a && ./ci.sh']);
    });

    it('has no check that is set to false', async () =>
      expect((await detect(withChecks(false))).whole).toEqual([]));
  });
});
