import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile } from '../language/compile.ts';
import { definitionSchema } from '../language/schema.ts';
import { LIMITS } from '../limits.ts';
import { TEMPLATES } from '../templates/index.ts';
import { play, randomIntents } from '../testing/runs.ts';
import { randomWorkflow } from '../testing/workflows.ts';
import { hasErrors } from './findings.ts';
import { validate } from './validate.ts';

const final = { type: 'final' };
/** A workflow whose first state has these fields. */
const flow = (a = {}, top = {}, states = {}) => ({
  initial: 'a',
  states: { a: { on: { GO: 'z' }, ...a }, z: final, ...states },
  ...top,
});
const edge = (GO, top?, states?) => flow({ on: { GO, END: 'z' } }, top, states);
const guarded = (guard, top?) => edge({ target: 'z', guard, requires_approval: true }, top);
const invoking = (invoke) => edge({ invoke, on_complete: 'z' });
const fork = (initial) => ({ fork: { branches: { one: { initial, terminal: 'z' } }, on_complete: 'z' } });
const brief = (definition, options?) =>
  validate(definition, options).map(({ code, path }) => `${code} ${path}`);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const GO = 'states.a.on.GO';

describe('one mistake gives one finding, at its place', () => {
  it.each([
    ['bad_value ', []],
    ['missing_key initial', flow({}, { initial: undefined })],
    ['bad_value states.a.allowed_tools', flow({ allowed_tools: 'Read' })],
    ['bad_value states.a.max_iterations', flow({ max_iterations: '5' })],
    ['bad_value states.a.max_edit_lines', flow({ max_edit_lines: Infinity })],
    ['bad_value states.a.shell', flow({ shell: 'Read' })],
    [`bad_value ${GO}`, edge(7)],
    [
      `bad_value ${GO}[1].requires_approval`,
      edge([
        { target: 'z', guard: { field: 'observed.files_edited', op: 'exists' } },
        { target: 'z', requires_approval: 'yes' },
      ]),
    ],
    [`bad_value ${GO}.guard.all[0].op`, guarded({ all: [{ field: 'n', op: '==', value: 1 }] })],
    [`missing_key ${GO}`, edge({ to: 'z' })],
    [`missing_key ${GO}.on_complete`, edge({ invoke: 'x' }), { children: { x: flow() } }],
    ['near_miss_key states.a.allowedTools', flow({ allowedTools: [] })],
    ['near_miss_key states.a.alowed_tools', flow({ alowed_tools: [] })],
    ['near_miss_key states.a.max-iteratoins', flow({ 'max-iteratoins': 9 })],
    [`near_miss_key ${GO}.require_approval`, edge({ target: 'z', require_approval: true })],
    [`near_miss_key ${GO}.Target`, edge({ Target: 'z' })],
    ['near_miss_key meta.Locked', flow({}, { meta: { Locked: true } })],
    [`misplaced_key ${GO}.on_fail`, edge({ target: 'z', on_fail: 'z' })],
    [`misplaced_key ${GO}.fork.guard`, edge({ fork: { ...fork('z').fork, guard: 'g' } })],
    [
      'misplaced_key states.a.always[0].requires_approval',
      flow({ on: null, always: [{ target: 'z', requires_approval: true }] }),
    ],
    [`mixed_forms ${GO}`, edge({ target: 'z', invoke: 'x', on_complete: 'z' })],
    [`mixed_forms ${GO}.guard`, guarded({ field: 'n', op: 'exists', not: 'g' })],
    [`misplaced_key ${GO}.guard.op`, guarded({ not: { field: 'n', op: 'exists' }, op: 'eq' })],
    ['unknown_state initial', flow({}, { initial: 'constructor' })],
    [`unknown_state ${GO}`, edge('toString')],
    ['unknown_state states.a.safe_next', flow({ safe_next: 'nowhere' })],
    ['unknown_state meta.failure_states[0]', flow({}, { meta: { failure_states: ['nowhere'] } })],
    [`unknown_state ${GO}.fork.branches.one.initial`, edge(fork('nowhere'))],
    [`unknown_guard ${GO}.guard`, guarded('__proto__')],
    ['unknown_guard guards.unused.any[0]', flow({}, { guards: { unused: { any: ['nope'] } } })],
    [`unknown_check ${GO}.guard.field`, guarded({ field: 'observed.tests', op: 'exists' })],
    ['guard_cycle guards.q.all[0]', guarded('p', { guards: { p: { not: 'q' }, q: { all: ['p'] } } })],
    [`bad_guard ${GO}.guard.value`, guarded({ field: 'n', op: 'in', value: 'abc' })],
    [
      `bad_guard ${GO}.guard.value`,
      guarded({ field: 'observed.t', op: 'eq', value: true }, { checks: { t: { commands: ['t'] } } }),
    ],
    ['reserved_name checks.files_edited', flow({}, { checks: { files_edited: { commands: ['t'] } } })],
    ['bad_env_name states.a.env["A;B"]', flow({ env: { 'A;B': '1' } })],
    [`bad_return ${GO}`, edge('$return')],
    ['no_final_state states', { initial: 'a', states: { a: {} } }],
    ['bad_always states.a.ask', flow({ ask: { question: 'Which?', into: 'n' } })],
    [
      'bad_always states.a.always[0]',
      flow({ on: null, always: [{ target: 'z', guard: { field: 'n', op: 'exists' } }] }),
    ],
    [
      'always_loop states.a.always[0].target',
      flow({ on: null, always: [{ target: 'a', guard: { field: 'n', op: 'exists' } }, { target: 'z' }] }),
    ],
    [`bad_fork ${GO}.fork.branches`, edge({ fork: { branches: {}, on_complete: 'z' } })],
    [`nested_fork ${GO}.fork.branches.one`, edge(fork('b'), {}, { b: { on: { GO: fork('z') } } })],
    [
      `nested_fork ${GO}.fork.branches.one`,
      edge(fork('b'), {}, { b: { on: { GO: { invoke: 'x', on_complete: 'z' } } } }),
      { children: { x: invoking('y'), y: edge(fork('z')) } },
    ],
    [`invoke_cycle ${GO}.invoke`, invoking('x'), { name: 'me', children: { x: invoking('me') } }],
    [`invalid_child ${GO}.invoke`, invoking('x'), { children: { x: invoking('y'), y: { states: 1 } } }],
    [`missing_child ${GO}.invoke`, invoking('constructor')],
    ['unreachable_state states.b', flow({}, {}, { b: final })],
    ['cannot_finish states.b', edge('b', {}, { b: { on: { AGAIN: 'b' } } })],
    ['unknown_tool states.a.allowed_tools[1]', flow({ allowed_tools: ['read_FILE', 'Raed', 'mcp__x__y'] })],
    [`self_reported_guard ${GO}`, edge({ target: 'z', guard: { field: 'tests', op: 'eq', value: 'pass' } })],
    [
      `escalation ${GO}`,
      flow(
        { allowed_tools: ['Read'], on: { GO: 'b' } },
        {},
        { b: { allowed_tools: ['Bash'], on: { GO: 'z' } } },
      ),
    ],
    [
      `escalation ${GO}.invoke`,
      flow({ allowed_tools: ['Edit'], on: invoking('x').states.a.on }),
      { children: { x: flow() } },
    ],
    [`no_effect ${GO}.approval_message`, edge({ target: 'z', approval_message: 'Sure?' })],
    ['unsupported_field meta.autonomous', flow({}, { meta: { autonomous: true } })],
    ['unknown_key states.a.colour', flow({ colour: 'red' })],
    ['tight_iterations states.a.max_iterations', flow({ max_iterations: 3 })],
  ])('%s', (expected, definition, options?) => {
    expect(brief(definition, options)).toEqual([expected]);
  });
});

