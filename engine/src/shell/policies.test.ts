import { describe, expect, it } from 'vitest';
import { POLICIES, judge, readSections } from './testing/verdicts.ts';

const allows = (rules, command, context) => judge(rules, command, context).refusal === undefined;

describe('commands as agents type them', () => {
  it.each(Object.entries(readSections('policies.txt')))('%s', (heading, commands) => {
    const [policy, verdict] = heading.split(' ');
    expect(
      commands.filter((command) => allows(POLICIES[policy], command) !== (verdict === 'allows')),
    ).toEqual([]);
  });
});

describe('allowed_commands', () => {
  it.each([
    ['git push origin *', 'git push origin main', 'git push upstream main'],
    ['git push origin *', 'git -C web push origin main', 'git -c alias.x=y push origin main'],
    ['npm run test:*', 'npm run test:unit -- -t x', 'npm run build'],
    ['*test*', 'npx vitest run', 'rm -rf tests'],
    ['*', 'make', 'git push'],
    ['pytest*', 'pytest -q', 'tox'],
    ['uv run pytest', 'uv run pytest -q', 'uv run mypy'],
    ['uv run', 'uv run mypy', 'uv run rm -rf src'],
    ['npx prettier', 'npx prettier --write .', 'npx eslint .'],
    ['python', 'python scripts/gen.py', 'python scripts/gen.py > a.py'],
    ['bash', 'bash scripts/build.sh', "bash -c 'rm -rf src'"],
    ['git', 'git push', 'git $verb'],
    ['sed', 'sed -n 1p a', 'sed -i s/a/b/ a'],
    ['git diff', 'git diff --stat', 'git diff --output=a'],
    ['find', 'find . -type f', 'find . -exec make {} +'],
    ['git commit', 'git commit -m x', 'GIT_EDITOR=make git commit'],
    ['cd web && npm test', 'cd web && npm test', 'npm install'],
    ['pytest -k "a b"', "pytest -k 'a b' -q", 'pytest -k a b'],
    ['./scripts/check.sh', './scripts/check.sh --fast', './check.sh'],
    ['rm -rf dist', 'rm -rf dist', 'rm -rf .statewright'],
  ])('%s admits %s but not %s', (entry, admitted, refused) => {
    const rules = { level: 'run', allowed: [entry] };
    expect(judge(rules, admitted).refusal).toBeUndefined();
    expect(allows(rules, refused)).toBe(false);
  });

  it('admits readers as company only where the state may read, and filters everywhere', () => {
    const rules = { level: 'run', allowed: ['pytest'], mayRead: false };
    expect(allows(rules, 'cd api && export CI=1 && pytest | grep -v PASS | tail; echo $?')).toBe(true);
    expect(judge(rules, 'cat a.py').refusal.rule).toBe('allowed_commands');
    expect(allows({ ...rules, mayRead: true }, 'cat a.py')).toBe(true);
  });

  it('narrows the level "any" too', () => {
    const rules = { level: 'any', allowed: ['pytest'] };
    expect(['pytest', 'make', 'pytest > a', 'pytest "'].map((line) => allows(rules, line))).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  it('grants nothing where there is no shell', () => {
    expect(
      ['pytest', 'ls', 'cd x', ''].filter((line) => allows({ level: 'none', allowed: ['pytest'] }, line)),
    ).toEqual([]);
  });
});

describe('blocked_commands', () => {
  const rules = { level: 'any', blocked: ['git push', 'rm -rf', 'pip install', '*--no-verify*'] };

  it.each([
    'git push',
    '/usr/bin/git -C web --no-pager push origin',
    'ls && sudo timeout 5 git push',
    'bash -c "git pu"sh',
    'git $verb',
    'echo git push | sh',
    'rm a -f -r',
    'pip3 install x',
    'python -m pip install x',
    'git commit --no-verify -m x',
  ])('blocks %s', (command) => expect(judge(rules, command).refusal.rule).toBe('blocked_commands'));

  it.each(['git stash push', 'echo git push', 'git log --grep push', 'rm -f a', 'pip list'])(
    'leaves %s alone',
    (command) => expect(allows(rules, command)).toBe(true),
  );

  it('wins over an entry and over a granted check', () => {
    const granted = [{ text: 'pytest', flags: [] }];
    expect(allows({ level: 'run', allowed: ['pytest'], blocked: ['pytest'] }, 'pytest', { granted })).toBe(
      false,
    );
  });
});

describe('blocked_env', () => {
  const rules = { level: 'any', blockedEnv: ['AWS_*'] };

  it('takes wildcards, and looks into inline code', () => {
    expect(judge(rules, 'echo $AWS_SECRET').refusal.why).toContain('AWS_SECRET');
    expect(judge(rules, 'node -p process.env').refusal.rule).toBe('blocked_env');
    expect(allows(rules, 'echo $MY_AWS_REGION; node -p 1')).toBe(true);
  });
});
