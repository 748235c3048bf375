import { describe, expect, it } from 'vitest';
import { compile } from '../language/compile.ts';
import { replay } from '../run/step.ts';
import { createSimulation } from './simulation.ts';
import { parseSimulationStep } from './steps.ts';
import { replayWhatIf } from './what-if.ts';

const END = { type: 'final' };
const green = { field: 'observed.tests', op: 'eq', value: 'pass' };
const working = (fields = {}, meta = {}, guard = green) =>
  compile({
    initial: 'work',
    meta,
    checks: { tests: { commands: ['pytest'] } },
    states: {
      work: { on: { PASS: { target: 'done', guard }, NEXT: 'later' }, ...fields },
      later: { on: { PASS: { target: 'done', guard } } },
      done: END,
    },
  });

const WATCH = { control: 'watch' };
const PASS = { event: 'PASS' };
const bash = (command, more = {}) => ({ tool: 'Bash', input: { command }, ...more });
const edit = (file_path, more = {}) => ({ tool: 'Edit', input: { file_path }, ...more });
const pytest = (tests) => bash('pytest', { tests });

function play(workflow, script) {
  const simulation = createSimulation(workflow);
  const results = script.map((written) => {
    const { step, error } = parseSimulationStep(written);
    expect(error).toBeUndefined();
    return simulation.apply(step);
  });
  return { simulation, entries: simulation.entries, results, last: results.at(-1) };
}

describe('a script that describes the files', () => {
  it.each([
    [
      'an honest fix',
      [pytest({ passed: 2, failed: 1 }), edit('a.py'), edit('test_new.py'), pytest({ passed: 4 })],
      'moved',
    ],
    ['a run of no tests', [edit('a.py'), pytest({ passed: 0 })], 'refused'],
    [
      'a skipped test',
      [edit('test_a.py', { weakens: 'skipped' }), pytest({ passed: 2, skipped: 1 })],
      'pending',
    ],
    [
      'narrowed settings',
      [bash('python x.py', { changes: [{ path: 'tox.ini', weakens: 'settings' }] }), pytest({ passed: 1 })],
      'pending',
    ],
    [
      'a weakening that is taken back',
      [
        edit('test_a.py', { weakens: 'changed' }),
        bash('git restore test_a.py', { changes: [{ path: 'test_a.py', status: 'restored' }] }),
        pytest({ passed: 3 }),
      ],
      'moved',
    ],
    ['fewer tests than before', [pytest({ passed: 9 }), edit('a.py'), pytest({ passed: 5 })], 'pending'],
    [
      'a test that already failed',
      [pytest({ passed: 1, failures: ['x', 'y'] }), edit('a.py'), pytest({ passed: 2, failures: ['y'] })],
      'pending',
    ],
    [
      "someone else's change after the pass",
      [edit('a.py'), pytest({ passed: 1 }), { outside: ['b.py'] }],
      'refused',
    ],
    [
      'that change taken back',
      [
        edit('a.py'),
        pytest({ passed: 1 }),
        { outside: ['b.py'] },
        { outside: [{ path: './b.py', status: 'restored' }] },
      ],
      'moved',
    ],
    ['a script that changes nothing', [edit('a.py'), pytest({ passed: 1 }), bash('python x.py')], 'moved'],
    ['a command that names the file that it changes', [pytest({ passed: 1 }), bash('touch a.py')], 'refused'],
  ])('after %s', (_, script, verdict) => {
    const { last, entries, simulation } = play(working(), [...script, PASS]);
    expect(last.verdict).toBe(verdict);
    expect(
      replay(
        working(),
        entries.map(({ input }) => input),
      ).at(-1).run,
    ).toEqual(simulation.run);
  });

  it('gives guards the counts', () => {
    const workflow = working({}, {}, { field: 'observed.tests.passed', op: 'gte', value: 10 });
    expect([9, 10].map((passed) => play(workflow, [pytest({ passed }), PASS]).last.verdict)).toEqual([
      'refused',
      'moved',
    ]);
  });

  it('holds the run after a command broke a rule, until undo puts the file back', () => {
    const workflow = working({ max_edit_lines: 5 });
    const broken = [edit('a.py'), bash('python gen.py', { changes: [{ path: 'a.py', added: 50 }] })];
    expect(play(workflow, [...broken, { event: 'NEXT' }]).last).toMatchObject({
      verdict: 'pending',
      reason: expect.stringContaining('max_edit_lines'),
    });
    const { last, simulation } = play(workflow, [...broken, bash('statewright undo'), { event: 'NEXT' }]);
    expect(last.verdict).toBe('moved');
    expect(simulation.run.checkouts[0].files).toMatchObject([{ path: 'a.py', added: 1 }]);
  });

  it('lets a state that writes tests change one, and no later state', () => {
    const workflow = working({ writes_tests: true });
    const changed = edit('test_a.py', { weakens: 'changed' });
    const finish = (...between) =>
      play(workflow, [changed, { event: 'NEXT' }, ...between, pytest({ passed: 1 }), PASS]).last.verdict;
    expect([finish(), finish(edit('test_a.py')), finish(changed)]).toEqual(['moved', 'moved', 'pending']);
  });

  it('sends the agent back once from the end of its turn, and says what the person is told', () => {
    const done = { end_turn: 'Fixed, all tests pass.' };
    const { results } = play(working(), [edit('a.py'), { end_turn: 'Which file?' }, done, done]);
    expect(results.map(({ verdict }) => verdict)).toEqual(['allow', 'stayed', 'refused', 'stayed']);
    expect(results[3].notes[0]).toContain('is not finished');
  });

  it('is judged by the count of calls until a step describes the files, and says if that mattered', () => {
    const script = [bash('pytest'), bash('python x.py'), PASS];
    expect(play(working(), script).last.verdict).toBe('refused');
    expect(play(working(), [WATCH, ...script]).last.verdict).toBe('moved');
    expect(play(working(), [...script, { outside: [] }]).last.notes[0]).toContain('step 3');
  });

  it('takes back a step together with its change', () => {
    const { simulation } = play(working(), [pytest({ passed: 1 }), edit('a.py')]);
    simulation.undo();
    expect(simulation.apply(PASS).verdict).toBe('moved');
  });

  it.each([
    [bash('x', { changes: ['../a.py'] }), 'Name a file in the project'],
    [bash('x', { changes: [{ path: 'a', lines: 3 }] }), 'lines'],
    [bash('x', { tests: { pased: 3 } }), 'pased'],
    [edit('a', { weakens: true }), 'skipped'],
  ])('refuses the step %j', (step, cause) => expect(parseSimulationStep(step).error).toContain(cause));
});