it('says what was found, and what was probably meant', () => {
  const [shape, name] = validate(
    flow({ allowed_tools: 'Read', safe_next: 'Testng' }, {}, { testing: final }),
  );
  expect(shape).toMatchObject({
    message: 'Expected a list, but found the text "Read".',
    hint: 'Put it in a list: ["Read"].',
  });
  expect(name.hint).toBe('Did you mean "testing"?');
});

it('reports mistakes of every kind at once, errors first', () => {
  const a = { allowed_tools: ['Raed'], max_iterations: 'x', safeNext: 'z', on: { GO: 'nowhere', UP: 'b' } };
  const found = validate(flow(a, {}, { b: { on: { GO: 'z' } }, lost: final })).map(({ code }) => code);
  expect(found).toEqual([
    'near_miss_key',
    'bad_value',
    'unknown_state',
    'unreachable_state',
    'unknown_tool',
    'escalation',
  ]);
});

it('is silent on nulls, own keys, descriptive fields and names of any kind', () => {
  const states = JSON.parse(
    '{"__proto__": {"on": {"constructor": "[a] b/计划"}}, "[a] b/计划": {"type": "final"}}',
  );
  const top = { $schema: 'x', _note: 1, guards: null, meta: { task_type: 'x', version: 2 } };
  expect(brief(edge({ target: '__proto__', fork: null, guard: null }, top, states))).toEqual([]);
});

