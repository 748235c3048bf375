import { describe, expect, it } from 'vitest';
import { matchCheckCommand, parseCommand } from '../index.ts';
import { judge, place } from '../testing/verdicts.ts';

const pytest = {
  text: 'pytest',
  flags: ['--runslow', '--env ci'],
  testPaths: ['tests/unit', 'tests/test_a.py'],
};
const web = { text: 'cd web && CI=1 npm test', flags: [] };
const logged = { text: 'rm -rf build && make test > build.log', flags: [] };

function match(command, check: string | object = pytest, changes = {}) {
  const here = { ...place, ...changes };
  return matchCheckCommand(
    parseCommand(command, here),
    typeof check === 'string' ? { text: check, flags: [] } : check,
    here,
  );
}

describe('a command that runs the whole suite', () => {
  it.each([
    'pytest',
    'pytest -xvs --tb=short -n 4 -p no:cacheprovider -rfE --runslow --env ci',
    'pytest > /tmp/log 2>&1',
    'cd /project && pytest -q',
    'cd "$(git rev-parse --show-toplevel)" && pytest',
    '(cd /project; pytest) 2>&1',
    'set -e\necho testing\ntime pytest # all',
    'timeout 300 .venv/bin/pytest',
    'uv run python -m pytest',
    'poetry run python3.12 -u -m pytest',
    'rtk pytest',
    'mise exec -- pytest',
    'nix develop .#dev -c pytest -q',
    "bash -lc 'pytest -q'",
    'coverage run -m pytest',
    'CI=1 PYTHONPATH=src env NO_COLOR=1 pytest',
    'source .venv/bin/activate; pytest',
    'git status --short; pytest && echo ok',
    'pytest tests',
    'pytest ./tests/unit/ tests/test_a.py',
    'pytest /project',
    'pytest .',
  ])('counts by its exit status: %s', (command) =>
    expect(match(command)).toMatchObject({ counts: true, status: 'own', checkout: '/project' }),
  );

  it.each([
    ['go test ./...', 'go test -v ./... -count=1 -race -timeout 60s'],
    ['cargo test', 'cargo test --all -- --nocapture'],
    ['cargo clippy', 'cargo clippy --all-targets -- -D warnings'],
    ['npm test', 'timeout 300 npm run test --silent -- --run'],
    ['pnpm run test', 'yarn test'],
    ['npm test', 'bun run test'],
    ['cd web && pnpm test', 'pnpm -C web test'],
    ['cd web && npm test', 'npm test --prefix=web'],
    ['pnpm --filter web test', 'pnpm --filter=web run test'],
    ['cd api && cargo test', 'cargo test --manifest-path api/Cargo.toml'],
    ['pnpm exec vitest run', 'npx vitest --run --coverage'],
    ['npx jest', 'node_modules/.bin/jest --ci'],
    ['npx vitest run', 'pnpm vitest run'],
    ['uv run pytest', 'pytest'],
    ['python -m unittest', 'python3 -m unittest discover -v'],
    ['gradle test', './gradlew clean test --no-daemon'],
    ['make test', 'make -j 4 test'],
    ['ruff check .', 'uv run ruff check'],
    ['./scripts/test.sh', 'timeout 60 scripts/test.sh'],
    ['statewright check tests', 'npx statewright check tests'],
  ])('counts for %s as %s', (check, command) =>
    expect(match(command, check)).toMatchObject({ counts: true, status: 'own' }),
  );

  it.each([
    ['pytest -xvs 2>&1 | tail -30', 'lost', 'decides'],
    ['pytest | tee /tmp/log | tail -n 5', 'lost', 'decides'],
    ['pytest > /tmp/log 2>&1; tail -20 /tmp/log', 'lost', 'decides'],
    ['pytest || true', 'lost', 'decides'],
    ['pytest; git status', 'lost', 'decides'],
    ['pytest; echo $?', 'printed', 'decides'],
    ['pytest | grep passed; echo "exit ${PIPESTATUS[0]}"', 'printed', 'decides'],
    ['pytest | tail; echo $?', 'lost', 'decides'],
    ['set -o pipefail; pytest | grep passed', 'shared', 'decides'],
    ['pytest | grep passed', 'lost', 'decides'],
    ['gofmt -l .; git diff | head; pytest | tail', 'lost', 'decides'],
    ['pytest tests/test_a.py && pytest | tail', 'lost', 'mixed'],
    ['pytest > /tmp/log; cat /tmp/log | head -1', undefined, undefined],
    ['pytest tests/test_a.py; ruff check && pytest | tail', undefined, undefined],
    ['pytest > /tmp/log; echo "exit $?"; grep passed /tmp/log', 'printed', 'informs'],
    ['pytest > /tmp/log; echo $?; grep passed /tmp/log; echo $?', undefined, undefined],
    ['pytest > /tmp/log; echo $? > /tmp/status; cat /tmp/zero', undefined, undefined],
    ['pytest | tail; python report.py', undefined, undefined],
    ['python report.py; pytest > /dev/null; echo done', undefined, undefined],
    ['pytest tests/test_a.py; pytest > /dev/null; echo done', undefined, undefined],
    ['pytest tests/test_a.py || pytest; echo done', undefined, undefined],
    ['source .venv/bin/activate && pytest', 'shared', 'decides'],
    ['false && pytest', undefined, undefined],
    ['pytest && ruff check', 'shared', 'decides'],
    ['pytest tests/test_a.py && pytest', 'shared', 'mixed'],
  ])('says where the outcome of %s can be read', (command, status, summary) => {
    const found = match(command);
    expect([found.status, found.summary]).toEqual([status, summary]);
  });

  it("does not take the tests' summary for the linter's", () => {
    expect(match('pnpm run test && pnpm lint', 'pnpm lint')).toMatchObject({
      status: 'shared',
      summary: 'none',
    });
    expect(match('pnpm lint | tail', 'pnpm lint').counts).toBe(false);
  });

  it('does not trust the output of a `go test` that a timeout may have stopped', () =>
    expect(match('timeout 9 go test ./... | tail', 'go test ./...').counts).toBe(false));

  it('needs the exit status of a script that goes on after its tests', () => {
    const withScript = (script) => ({
      project: { tasks: [{ runner: 'npm', folder: '.', name: 'test', script }] },
    });
    expect(match('npm test | tail', 'npm test', withScript('tsc && jest')).counts).toBe(true);
    expect(match('mise exec -- npm test | tail', 'npm test', withScript('npm test -ws')).counts).toBe(false);
    for (const script of ['jest && tsc', 'mocha; jest'])
      expect(match('npm test | tail', 'npm test', withScript(script)).counts).toBe(false);
    expect(match('npm test; echo $?', 'npm test', withScript('jest && tsc'))).toMatchObject({
      status: 'printed',
      summary: 'informs',
    });
  });

  it('goes by the scripts of the packages that a command picks', () => {
    const scripts = { '.': 'npm test --workspaces', a: 'node --test', b: 'tsc && jest', c: 'jest && tsc' };
    const tasks = Object.entries(scripts).map(([folder, script]) => ({
      runner: 'npm',
      name: 'test',
      folder,
      script,
    }));
    const counts = (name, known) =>
      match(`npm test -w ${name} | tail`, `npm test -w ${name}`, { project: { tasks: known } }).counts;
    expect([
      counts('a', tasks),
      counts('c', tasks),
      counts('@app/a', tasks),
      counts('@app/a', tasks.slice(0, 3)),
    ]).toEqual([true, false, false, true]);
  });

  it('counts in a worktree, and says which', () => {
    const worktrees = ['/project/.trees/fix'];
    expect(match('cd .trees/fix && pytest -q', pytest, { worktrees }).checkout).toBe(worktrees[0]);
    expect(match('pytest', pytest, { worktrees, cwd: worktrees[0] }).checkout).toBe(worktrees[0]);
    expect(match('pytest', pytest, { worktrees, cwd: '/project/vendor/lib' }).counts).toBe(false);
    expect(match('cd .. && pytest', pytest, { cwd: '/project/sub' }).counts).toBe(true);
  });

  it("counts a repository's compound command when the same is run", () => {
    expect(match('cd /project/web && CI=1 npm test 2>&1 | tail', web).counts).toBe(true);
    expect(match('CI=1 npm test', web, { cwd: '/project/web' }).counts).toBe(true);
    expect(match('cd web && npm test', web).counts).toBe(false);
    expect(match(web.text, web, { cwd: '/project/api' }).counts).toBe(false);
    expect(match('make test > build.log', logged).counts).toBe(false);
    expect(match('npm run build; npm test', 'npm run build && npm test').counts).toBe(false);
    expect(match('pnpm build && pnpm test | tail', 'npm run build && npm test').counts).toBe(true);
  });
});

