import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createSimulation } from '../simulate/simulation.ts';
import { TEMPLATES } from '../templates/index.ts';
import { sampling } from '../testing/runs.ts';
import { randomWorkflow } from '../testing/workflows.ts';
import { validate, validateText } from '../validate/validate.ts';
import { compile } from './compile.ts';
import { applyExtension, deriveExtension } from './extension.ts';

const ready = { field: 'n', op: 'eq', value: 1 };
const base = {
  id: 'base',
  initial: 'work',
  meta: { internal: true, description: 'Base' },
  context: { options: { a: 1 } },
  guards: { ready },
  states: {
    work: {
      allowed_tools: ['Read', 'Bash'],
      blocked_commands: ['git push', 'rm'],
      max_iterations: 10,
      on: { DONE: { target: 'done', guard: ready, requires_approval: true }, STOP: 'done' },
    },
    done: { type: 'final' },
  },
};
const changing = (work) => ({ extends: 'base', states: { work } });
const workAfter = (work) => applyExtension(changing(work), base).states.work;
const findingsOf = (definition, children = {}) => validate(definition, { children: { base, ...children } });

it('inherits all but the name and being internal', () => {
  const { id, ...inherited } = base;
  expect(applyExtension({ extends: 'base' }, base)).toEqual({ ...inherited, meta: { description: 'Base' } });
});

it('merges objects, replaces values and lists, and removes what is null', () => {
  const { max_iterations, ...kept } = base.states.work;
  expect(
    workAfter({ max_iterations: null, allowed_tools: ['Read'], on: { STOP: null, AGAIN: 'work' } }),
  ).toEqual({
    ...kept,
    allowed_tools: ['Read'],
    on: { DONE: kept.on.DONE, AGAIN: 'work' },
  });
});

it('adds to and removes from a list', () =>
  expect(
    workAfter({ blocked_commands: { add: ['rm', 'curl'], remove: ['git push'] } }).blocked_commands,
  ).toEqual(['rm', 'curl']));

it('changes part of a transition, and replaces guards and data whole', () => {
  expect(
    workAfter({ on: { STOP: { requires_approval: true }, DONE: { guard: { not: 'ready' } } } }).on,
  ).toEqual({
    STOP: { target: 'done', requires_approval: true },
    DONE: { target: 'done', guard: { not: 'ready' }, requires_approval: true },
  });
  const changes = { guards: { ready: { not: ready } }, context: { options: { add: [1] } } };
  const { guards, context } = applyExtension({ extends: 'base', ...changes }, base);
  expect({ guards, context }).toEqual(changes);
});

it.each([{ extra_commands: ['gh pr comment'] }, { allowed_commands: { add: ['gh pr comment'] } }])(
  'allows one more command in any state of a template, and takes none away: %j',
  (change) => {
    const commands = ['gh pr comment', 'gh pr merge', 'pytest', 'python x.py', 'ls', 'git push'];
    for (const state of ['planning', 'implementing', 'testing']) {
      const extension = { extends: 'bugfix', states: { [state]: change } };
      const listAllowed = (definition) =>
        commands.filter(
          (command) =>
            createSimulation(compile(definition), { state }).apply({ tool: 'Bash', input: { command } })
              .verdict === 'allow',
        );
      expect(validate(extension).filter(({ code }) => code !== 'escalation')).toEqual([]);
      expect(listAllowed(extension)).toEqual(['gh pr comment', ...listAllowed(TEMPLATES.bugfix)]);
    }
  },
);

it("proves the base's assertions again on the result", () => {
  const [first] = Object.keys(TEMPLATES.release.states);
  const findings = validate({ extends: 'release', states: { [first]: { extra_commands: ['git push'] } } });
  expect(findings[0].code).toBe('broken_assertion');
});

it.each([
  ['missing_base', { extends: 'bugfx' }, 'Did you mean "bugfix"?'],
  ['extends_cycle', { extends: 'loop' }, 'a name of its own'],
  ['bad_value', { ...base, extends: ['base'] }, ''],
  ['near_miss_key', changing({ maxIterations: 3 }), 'max_iterations'],
  ['bad_value', changing({ blocked_commands: { add: 'curl' } }), ''],
  ['unknown_state', { extends: 'base', states: { done: null, end: { type: 'final' } } }, ''],
  ['unreachable_state', { extends: 'base', states: { wrok: { max_iterations: 9 } } }, ''],
  ['no_effect', changing({ blocked_commands: { remove: ['git psuh'] } }), 'exactly'],
  ['no_effect', changing({ allowed_paths: { add: ['src'] } }), 'whole list'],
  ['replaced_list', changing({ blocked_commands: ['curl'] }), '"add"'],
  ['replaced_list', changing({ allowed_commands: ['make'] }), '"add"'],
])('reports %s for %j', (code, definition, hint) =>
  expect(findingsOf(definition, { loop: { extends: 'loop' } })[0]).toMatchObject({
    code,
    hint: expect.stringContaining(hint),
  }),
);

it('follows eight bases and no more', () => {
  const chain = Object.fromEntries(
    [1, 2, 3, 4, 5, 6, 7, 8].map((n) => [`w${n}`, { extends: n > 1 ? `w${n - 1}` : 'base' }]),
  );
  expect(findingsOf({ extends: 'w7' }, chain)).toEqual([]);
  expect(findingsOf({ extends: 'w8' }, chain)).toMatchObject([{ code: 'limit' }]);
});

it('puts a finding on the line of the extension that causes it', () =>
  expect(validateText('extends: bugfix\nstates:\n  planning:\n    max_iterations: many\n')).toMatchObject([
    { code: 'bad_value', line: 4 },
  ]));

it('runs an invoked workflow that extends another', () => {
  const parent = {
    initial: 'a',
    states: { a: { on: { GO: { invoke: 'child', on_complete: 'z' } } }, z: { type: 'final' } },
  };
  const simulation = createSimulation(compile(parent, { child: { extends: 'bugfix' } }));
  expect(simulation.apply({ event: 'GO' }).state).toBe('planning');
});

it('derives the least extension that gives a workflow', () => {
  const extension = changing({ max_iterations: null, blocked_commands: { add: ['curl'] } });
  expect(deriveExtension(applyExtension(extension, base), 'base', base)).toEqual(extension);
});

it('gets any workflow back from its difference to any other', () =>
  fc.assert(
    fc.property(randomWorkflow, randomWorkflow, ({ definition: whole }, { definition: other }) => {
      expect(applyExtension(deriveExtension(whole, 'other', other), other)).toEqual(whole);
    }),
    sampling(40),
  ));

it('lets an extra command change files in a state that only reads, and no other command', () => {
  const workflow = compile(changing({ shell: 'run', extra_commands: ['npm run format'] }), { base });
  const listViolations = (command) => {
    const simulation = createSimulation(workflow);
    expect(simulation.apply({ tool: 'Bash', input: { command }, changes: [{ path: 'a.js' }] }).verdict).toBe(
      'allow',
    );
    return simulation.run.checkouts[0].violations;
  };
  expect(listViolations('npm run format')).toEqual([]);
  expect(listViolations('npm run other')).toMatchObject([{ path: 'a.js' }]);
});

it('keeps a blocked command blocked although it is an extra one', () => {
  const simulation = createSimulation(compile(changing({ extra_commands: ['git'] }), { base }));
  expect(simulation.apply({ tool: 'Bash', input: { command: 'git push' } }).rule).toBe('blocked_commands');
});
