import { expect, it } from 'vitest';
import { buildSurface } from '../analysis/surface.ts';
import { compile } from '../language/compile.ts';
import { createSimulation } from '../simulate/simulation.ts';
import { TEMPLATES } from '../templates/index.ts';
import { validate } from './validate.ts';

const green = { field: 'observed.tests', op: 'eq', value: 'pass' };
const workflow = (guard, work = {}, top = {}) => ({
  initial: 'work',
  checks: { tests: { commands: ['pytest'] } },
  states: {
    work: { allowed_tools: ['Read'], on: { PASS: { target: 'done', guard } }, ...work },
    done: { type: 'final' },
  },
  ...top,
});
const listErrors = (definition) => validate(definition).filter(({ severity }) => severity === 'error');
const onlyAfter = (state, after) => ({ assertions: [{ state, only_after: after }] });

it.each([
  [{ field: 'observed.tests.skipped', op: 'eq', value: 0 }, []],
  [{ field: 'observed.files_changed', op: 'in', value: [1, 2] }, []],
  [{ field: 'observed.tests.passed', op: 'eq', value: 'pass' }, [{ code: 'bad_guard' }]],
  [
    { field: 'observed.tests.pased', op: 'exists' },
    [{ code: 'unknown_check', hint: expect.stringContaining('"passed"') }],
  ],
])('judges the guard %j', (guard, errors) => expect(listErrors(workflow(guard))).toMatchObject(errors));

it('warns of writes_tests where no file can change', () =>
  expect(validate(workflow(green, { writes_tests: true, allowed_paths: [] }))).toContainEqual(
    expect.objectContaining({ code: 'no_effect', path: 'states.work.writes_tests' }),
  ));

it('does not take a count for a passed check', () => {
  const noFailures = { field: 'observed.tests.failed', op: 'eq', value: 0 };
  expect(listErrors(workflow(green, {}, onlyAfter('done', { check: 'tests' })))).toEqual([]);
  expect(listErrors(workflow(noFailures, {}, onlyAfter('done', { check: 'tests' })))).toMatchObject([
    { code: 'broken_assertion' },
  ]);
});

it('proves no check in a workflow that lets old failures pass', () => {
  const top = { ...onlyAfter('done', { check: 'tests' }), meta: { report_only: ['already_failing'] } };
  expect(listErrors(workflow(green, {}, top))).toMatchObject([{ code: 'bad_assertion' }]);
});

it("knows that a command's change to a file can trigger an interrupt", () => {
  const interrupts = { changed: { trigger: { file_pattern: '*.snap' }, target: 'done' } };
  const [{ trace }] = listErrors(
    workflow(green, { shell: 'edit' }, { interrupts, ...onlyAfter('done', { check: 'tests' }) }),
  );
  expect(trace.at(-1).via).toBe('interrupt changed');
});

it('shows the publisher where tests may be changed, and what is only reported', () => {
  const definition = workflow(green, { allowed_paths: ['tests/**'] }, { meta: { report_only: ['changed'] } });
  expect(buildSurface(compile(definition))[0]).toMatchObject({
    limits: ['may change existing tests'],
    settings: expect.arrayContaining(['report_only changed']),
  });
});

it("keeps feature's proof when a script changes a migration while planning, and undo puts it back", () => {
  const simulation = createSimulation(compile(TEMPLATES.feature));
  const bash = (command, changes?) => simulation.apply({ tool: 'Bash', input: { command }, changes });
  expect(bash('python gen.py', [{ path: 'db/migrations/1.sql' }])).toMatchObject({
    verdict: 'allow',
    state: 'planning',
  });
  expect(bash('statewright undo')).toMatchObject({ verdict: 'allow', state: 'planning' });
});