it('checks a state named __proto__ like any other', () => {
  const definition = edge('__proto__', {}, JSON.parse('{"__proto__": {"shell": 1, "on": {"GO": "z"}}}'));
  expect(brief(definition)).toEqual(['bad_value states.__proto__.shell']);
});

it('makes a missing child an error when asked to', () => {
  expect(hasErrors(validate(invoking('x')))).toBe(false);
  expect(hasErrors(validate(invoking('x'), { missingChild: 'error' }))).toBe(true);
});

describe('limits', () => {
  const line = (length) => ({
    initial: 's0',
    states: Object.fromEntries(
      times(length, (n) => [`s${n}`, n + 1 < length ? { on: { GO: `s${n + 1}` } } : final]),
    ),
  });
  const nested = (levels) => ({
    children: Object.fromEntries(
      times(levels, (n) => [`w${n}`, n + 1 < levels ? invoking(`w${n + 1}`) : flow()]),
    ),
  });
  const chain = (length) =>
    Object.fromEntries(
      times(length, (n) => [`g${n}`, n ? { all: [`g${n - 1}`, `g${n - 1}`] } : { field: 'n', op: 'exists' }]),
    );

  it('takes a workflow at each limit', () => {
    expect(brief(line(LIMITS.states))).toEqual([]);
    expect(brief(invoking('w0'), nested(LIMITS.invokeDepth))).toEqual([]);
    expect(brief(guarded('g59', { guards: chain(60) }))).toEqual([]);
  });

  it.each([
    ['states', line(LIMITS.states + 1)],
    ['size', flow({ instructions: 'x'.repeat(LIMITS.fileBytes) })],
    ['context', flow({}, { context: { text: 'x'.repeat(LIMITS.contextBytes) } })],
    ['nesting', flow({}, { context: { deep: JSON.parse('['.repeat(5000) + ']'.repeat(5000)) } })],
    [
      'guards built on guards',
      guarded('g9999', { guards: Object.fromEntries(Object.entries(chain(10_000)).reverse()) }),
    ],
    ['invocations', invoking('w0'), nested(LIMITS.invokeDepth + 1)],
  ])('refuses one past the limit on %s', (_, definition, options?) => {
    expect([...new Set(validate(definition, options).map(({ code }) => code))]).toEqual(['limit']);
  });

  it('says so when it lists only some findings', () => {
    const found = validate(edge(times(5000, () => 'nowhere')));
    expect(found.filter(({ code }) => code === 'unknown_state')).toHaveLength(1000);
    expect(found.at(-1).code).toBe('more_findings');
  });
});

it('passes only what fits the schema, compiles and runs', () => {
  const places = (value) =>
    typeof value === 'object' && value
      ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
      : [];
  const templates = Object.values(TEMPLATES).map((definition) => ({ definition, children: {} }));
  const families = [...templates, ...fc.sample(randomWorkflow, { seed: 5, numRuns: 20 })];
  const [intents] = fc.sample(randomIntents, { seed: 5, numRuns: 1 });
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, '', '$return', 'a', 'done', '!', '[', [], {}),
  );
  let passed = 0;
  const property = fc.property(fc.constantFrom(...families), fc.nat(), junk, (family, index, value) => {
    const { definition, children } = structuredClone(family);
    const all = places(definition);
    const [parent, key] = all[index % all.length];
    parent[key] = value;
    if (hasErrors(validate(definition, { children }))) return;
    passed++;
    expect(definitionSchema.safeParse(definition).error).toBeUndefined();
    expect(
      play(compile(definition, children), intents).filter(({ outcome }) => outcome.rule === 'internal'),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 5, numRuns: 600 });
  expect(passed).toBeGreaterThan(50);
});
