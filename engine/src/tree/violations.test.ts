import { expect, it } from 'vitest';
import { lines } from '../run/testing/session.ts';
import { report, working } from './testing/disk.ts';
import { planUndo } from './views.ts';

const EDITING = { allowed_tools: ['Read', 'Write', 'Bash'] };

const generate = (agent, files, command = 'make build') =>
  agent.bash(command, {
    does: () => Object.entries(files).forEach(([path, text]) => agent.disk.write(path, text)),
  });
const listViolations = (agent) => planUndo(agent.run).violations.map(({ path, rule }) => `${path} ${rule}`);

it.each([
  [{ ...EDITING, blocked_paths: ['vendor/**'] }, { 'vendor/a': 'x', b: 'x' }, ['vendor/a blocked_paths']],
  [{ ...EDITING, allowed_paths: ['src/**'] }, { 'src/a': 'x', b: 'x' }, ['b allowed_paths']],
  [{ ...EDITING, max_files_per_state: 2 }, { a: 'x', b: 'x', c: 'x' }, ['c max_files_per_state']],
  [{ ...EDITING, max_edit_lines: 5 }, { a: lines(3), b: lines(3) }, ['a max_edit_lines', 'b max_edit_lines']],
  [{ ...EDITING, max_edit_lines: 5, max_files_per_state: 1 }, { a: 'x', 'uv.lock': lines(90) }, []],
  [{ allowed_tools: ['Read', 'Edit', 'Bash'] }, { a: 'x', 'new.py': 'x' }, ['new.py allowed_tools']],
  [{ allowed_tools: ['Read', 'Bash'] }, { a: 'x' }, ['a shell']],
  [{}, { '.statewright/config.json': 'x', a: lines(900) }, ['.statewright/config.json protected']],
])('in a state with %j, a command that writes %j breaks %j', (fields, files, expected) => {
  const agent = working(fields);
  expect(generate(agent, files).verdict).toBe('allow');
  expect(listViolations(agent)).toEqual(expected);
});

it.each([
  ['pytest', ['a shell']],
  ['./generate.sh', []],
])('in a state with no edit tool that lists %s, its change breaks %j', (command, expected) => {
  const agent = working({ allowed_tools: ['Read', 'Bash'], allowed_commands: [command] });
  expect(generate(agent, { a: 'x' }, command).verdict).toBe('allow');
  expect(listViolations(agent)).toEqual(expected);
});

it('names the files, and moves on once they are as they were', () => {
  const agent = working({ ...EDITING, max_edit_lines: 5 });
  agent.edit('a', 'mine');
  expect(generate(agent, { a: lines(9) }).notes.join()).toMatch(/^a was part of.*statewright undo/);
  expect(agent.send('AGAIN').approval.concerns).toMatchObject([{ kind: 'broken_rule', path: 'a' }]);
  expect(agent.bash('statewright undo', { does: () => agent.disk.write('a', 'mine') }).verdict).toBe('allow');
  expect(agent.send('AGAIN').verdict).toBe('moved');
});

it('moves on once a person accepts the change, and not after a rejection', () => {
  const agent = working({ ...EDITING, blocked_paths: ['vendor/**'] });
  generate(agent, { 'vendor/a': 'x' });
  agent.send('AGAIN');
  agent.decide('rejected');
  expect(agent.send('AGAIN').verdict).toBe('pending');
  expect(agent.decide('approved').verdict).toBe('moved');
  agent.test(report(1));
  expect(agent.send('PASS').verdict).toBe('moved');
});

it('lets the agent give up', () => {
  const agent = working({ allowed_tools: ['Bash'] });
  generate(agent, { a: 'x' });
  expect(listViolations(agent)).toEqual(['a shell']);
  expect(agent.send('BLOCKED').verdict).toBe('moved');
});

it("counts a command's files against later edits, until they are put back", () => {
  const agent = working({ ...EDITING, max_files_per_state: 2 });
  generate(agent, { a: 'x', b: 'x' });
  expect(agent.edit('c').rule).toBe('max_files_per_state');
  agent.disk.restore('b');
  expect(agent.edit('c').verdict).toBe('allow');
});

it("never charges someone else's change: between calls, during an edit, or after the turn", () => {
  const agent = working({ ...EDITING, allowed_paths: ['src/**'], max_files_per_state: 1 });
  agent.disk.write('between');
  expect(generate(agent, {}).notes.join()).toContain('someone else changed between');
  const edit = agent.begin('Edit', { file_path: '/project/src/a', old_string: 'a', new_string: 'b' });
  for (const path of ['src/a', 'during']) agent.disk.write(path);
  edit.end();
  agent.begin('Bash', { command: 'npm run dev' }).end({ status: 'background' });
  agent.stop();
  agent.disk.write('after');
  expect(agent.send('AGAIN').verdict).toBe('moved');
  expect(agent.run.checkouts[0].files.map(({ path, by }) => `${path} ${by}`)).toEqual([
    'between other',
    'src/a agent',
    'during other',
    'after other',
  ]);
});

it('charges a command that still runs in the background', () => {
  const agent = working({ ...EDITING, allowed_paths: ['src/**'] });
  agent.begin('Bash', { command: 'make build' }).end({ status: 'background' });
  agent.disk.write('elsewhere');
  expect(agent.send('AGAIN').verdict).toBe('pending');
});

it("holds another server's tool to the state's paths", () => {
  const agent = working({ allowed_tools: ['mcp__files__write'], blocked_paths: ['vendor/**'] });
  const call = agent.begin('mcp__files__write', {});
  for (const path of ['vendor/a', 'b']) agent.disk.write(path);
  call.end();
  expect(listViolations(agent)).toEqual(['vendor/a blocked_paths']);
});

it('charges nothing in observe mode', () => {
  const agent = working({ allowed_tools: ['Bash'] }, { meta: { mode: 'observe' } });
  generate(agent, { a: 'x' });
  expect(agent.send('AGAIN').verdict).toBe('moved');
});

it('sets off an interrupt by a file that a command changed', () => {
  const interrupts = { schema: { trigger: { file_pattern: 'db/**' }, target: 'blocked' } };
  const agent = working(EDITING, { interrupts });
  generate(agent, { 'db/1.sql': 'x' });
  expect(agent.view().state).toBe('blocked');
});
