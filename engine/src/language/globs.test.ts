import { describe, expect, it } from 'vitest';
import { END, inState } from '../run/testing/session.ts';
import { validate } from '../validate/validate.ts';
import { compileGlobs } from './globs.ts';

it.each([
  ['src', ['src', 'src/a/.b'], ['srcs', 'a/src']],
  ['./src/', ['src/a'], ['lib/a']],
  ['**/dist', ['dist/a.js', 'web/dist/a.js'], ['web/distant']],
  ['*.md', ['a.md', '.md'], ['docs/a.md', 'a.mdx']],
  ['**.md', ['a.md', 'docs/a.md'], ['a.ts']],
  ['src/*', ['src/a'], ['src', 'src/a/b']],
  ['src/**', ['src', 'src/a/b'], ['src2/a']],
  ['packages/*/**', ['packages/a/b'], ['packages/README.md']],
  ['a/**/b.ts', ['a/b.ts', 'a/x/y/b.ts'], ['a/xb.ts']],
  ['**', ['a', 'a/b'], ['.']],
  ['t?.py', ['t1.py', 't😀.py'], ['t.py', 't/.py']],
  ['{a,b/{c,d}}/*.ts', ['a/x.ts', 'b/d/x.ts'], ['b/x.ts']],
  ['{**/*.ts,docs/**}', ['a/b.ts', 'docs/a/b'], ['a.js']],
  ['v{1..3}', ['v2'], ['v4']],
  ['[a-c][!0-9][[:digit:]]', ['bx1'], ['dx1', 'b11', 'b/1']],
  ['app/[...slug]/{id}/c++', ['app/[...slug]/{id}/c++'], ['app/[...slug]/id/c++']],
  ['a\\*(b[', ['a*(b['], ['ax(b[']],
  ['+(ab|c).?(m)js', ['abcab.js', 'c.mjs'], ['.js', 'a.js', 'c.mmjs']],
  ['x*(?(a)*(b))y', ['xy', 'xabbay'], ['xcy']],
  ['src/!(*.test).ts', ['src/a.ts'], ['src/a.test.ts', 'src/b/a.ts']],
  ['**/!(secret)', ['a/public'], ['a/secret']],
])('%s matches %j and not %j', (glob, matching, others) => {
  expect([...matching, ...others].filter(compileGlobs([glob]))).toEqual(matching);
});

describe('a pattern on which a regular expression would backtrack for ever', () => {
  const stars = '*a'.repeat(40);
  const name = 'a'.repeat(190);

  it.each([
    ['src/**/+(*).ts', 'src/use-authentication-provider-configuration.tsx'],
    [`**/${stars}*b`, name],
    [`b${stars}*`, name],
    [`${'**/a/'.repeat(50)}b`, 'a/'.repeat(500) + 'c'],
    [`${'+('.repeat(200)}a|aa${')'.repeat(200)}b`, name],
    [`${'*(!('.repeat(100)}a${'))'.repeat(100)}b`, name],
    [`${'{a,aa}'.repeat(100)}b`, name],
    ['(['.repeat(500), name],
  ])('is judged as a path: %#', (glob, path) => {
    expect(inState({ allowed_paths: [glob] }).edit(`/project/${path}`).rule).toBe('allowed_paths');
    expect(inState({ blocked_paths: [glob] }).edit(`/project/${path}`).verdict).toBe('allow');
  });

  it('is judged as a tool, a command and a variable', () => {
    const pattern = `${stars}*b`;
    expect(inState({ allowed_tools: [pattern] }).call(name, {}).rule).toBe('allowed_tools');
    expect(
      inState({ blocked_commands: [`echo ${pattern}`], blocked_env: [pattern] }).bash(`echo ${name}`).verdict,
    ).toBe('allow');
  });
});

it('gives the same answers after its cache has filled up', () => {
  const matches = compileGlobs([`${'?'.repeat(14)}a*`]);
  const names = Array.from({ length: 5000 }, (_, n) => (n * 7919 + 2 ** 26).toString(2).replaceAll('0', 'a'));
  expect(names.filter(matches)).toEqual(names.filter((name) => name[14] === 'a'));
});

it('refuses a list or a path that is past its limit', () => {
  const blocked_paths = Array(17).fill('x'.repeat(1000));
  const findings = validate({ initial: 'a', states: { a: { blocked_paths, on: { GO: 'z' } }, z: END } });
  expect(findings).toMatchObject([{ code: 'limit', path: 'states.a.blocked_paths' }]);
  expect(inState({}).edit(`/project/${'a/'.repeat(2100)}b`).reason).toContain('4096 characters');
});

describe.each([
  ['secrets/**', 'secrets/a\nb'],
  ['secrets', 'secrets/a\rb'],
  ['**/*.pem', 'a\u2028b/c\u2029.pem'],
  ['caf\u00e9/**', 'cafe\u0301/menu'],
  ['cafe\u0301/**', 'caf\u00e9/menu'],
  ['secrets/**', 'SECRETS/key'],
  ['secrets/**', '\u017fecrets/key'],
  ['**/*.PEM', 'a/key.pem'],
  ['\u00c9t\u00e9/[a-z]*', 'e\u0301te\u0301/A'],
])('%j covers %j', (glob, path) => {
  it('in blocked_paths, for an edit and for a command', () => {
    const run = inState({ blocked_paths: [glob] });
    expect(run.edit(`/project/${path}`).rule).toBe('blocked_paths');
    expect(run.bash(`touch '${path}'`).rule).toBe('blocked_paths');
  });

  it('as an exception to allowed_paths', () =>
    expect(inState({ allowed_paths: ['**', `!${glob}`] }).edit(`/project/${path}`).rule).toBe(
      'allowed_paths',
    ));

  it('in an interrupt', () => {
    const run = inState({}, { interrupts: { found: { trigger: { file_pattern: glob }, target: 'end' } } });
    run.edit(`/project/${path}`);
    expect(run.view().state).toBe('end');
  });
});

it.each([
  [{ allowed_paths: ['src/**'] }, 'SRC/a.ts', 'deny'],
  [{ allowed_paths: ['caf\u00e9/**'] }, 'cafe\u0301/a\nb', 'allow'],
  [{ blocked_paths: ['docs', '!docs/new.md'] }, 'docs/NEW.md', 'deny'],
  [{ blocked_paths: ['**/*Test.java'] }, 'src/Latest.java', 'allow'],
  [{ blocked_paths: ['**/*Test.java'] }, 'src/CalcTest.JAVA', 'deny'],
  [{}, '.\u017ftatewright/config.json', 'deny'],
])('under %j, an edit of %j gets %s', (rules, path, verdict) =>
  expect(inState(rules).edit(`/project/${path}`).verdict).toBe(verdict),
);

it('refuses to move a folder, in another spelling, that holds blocked files', () =>
  expect(inState({ blocked_paths: ['config/keys/**'] }).bash('mv CONFIG old').rule).toBe('blocked_paths'));