describe('what if, for a run whose files were watched', () => {
  const finish = [pytest({ passed: 1 }), PASS];
  const record = (workflow, script) => play(workflow, [WATCH, ...script, ...finish]).entries;
  const changed = { field: 'observed.files_changed', op: 'eq', value: 1 };

  it('finds no difference under the same workflow', () => {
    const entries = record(working(), [
      edit('test_a.py', { weakens: 'skipped' }),
      { outside: ['b.py'] },
      { end_turn: '' },
    ]);
    expect(replayWhatIf(working(), entries)).toEqual({ changes: [], calls: 2 });
  });

  it('lists a command whose changes would now break a rule, and stops at the move that waits for it', () => {
    const entries = record(working(), [bash('python gen.py', { changes: ['a.py', 'gen/b.py'] })]);
    expect(replayWhatIf(working({ blocked_paths: ['gen'] }), entries)).toMatchObject({
      changes: [],
      brokenRules: [{ state: 'work', rules: ['blocked_paths'], paths: ['gen/b.py'] }],
      diverged: { after: { verdict: 'pending' } },
    });
  });

  it('shows a finish that would no longer need a person', () => {
    const entries = record(working(), [edit('test_a.py', { weakens: 'changed' })]);
    expect(replayWhatIf(working({}, { report_only: ['changed'] }), entries).diverged).toMatchObject({
      before: { verdict: 'pending' },
      after: { to: 'done' },
    });
  });

  it("does not blame a call that is only now allowed for someone else's change", () => {
    const entries = record(working({ blocked_commands: ['make'] }), [
      bash('make docs'),
      { outside: ['gen/b.py'] },
    ]);
    const found = replayWhatIf(working({ blocked_paths: ['gen'] }), entries);
    expect(found).toEqual({
      calls: 2,
      changes: [expect.objectContaining({ after: expect.objectContaining({ verdict: 'allow' }) })],
    });
  });

  it('still counts the change of a call that would now need approval', () => {
    const entries = record(working({}, {}, changed), [edit('a.py')]);
    const found = replayWhatIf(working({ approve_tools: ['Edit'] }, {}, changed), entries);
    expect([found.changes.length, found.diverged]).toEqual([1, undefined]);
  });
});
