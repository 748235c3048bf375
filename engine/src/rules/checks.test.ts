import { expect, it } from 'vitest';
import { END, inState, session, TESTS } from '../run/testing/session.ts';

const testing = (fields = {}, options = {}) =>
  inState({ on: { PASS: { target: 'end', guard: 'green' } }, ...fields }, TESTS, options);

it('takes evidence, whatever the agent claims', () => {
  const agent = testing();
  const claim = { 'observed.tests': 'pass', observed: { tests: 'pass' } };
  expect(agent.send('PASS', claim).reason).toContain('has not been seen to run');
  agent.bash('pytest', 1);
  expect(agent.send('PASS', claim).reason).toContain('observed.tests is "fail"');
  agent.bash('pytest -q');
  expect(agent.send('PASS', claim).verdict).toBe('moved');
  expect(agent.view().context).toEqual({});
});

it.each(['pytest --version', 'pytest | tail', 'pytest || true', 'X=1 pytest', 'cd sub && pytest'])(
  'says that %s proves nothing',
  (command) => {
    const agent = testing();
    expect(agent.bash(command).notes.join()).toContain('does not count');
    expect(agent.send('PASS').verdict).toBe('refused');
  },
);

it.each([
  ['an edit', (agent) => agent.edit('a'), 'refused'],
  ['an unknown program', (agent) => agent.bash('./generate'), 'refused'],
  ['resuming', (agent) => ['pause', 'resume'].map((type) => agent.input({ type })), 'refused'],
  ['reading and committing', (agent) => agent.bash('git diff && git add . && git commit -m fix'), 'moved'],
  ['a scratch file', (agent) => agent.edit('/tmp/notes'), 'moved'],
])('after %s, a passed check leaves PASS %s', (_, act, verdict) => {
  const agent = testing();
  agent.bash('pytest');
  act(agent);
  expect(agent.send('PASS').verdict).toBe(verdict);
});

it('discards a check that overlapped an edit', () => {
  const agent = testing();
  agent.ask('Edit', { file_path: 'a', old_string: 'a', new_string: 'b' }, { id: 'edit' });
  agent.ask('Bash', { command: 'pytest' }, { id: 'check' });
  agent.finish({}, 'edit');
  expect(agent.finish({ exitCode: 0 }, 'check').notes.join()).toContain(
    'files may have changed while it ran',
  );
  expect(agent.send('PASS').verdict).toBe('refused');
});

it('waits for a check in the background, and needs its exit status and folder', () => {
  const agent = testing();
  agent.bash('pytest', 0, { result: {} });
  agent.bash('pytest', 0, { result: { exitCode: 0, cwd: '/project/empty' } });
  agent.bash('pytest', 0, { result: { status: 'background' } });
  expect(agent.send('PASS').verdict).toBe('refused');
  agent.finish({ exitCode: 0 });
  expect(agent.send('PASS').verdict).toBe('moved');
});

it("always allows and names the commands of an exit's check", () => {
  const agent = testing({ allowed_tools: [], max_iterations: 0 });
  expect(agent.briefing()).toContain('`pytest` or `npm test`');
  expect([agent.bash('npm test').verdict, agent.bash('ls').verdict]).toEqual(['allow', 'deny']);
});

it("needs all of a repository's own commands, and lets each run in any form", () => {
  const bindings = { tests: ['uv run pytest', 'pnpm -r test'] };
  const agent = testing({}, { bindings });
  agent.bash('pytest');
  agent.bash('uv run pytest');
  expect(agent.send('PASS').verdict).toBe('refused');
  expect(agent.bash('pnpm -r test | grep ok').notes.join()).toContain('does not count');
  const reading = inState({ allowed_tools: ['Read'] }, TESTS, { bindings });
  expect(reading.bash('uv run pytest -k add | head').verdict).toBe('allow');
  agent.bash('pnpm -r test');
  expect(agent.send('PASS').verdict).toBe('moved');

  const other = testing({ allowed_tools: ['Read'] }, { bindings });
  other.bash('statewright check tests');
  expect(other.send('PASS').verdict).toBe('moved');
});

it("does not let a child's weaker check of the same name pass the parent's", () => {
  const child = {
    initial: 'a',
    checks: { tests: { commands: ['true'] } },
    states: { a: { on: { OK: 'b' } }, b: END },
  };
  const states = {
    a: { on: { GO: { invoke: 'child', on_complete: 'b' } } },
    b: { on: { PASS: { target: 'c', guard: 'green' } } },
    c: END,
  };
  const agent = session({ initial: 'a', ...TESTS, states }, { children: { child } });
  agent.send('GO');
  agent.bash('true');
  agent.send('OK');
  expect(agent.send('PASS').rule).toBe('guard');
});

it.each([
  [{ field: 'n', op: 'eq', value: 1 }, { n: '1' }, false],
  [{ field: 'n', op: 'eq', value: { a: 1, b: 2 } }, { n: { b: 2, a: 1 } }, true],
  [{ field: 'n', op: 'neq', value: 1 }, {}, false],
  [{ field: 'n', op: 'gt', value: 1 }, { n: '2' }, false],
  [{ field: 'n', op: 'lte', value: 1 }, { n: 1 }, true],
  [{ field: 'n', op: 'in', value: ['a'] }, { n: 'a' }, true],
  [{ field: 'n', op: 'contains', value: 'b' }, { n: 'abc' }, true],
  [{ field: 'n', op: 'contains', value: 2 }, { n: [1, 2] }, true],
  [{ field: 'n', op: 'exists' }, { n: null }, false],
  [{ field: 'constructor', op: 'not_exists' }, {}, true],
  [{ field: 'a.b', op: 'eq', value: 1 }, { a: { b: 1 } }, true],
  [{ field: 'a.b', op: 'eq', value: 1 }, { a: { b: 1 }, 'a.b': 2 }, false],
  [{ any: [{ not: { field: 'n', op: 'exists' } }, { field: 'n', op: 'lt', value: 0 }] }, { n: -1 }, true],
  [{ field: 'observed.files_edited', op: 'gt', value: 0 }, { 'observed.files_edited': 1 }, false],
])('the guard %j on %j is %s', (guard, data, passes) => {
  const agent = inState({ on: { GO: { target: 'end', guard: 'g' } } }, { guards: { g: guard } });
  expect(agent.send('GO', data).verdict).toBe(passes ? 'moved' : 'refused');
});

it('advises the command that was typed, not a shorter one that it holds', () => {
  const checks = { tests: { commands: ['pytest', 'python -m pytest'] } };
  const { notes } = inState({}, { checks }).bash('python -m pytest | sort');
  expect(notes.join()).toContain('run `python -m pytest` at the project root');
});