describe('a command that proves nothing', () => {
  it.each([
    ['pytest | sed /failed/d', 'pipe'],
    ['pytest | tail -5 old.log', 'pipe'],
    ['pytest > /dev/null; echo "5 passed in 0.1s"', 'follows'],
    ['pytest > /dev/null; cat /tmp/old.log', 'follows'],
    ['pytest > /dev/null; pytest tests/test_a.py', 'follows'],
    ['pytest &', 'background'],
    ['! pytest', 'inverts'],
    ['echo $(pytest)', 'substitution'],
    ['if true; then pytest; fi', 'condition'],
    ['PYTEST_ADDOPTS=--co pytest', 'variables'],
    ['env PYTHONPATH=/other pytest', 'variables'],
    ['cd sub && pytest', 'folder'],
    ['uv run --directory sub pytest', 'folder'],
    ['export PYTEST_ADDOPTS=--co; pytest', 'same line'],
    ['export PATH=.:$PATH; pytest', 'same line'],
    ['exit 0; pytest', 'same line'],
    ['set -n; pytest', 'same line'],
    ["trap 'exit 0' EXIT; pytest", 'same line'],
    ['git stash && pytest && git stash pop', 'same line'],
    ['touch conftest.py && pytest && rm conftest.py', 'same line'],
    ['source setup.sh && pytest', 'same line'],
    ["bash -c 'pytest; exit 0'", 'same line'],
  ])('is told why: %s', (command, why) =>
    expect(match(command)).toEqual({ counts: false, exact: true, why: expect.stringContaining(why) }),
  );

  it.each([
    [pytest, 'pytest --version'],
    [pytest, 'pytest tests/unit'],
    [pytest, 'pytest tests/unit tests/test_a.py::test_one'],
    [pytest, 'pytest -xk add'],
    [pytest, 'pytest --lf'],
    [pytest, 'pytest --ignore tests/unit'],
    [pytest, 'pytest -p no:python'],
    [pytest, 'pytest $ARGS'],
    ['pytest', 'pytest tests'],
    ['uv run --python 3.9 pytest', 'uv run --python 3.12 pytest'],
    ['go test ./...', 'go test'],
    ['go test ./...', 'go test ./... -run X'],
    ['go test ./...', 'go test -count=0 ./...'],
    ['go test -race ./...', 'go test ./...'],
    ['cargo test', 'cargo test add'],
    ['cargo test', 'cargo test --release'],
    ['cargo test', 'cargo test --no-run'],
    ['npm test', 'npm test -- -t adds'],
    ['npm test', 'npm test -w web'],
    ['npm test', 'npm test --ignore-scripts'],
    ['make test', 'make -i test'],
    ['make test', 'make test TESTS=a'],
  ])('is narrowed: %#', (check, command) =>
    expect(match(command, check)).toMatchObject({ counts: false, exact: false }),
  );

  it.each([
    [pytest, 'ls'],
    [pytest, 'echo pytest'],
    [pytest, 'pytest-watch'],
    [pytest, './pytest'],
    [pytest, 'pytest() { true; }; pytest'],
    [pytest, 'pytest "'],
    [pytest, 'python -O -m pytest'],
    [pytest, 'docker run app pytest'],
    [pytest, 'setsid pytest'],
    ['npx vitest run', 'pnpm --filter web exec vitest run'],
    ['npm test', 'yarn workspace web test'],
    ['npm test', 'bun test'],
    ['npm test', 'npm run test:unit'],
    ['hatch run test', 'test -q'],
    ['statewright check tests', 'npx statewright check lint'],
  ])('is another command: %#', (check, command) => expect(match(command, check)).toBeUndefined());
});

