import { describe, expect, it } from 'vitest';
import { mayChangeFiles, couldRunPrefix, parseCommand, rankShellPrivilege } from './index.ts';
import { flattenCommands } from './simple-command.ts';
import { POLICIES, judge, compilePolicy, readSections } from './testing/verdicts.ts';

const listing = (...allowed) => ({ level: 'run', allowed });

describe('mayRun', () => {
  it.each([
    [{ level: 'none' }, 'ls', false],
    [{ level: 'read' }, 'git', true],
    [{ level: 'read' }, 'git commit', false],
    [{ level: 'read' }, 'git clean', true],
    [{ level: 'read' }, './deploy.sh', false],
    [{ level: 'edit' }, 'git push', false],
    [{ level: 'edit' }, 'npm publish', false],
    [{ level: 'edit' }, 'git reset --hard', false],
    [{ level: 'any' }, 'git push', true],
    [{ level: 'any' }, 'claude -p', false],
    [{ level: 'any', blocked: ['git push'] }, 'git push origin', false],
    [{ level: 'any', blocked: ['git push --force'] }, 'git push', true],
    [listing('pytest'), 'git commit', false],
    [listing('git push origin *'), 'git push', true],
    [listing('git push origin *'), 'git push upstream', false],
    [listing('git'), 'git push', true],
    [listing('git -C * push'), 'git push', true],
    [listing('git stash'), 'git push', false],
    [listing('sudo git -C x push'), 'git push', true],
    [listing('timeout 9 git push *'), 'git push', true],
    [listing('*push*'), 'git push', false],
    [listing('uv run'), 'mypy src', true],
  ])('under %j, for %s, is %s', (rules, prefix, wanted) =>
    expect(couldRunPrefix(compilePolicy(rules), prefix)).toBe(wanted),
  );
});

describe('mayChangeFiles', () => {
  it.each([
    [{ level: 'read' }, undefined, false],
    [{ level: 'run' }, undefined, true],
    [listing('git add', 'git commit', 'git diff', 'git tag'), undefined, false],
    [listing('git status', 'git push origin *'), undefined, true],
    [listing('git status', 'git push origin *'), 'git push', false],
    [listing('git'), 'git push', true],
    [{ level: 'read', allowed: ['make'] }, undefined, true],
  ])('under %j, apart from %s, is %s', (rules, except, wanted) =>
    expect(mayChangeFiles(compilePolicy(rules), except)).toBe(wanted),
  );
});

describe('shellPrivilege', () => {
  it.each([
    [{ level: 'none' }, 0],
    [{ level: 'read' }, 1],
    [{ level: 'edit' }, 3],
    [{ level: 'any' }, 4],
    [listing('git log'), 1],
    [listing('pytest'), 3],
    [listing('git push'), 4],
    [listing('npm'), 4],
  ])('of %j is %i', (rules, wanted) => expect(rankShellPrivilege(compilePolicy(rules))).toBe(wanted));
});

describe('what the prover is told', () => {
  const DRY_RUN = /--dry-run|--help$|git (?:add|rm) -n/;
  const commands = Object.values(readSections('levels.txt')).flat();

  it.each([
    POLICIES.read_only,
    POLICIES.test_only,
    POLICIES.editing,
    listing('git commit', 'git log', 'sed'),
    listing('uv run', 'git'),
  ])('never leaves out a command that %j permits', (rules) => {
    const policy = compilePolicy(rules);
    const permitted = commands.filter((command) => !DRY_RUN.test(command) && !judge(rules, command).refusal);
    const prefixes = permitted.flatMap((command) =>
      flattenCommands(parseCommand(command).commands).flatMap(({ words }) =>
        [2, 3].map((length) => words.slice(0, length).join(' ')),
      ),
    );
    expect(
      [...new Set(prefixes)].filter(
        (prefix) => /^[\w./ =-]+$/.test(prefix) && !couldRunPrefix(policy, prefix),
      ),
    ).toEqual([]);
    if (!mayChangeFiles(policy))
      expect(permitted.filter((command) => judge(rules, command).changes)).toEqual([]);
  });
});
