import { describe, expect, it } from 'vitest';
import { explainDestruction, findShippingCommand, parseCommand } from './index.ts';
import { judge, place as plainPlace } from './testing/verdicts.ts';

const npm = (name, script, folder = '.') => ({ runner: 'npm', folder, name, script });
const place = {
  ...plainPlace,
  project: {
    tasks: [
      npm('go', 'npm run sync'),
      npm('sync', 'git push origin main'),
      npm('sync', 'eslint .', 'web'),
      npm('loop', 'npm run loop'),
      npm('release', 'tsc && eslint .'),
      npm('build', 'rm -rf lib && tsc'),
      npm('lint', 'eslint --fix .'),
      npm('reset', 'rm -rf src'),
      { runner: 'make', folder: '.', name: 'out', script: 'npm publish' },
      { runner: 'mise', folder: '.', name: 'x', script: 'gofmt -w .' },
    ],
    reads: ['bd list'],
    wrappers: ['./dev exec'],
    ignored: ['.env', 'node_modules', 'data/app.db', 'src/__pycache__'],
  },
};

const findLowestLevel = (command) =>
  ['read', 'run', 'edit', 'any'].find((level) => !judge({ level }, command, { place }).refusal);

describe('what the project says about its commands', () => {
  it.each([
    ['npm run go', 'any'],
    ['pnpm -r sync', 'any'],
    ['cd src && yarn sync', 'any'],
    ['cd web && npm run sync', 'run'],
    ['pnpm -C web sync', 'run'],
    ['npm run loop', 'run'],
    ['npm run release', 'run'],
    ['npm run build', 'run'],
    ['npm run lint', 'edit'],
    ['npm run reset', 'any'],
    ['make all out', 'any'],
    ['mise run x', 'edit'],
    ['bd list --json', 'read'],
    ['bd close 1', 'run'],
    ['bd list > a.txt', 'any'],
    ['./dev exec git status', 'read'],
    ['dev exec --env ci -- rm -rf src', 'any'],
  ])('puts %s at the level %s', (command, level) => expect(findLowestLevel(command)).toBe(level));

  it('lets a state that allows checks clear ignored build output, and nothing else', () => {
    const isAllowed = (command, allowChecks = true) =>
      !judge({ level: 'read', allowChecks }, command, { place }).refusal;
    expect(isAllowed('rm -rf node_modules/.vite src/__pycache__ && npm test')).toBe(true);
    expect(
      ['rm .env', 'rm -rf build', 'rm -rf node_modules/..'].filter((command) => isAllowed(command)),
    ).toEqual([]);
    expect(isAllowed('rm -rf node_modules', false)).toBe(false);
  });

  it('names the command in the script', () =>
    expect(judge({ level: 'edit' }, 'npm run sync', { place }).refusal.why).toBe(
      '`npm run sync` runs `git push origin main`, which publishes or changes something remote.',
    ));

  it.each([
    'rtk git push --force',
    'rtk proxy git push',
    "rtk err 'git push'",
    'mise exec node@22 -- git push',
    'mise x -c "git push"',
    'nix develop -c git push',
    'nix shell nixpkgs#git --command git push',
    'devbox run git push',
    'devbox run -- git push',
    'direnv exec . git push',
    'op run -- git push',
    './dev exec git push',
    'npm run go',
    "tmux ls \\; send-keys 'git push' Enter",
  ])('finds a blocked command in %s', (command) =>
    expect(judge({ level: 'any', blocked: ['git push'] }, command, { place }).refusal?.rule).toBe(
      'blocked_commands',
    ),
  );
});

describe('destruction that lasts', () => {
  const explain = (command, where = place) => explainDestruction(parseCommand(command, where), where);

  it.each([
    'rm -rf node_modules dist',
    'rm src/old.py *.md',
    'rm -rf src',
    'rm -rf /tmp/work',
    'rm -f .git/index.lock',
    "find . -name '*.pyc' -delete",
    'find . -name __pycache__ -type d -exec rm -rf {} +',
    'git rm -r docs',
    'git checkout -- src/a.py',
    'git clean -fd',
    'git push --force-with-lease',
  ])('is not in %s', (command) => expect(explain(command)).toBeUndefined());

  it.each([
    'rm .env',
    'rm -rf data',
    'rm data/*',
    'rm -rf .',
    'rm -rf ~/notes',
    'rm -rf "$target"',
    "find . -name '*.db' -delete",
    'git reset --hard',
    'git checkout .',
    'git clean -fdx data',
    'git stash drop',
    'git branch -D fix',
    'git push -f',
    'git push origin :old',
    'dropdb app',
    'kubectl delete ns app',
    'python -c "import shutil; shutil.rmtree(\'data\')"',
  ])('is in %s', (command) => expect(explain(command)).toBeDefined());

  it('is assumed where the ignored files are not known', () =>
    expect(explain('rm a.py', plainPlace)).toContain('no copy'));
});

describe('shipping code', () => {
  const find = (command) => findShippingCommand(parseCommand(command, place));

  it.each([
    'git add -A && git commit -m x && git push -u origin HEAD',
    'git switch -c fix && rtk git push',
    'gh pr create --fill',
    'npm run go',
    'make deploy',
  ])('is found in %s', (command) =>
    expect(find(command)).toEqual({
      subject: expect.any(String),
      sendsLastCommit: command.endsWith('rtk git push'),
    }),
  );

  it.each(['gh pr comment 1 -b push', 'gh issue create', 'git fetch', 'git push --help'])(
    'is not found in %s',
    (command) => expect(find(command)).toBeUndefined(),
  );

  it('notices a change before it', () => expect(find('git stash && git push').changedBy).toBe('`git stash`'));
});
