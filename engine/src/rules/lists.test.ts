import { describe, expect, it } from 'vitest';
import { inState } from '../run/testing/session.ts';

describe('path globs', () => {
  it.each([
    [{ blocked_paths: ['app/(auth)/**'] }, 'app/(auth)/page.tsx', 'deny'],
    [{ blocked_paths: ['app/(auth)/**'] }, 'app/auth/page.tsx', 'allow'],
    [{ allowed_paths: ['app/(shop)/[id]'] }, 'app/(shop)/[id]/page.tsx', 'allow'],
    [{ allowed_paths: ['**/(shop)/*.tsx'] }, 'app/(shop)/page.tsx', 'allow'],
    [{ allowed_paths: ['src/*.@(ts)'] }, 'src/a.ts', 'allow'],
    [{ allowed_paths: ['(src|lib)/**'] }, 'lib/a.ts', 'allow'],
    [{ blocked_paths: ['tests/**', '!tests/new.py'] }, 'tests/new.py', 'allow'],
    [{ blocked_paths: ['tests/**', '!tests/new.py'] }, 'tests/old.py', 'deny'],
  ])('under %j, editing %s is: %s', (fields, path, verdict) =>
    expect(inState(fields).edit(path).verdict).toBe(verdict),
  );

  it('keep a folder in place when a blocked route lies in it', () =>
    expect(inState({ blocked_paths: ['app/(auth)/x/**'] }).bash('mv "app/(auth)" old').verdict).toBe('deny'));
});

describe('disallowed_tools', () => {
  it('spares a listed tool that it only includes', () => {
    const searching = inState({ allowed_tools: ['Grep'], disallowed_tools: ['Read'] });
    expect(searching.call('Grep', { pattern: 'a' }).verdict).toBe('allow');
    expect(searching.call('Read', { file_path: 'a' }).verdict).toBe('deny');
    expect(inState({ allowed_tools: ['Edit'], disallowed_tools: ['MultiEdit'] }).edit('a').verdict).toBe(
      'allow',
    );
  });

  it('reaches the workflow tools only by their name, so that * leaves a way out', () => {
    const verdict = (fields) => inState(fields).call('statewright_transition', {}).verdict;
    expect(verdict({ disallowed_tools: ['*'] })).toBe('allow');
    expect(verdict({ approve_tools: ['*'] })).toBe('allow');
    expect(verdict({ disallowed_tools: ['statewright_*'] })).toBe('deny');
  });
});

describe('a skill', () => {
  it("is allowed by its own name when that is also a tool's alias", () =>
    expect(inState({ allowed_tools: ['task'] }).call('Skill', { skill: 'task' }).verdict).toBe('allow'));
});

describe('allowed_commands', () => {
  it.each([
    [['*test*'], 'rm -rf tests', 'deny'],
    [['*test*'], 'npx vitest run', 'allow'],
    [['*'], 'rm -rf tests', 'allow'],
    [['rm'], 'rm -rf tests', 'allow'],
    [['pytest'], 'pytest --basetemp=src', 'deny'],
    [['pytest'], 'pytest --basetemp=/tmp/scratch', 'allow'],
    [['pytest --basetemp=out'], 'pytest --basetemp=out -q', 'allow'],
  ])('of %j, with every tool allowed, make %s: %s', (allowed_commands, command, verdict) =>
    expect(inState({ allowed_commands }).bash(command).verdict).toBe(verdict),
  );
});
