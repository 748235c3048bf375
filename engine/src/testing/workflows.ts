import fc from 'fast-check';
import { hasErrors } from '../validate/findings.ts';
import { validate } from '../validate/validate.ts';

const MAIN = ['a', 'b', 'constructor', '__proto__'];
const BRANCH = ['x', 'y'];
const FINALS = ['done', 'failed'];

export const CHECKS = { tests: { commands: ['pytest'] }, lint: { commands: ['npm run lint'] } };
export const EVENTS = ['GO', 'OK', 'DONE'];

const pick = (values) => fc.constantFrom(...values);
/** Present about once in `rarity` times. */
const seldom = (arbitrary, rarity) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: rarity - 1 }, { arbitrary, weight: 1 });
const weighted = (...pairs) =>
  fc.oneof(...pairs.filter(([weight]) => weight > 0).map(([weight, arbitrary]) => ({ weight, arbitrary })));
const merged = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));

const observed = (check, op, value) => ({ field: `observed.${check}`, op, value });
const passed = observed('tests', 'eq', 'pass');
const claimed = { field: 'n', op: 'eq', value: 1 };
const guard = weighted(
  [5, fc.constant(passed)],
  [
    5,
    pick([
      observed('lint', 'eq', 'pass'),
      observed('tests', 'eq', 'fail'),
      observed('tests', 'neq', 'fail'),
      observed('tests', 'in', ['pass', 'fail']),
      observed('tests', 'not_exists'),
      observed('files_edited', 'gt', 0),
      claimed,
      { not: passed },
      { not: observed('tests', 'eq', 'fail') },
      { all: [passed, claimed] },
      { any: [passed, claimed] },
    ]),
  ],
);

const tools = weighted(
  [6, fc.constant({ allowed_tools: ['Read'] })],
  [
    10,
    pick([
      {},
      { allowed_tools: [] },
      { allowed_tools: ['Read', 'Edit'] },
      { allowed_tools: ['Write'], max_files_per_state: 1 },
      { allowed_tools: ['Read', 'Edit', 'Bash'], max_iterations: 2 },
      { allowed_tools: ['Bash'] },
      { allowed_tools: ['Read', 'Bash'], allowed_commands: ['pytest'] },
      { allowed_tools: ['Read', 'Bash'], allowed_commands: ['git push'] },
      { allowed_tools: ['Read'], extra_commands: ['git push'] },
      { allowed_tools: ['Read'], allow_scripts: true },
      { allowed_tools: ['Read', 'mcp__shop__refund'] },
      { allowed_tools: ['mcp__shop__*'], approve_tools: ['mcp__shop__refund'] },
      {
        allowed_tools: ['mcp__box__exec'],
        allowed_commands_tool: 'mcp__box__exec',
        allowed_commands: ['git *'],
      },
      { disallowed_tools: ['Write', 'mcp__*'], blocked_commands: ['git push'] },
    ]),
  ],
);

/** A state whose edges lead to `targets`. `forks`, `child` and `returns` say what else they may do. */
function state(targets, { forks = false, child = undefined, returns = false } = {}) {
  const target = pick([...targets, ...targets, ...FINALS]);
  const way = returns ? fc.oneof(target, fc.constant('$return')) : target;
  const exits = { on_complete: target, on_fail: seldom(target, 2) };
  const branch = fc.record({ initial: pick(BRANCH), terminal: pick(['joined', 'joined', 'y']) });
  const branches = fc.record({ one: branch, two: branch });
  const move = weighted(
    [6, fc.record({ target: way })],
    [forks ? 2 : 0, fc.record({ fork: fc.record({ branches, join: pick(['all', 'any']), ...exits }) })],
    [child ? 1 : 0, fc.record({ invoke: fc.constant(child), ...exits })],
  );
  const gate = seldom(fc.record({ requires_approval: fc.constant(true), on_reject: seldom(target, 2) }), 3);
  const edge = weighted([1, way], [5, merged(move, fc.record({ guard: seldom(guard, 2) }), gate)]);
  const transition = weighted([4, edge], [1, fc.array(edge, { minLength: 2, maxLength: 2 })]);
  const always = fc.tuple(fc.record({ target: way, guard }), fc.record({ target: way }));
  const pipeline = merged(
    fc.record({ always }),
    pick([{}, { output: { n: { type: 'number' } } }, { ask: { question: 'Well?', into: 'n' } }]),
  );
  return merged(
    tools,
    fc.record({ on: fc.record({ GO: transition, OK: seldom(transition, 2) }), safe_next: seldom(way, 6) }),
    seldom(fc.record({ max_visits: pick([1, 2]), on_max_visits: seldom(target, 2) }), 6),
    seldom(pipeline, 7),
  );
}

function workflow(initial, groups, handler) {
  const named = groups.flatMap(([names, arbitrary]) =>
    names.map((name) => fc.tuple(fc.constant(name), arbitrary)),
  );
  return fc.tuple(fc.tuple(...named), seldom(handler, 2)).map(([states, handler]) => ({
    initial,
    checks: CHECKS,
    states: {
      ...Object.fromEntries(states),
      handler,
      joined: { type: 'final' },
      done: { type: 'final' },
      failed: { type: 'final' },
    },
    interrupts: handler && { schema: { trigger: { file_pattern: '*.sql' }, target: 'handler' } },
  }));
}

const inBranch = [...BRANCH, 'joined', 'joined'];
const leaf = workflow('c', [[['c', 'd'], state(['c', 'd', 'done'])]], state(['c'], { returns: true }));
const root = workflow(
  'a',
  [
    [MAIN, state(MAIN, { forks: true, child: 'leaf' })],
    [BRANCH, state(inBranch, { child: 'leaf' })],
  ],
  state(['b', 'handler'], { returns: true }),
);

/** Valid workflows that use every form of the language, with a child and with names that trip up plain objects. */
export const randomWorkflow = fc
  .record({ definition: root, children: fc.record({ leaf }) })
  .map((family) => JSON.parse(JSON.stringify(family)))
  .filter(({ definition, children }) => !hasErrors(validate(definition, { children })));