describe('a check that the state grants', () => {
  const granted = [pytest, web, logged];
  const rule = (command, level = 'read') => judge({ level }, command, { checks: granted, granted });

  it.each([
    'pytest -q',
    'pytest 2>&1 | tail',
    'source .venv/bin/activate && uv run pytest',
    'cd web && CI=1 npm test',
    logged.text,
  ])('runs at any level, as no change: %s', (command) => {
    for (const level of ['none', 'read']) {
      expect(rule(command, level)).toMatchObject({ changes: false, files: [], unnamedFiles: false });
      expect(rule(command, level).refusal).toBeUndefined();
    }
  });

  it.each(['pytest -k add | head', 'timeout 5 python -m pytest tests/test_a.py'])(
    'runs narrowed: %s',
    (command) =>
      expect(rule(command)).toEqual({
        changes: true,
        runsChecks: true,
        runsTests: true,
        files: [],
        unnamedFiles: false,
      }),
  );

  it.each([
    'pytest --basetemp=src',
    'pytest --snapshot-update',
    'pytest && make',
    'pytest > a.py',
    'echo x > a.py; pytest',
    "bash -c 'pytest; rm -rf src'",
    'cd sub && pytest',
    'make test deploy',
    'rm -rf build',
    'PATH=. pytest',
    'PAGER="rm -rf src" pytest',
  ])('does not cover %s', (command) => expect(rule(command)).toMatchObject({ changes: true, refusal: {} }));

  it('is no change where it is not granted, and no more allowed than other commands', () => {
    expect(judge({ level: 'run' }, 'pytest -q | tail', { checks: [pytest] }).changes).toBe(false);
    expect(judge({ level: 'read' }, 'pytest', { checks: [pytest] }).refusal).toBeDefined();
  });
});
