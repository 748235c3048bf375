import { describe, expect, it } from 'vitest';
import { report, working } from '../tree/testing/disk.ts';

const JEST = { runner: 'jest' };
const TESTS = {
  name: 'tests',
  packages: [{ folder: 'a' }, { folder: 'b' }, { folder: 'c', untested: true }],
  suites: [
    { commands: ['npm test'], covers: [0, 1] },
    {
      commands: ['cd a && npm test', 'npm test -w a', 'cd a && npx jest'],
      covers: [0],
      testPaths: ['a/x.test.js'],
    },
    { commands: ['cd b && npm test'], covers: [1] },
    { commands: ['cd c && npm test'], covers: [2] },
  ],
};

const inProject = (check = { detect: 'tests' }, projectChecks = [TESTS]) =>
  working({}, { checks: { tests: { commands: ['pytest'], ...check } } }, { projectChecks });
const pass = (agent, command) => agent.test(report(3, [], JEST), command);

describe("a project's own checks", () => {
  it('are the only ones that count, and the only ones named', () => {
    const agent = inProject();
    agent.edit('a/x.js');
    agent.test(report(3), 'pytest');
    const { reason } = agent.send('PASS');
    expect(reason).toContain('`cd a && npm test`');
    expect(reason).not.toContain('pytest');
  });

  it.each(['npm test', 'cd a && npm test', 'npm test -w a', 'statewright check tests'])(
    'pass a change in one package with %s',
    (command) => {
      const agent = inProject();
      agent.edit('a/x.js');
      pass(agent, command);
      expect(agent.send('PASS').verdict).toBe('moved');
    },
  );

  it('need every package that changed, and say which is missing', () => {
    const agent = inProject();
    agent.edit('a/x.js');
    agent.edit('b/x.js');
    expect(pass(agent, 'npm test -w a').notes.join()).toContain('needs `cd b && npm test` to pass too');
    expect(agent.send('PASS').verdict).toBe('refused');
    pass(agent, 'cd b && npm test');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it.each(['shared.json', 'c/x.js', 'README.md'])('need all packages after a change to %s', (file) => {
    const agent = inProject();
    agent.edit(file);
    pass(agent, 'cd a && npm test');
    expect(agent.send('PASS').verdict).toBe('refused');
    pass(agent, 'npm test');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('take the first tests of a package that had none', () => {
    const agent = inProject();
    agent.edit('c/new.test.js');
    pass(agent, 'cd c && npm test');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('let a wider suite make up for a failure, but not a narrower one', () => {
    const fix = (failing, passing) => {
      const agent = inProject();
      agent.test(report(2, ['x'], JEST), failing);
      agent.edit('a/x.js');
      pass(agent, passing);
      return agent.send('PASS');
    };
    expect(fix('cd a && npm test', 'npm test').verdict).toBe('moved');
    expect(fix('npm test', 'cd a && npm test').reason).toContain('run `npm test`');
  });

  it('take the paths of all test files, unless the agent has added another', () => {
    const runOldTests = (file) => {
      const agent = inProject();
      agent.edit(file);
      pass(agent, 'cd a && npx jest x.test.js');
      return agent.send('PASS').verdict;
    };
    expect([runOldTests('a/x.js'), runOldTests('a/new.test.js')]).toEqual(['moved', 'refused']);
  });

  it.each([
    ['a check that does not ask for them', {}, [TESTS]],
    [
      'a project in which none were found',
      { detect: 'tests' },
      [{ name: 'tests', packages: [], suites: [] }],
    ],
    ['an optional check when nothing is known', { detect: 'tests', optional: true }, []],
  ])("leave the workflow's commands to %s", (_, check, projectChecks) => {
    const agent = inProject(check, projectChecks);
    agent.edit('a/x.js');
    pass(agent, 'npm test');
    expect(agent.send('PASS').verdict).toBe('refused');
    agent.test(report(3), 'pytest');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('replace any check of their name once the settings bind them', () => {
    const agent = inProject({}, [{ ...TESTS, bound: true }]);
    pass(agent, 'npm test');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('pass an optional check that has nothing to run, and no other', () => {
    const LINT = {
      name: 'lint',
      packages: [{ folder: '.', extensions: ['js'] }],
      suites: [{ commands: ['npm run lint'], covers: [0] }],
    };
    const finish = (file, found, optional = true) => {
      const agent = inProject({ detect: 'lint', optional }, [found]);
      agent.edit(file);
      const briefing = agent.briefing();
      return [agent.send('PASS').verdict, briefing.includes('For the check')];
    };
    expect(finish('a.js', { name: 'lint', packages: [], suites: [] })).toEqual(['moved', false]);
    expect(finish('a.py', LINT)).toEqual(['moved', false]);
    expect(finish('a.js', LINT)).toEqual(['refused', true]);
    expect(finish('a.py', LINT, false)).toEqual(['refused', true]);
  });
});
