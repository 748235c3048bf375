import { describe, expect, it } from 'vitest';
import { judge, place } from './testing/verdicts.ts';

const editing = (command, context) => judge({ level: 'edit' }, command, context);
const paths = (command, context) => editing(command, context).files.map(({ path }) => path);

describe('what a command changes', () => {
  it.each(['ls | wc -l', 'git add -A && git commit -m x', 'git diff > /tmp/d', 'git tag v1'])(
    '%s is no change',
    (command) => expect(editing(command).changes).toBe(false),
  );

  it.each(['make', 'touch a', 'git stash', 'rm a', 'ls > a', 'ls "'])(
    '%s is a change, even if refused',
    (command) => expect(editing(command).changes).toBe(true),
  );

  it.each([
    ['cd src && touch a.py ../b.py', ['src/a.py', 'b.py']],
    ['(cd src; touch a); touch b', ['src/a', 'b']],
    ['touch src/{a,b{1,2}}.py', ['src/a.py', 'src/b1.py', 'src/b2.py']],
    ['for n in a b; do touch $n.py; done', ['a.py', 'b.py']],
    ['mv a.py lib/', ['a.py', 'lib/a.py']],
    ['git -C web mv a b', ['web/a', 'web/b']],
    ['npx prettier --config c.json --write a.ts', ['a.ts']],
    ['touch "$PWD/a" "$(git rev-parse --show-toplevel)/b" /project/c', ['a', 'b', 'c']],
    ['sed -i "" -e s/a/b/ a.py', ['a.py']],
  ])('%s names %j', (command, files) => {
    expect(paths(command)).toEqual(files);
    expect(editing(command).unnamedFiles).toBe(false);
  });

  it('marks a folder that is only created', () => {
    expect(editing('mkdir -p lib').files).toEqual([{ area: 'project', path: 'lib', folder: true }]);
  });

  it.each(['touch "$f"', 'mv *.py lib', 'ls | xargs chmod +x', 'cd $d && touch a'])(
    '%s alters unnamed files',
    (command) => expect(editing(command).unnamedFiles).toBe(true),
  );

  it('lets a run remove only what it created', () => {
    const context = { created: ['src/try.py'] };
    expect(editing('cd src && rm -f try.py', context).refusal).toBeUndefined();
    expect(editing('rm src/try.py src/app.py', context).refusal.why).toContain('deletes `src/app.py`');
    expect(editing('rm src/try*', context).refusal).toBeDefined();
    expect(judge({ level: 'run' }, 'rm src/try.py', context).refusal).toBeDefined();
  });

  it('does not take a project inside the temp folder for scratch files', () => {
    const context = { place: { ...place, root: '/tmp/w/app', cwd: '/tmp/w/app' } };
    const allowed = [
      'echo > a',
      'rm -rf /tmp/w',
      'rm -rf /tmp/*',
      'rm -rf /tmp/*/app/src',
      'find /tmp -delete',
      'rm /tmp/*.log',
    ].filter((command) => !editing(command, context).refusal);
    expect(allowed).toEqual(['rm /tmp/*.log']);
  });

  it('leaves a lone patch to a host that asks about it again', () => {
    const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** End Patch\nEOF";
    const reading = (command) => judge({ level: 'read' }, command, { patchFollows: true });
    expect(reading(`cd src && ${patch}`)).toEqual({ changes: false, files: [], unnamedFiles: false });
    expect(reading(`ls; ${patch}`).refusal).toBeDefined();
    expect(editing(patch).refusal).toBeDefined();
  });
});

describe('a refusal', () => {
  it.each([
    [
      'read',
      'ls && sed -i s/a/b/ a.py',
      '`sed -i s/a/b/ a.py` writes to `a.py`. Use the Edit or Write tool.',
    ],
    ['read', 'cd web && npm test', '`npm test` is not known to leave everything unchanged.'],
    [
      'edit',
      'make > out.log',
      'A redirect writes to `out.log`. Use the Edit or Write tool, or put scratch files in the temp folder.',
    ],
    [
      'edit',
      'git checkout .',
      '`git checkout .` discards uncommitted changes. To change branch, use `git switch`.',
    ],
    [
      'edit',
      '$tool x',
      '`$tool x` runs a program whose name is not written out. Write the command out in full.',
    ],
    ['edit', 'echo "a', 'The command cannot be parsed: unterminated double quote.'],
    [
      'any',
      'statewright approve 1',
      '`statewright approve 1` is for a person to run. Ask the user to do it.',
    ],
  ])('at %s names the offending part of %s', (level, command, why) => {
    expect(judge({ level }, command).refusal.why).toBe(why);
  });

  it('stays short however long the command is', () => {
    expect(editing(`rm ${'a'.repeat(9000)}`).refusal.why.length).toBeLessThan(300);
  });
});
