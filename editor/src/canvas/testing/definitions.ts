/** Names a state, a guard and a check in every place that the language allows. */
export const everything = () => ({
  $schema: 'kept',
  id: 'everything',
  initial: 'plan',
  _note: { kept: true },
  checks: { tests: { commands: ['npm test'] } },
  guards: {
    green: { field: 'observed.tests', op: 'eq', value: 'pass' },
    ready: { all: ['green', { not: { any: ['green', { field: 'observed.tests', op: 'not_exists' }] } }] },
  },
  interrupts: { schema: { trigger: { file_pattern: 'db/**' }, target: 'migrate' } },
  states: {
    plan: {
      owner: 'kept',
      allowed_tools: ['Read'],
      max_iterations: 8,
      safe_next: 'build',
      on: { READY: 'build', THINK: 'plan', BLOCKED: 'failed' },
    },
    build: {
      allowed_tools: ['Read', 'Edit'],
      max_visits: 3,
      on_max_visits: 'failed',
      on: {
        SPLIT: {
          fork: {
            branches: {
              docs: { initial: 'write', terminal: 'written' },
              lint: { initial: 'lint', terminal: 'linted' },
            },
            on_complete: 'review',
            on_fail: 'failed',
          },
        },
        BLOCKED: 'failed',
      },
    },
    write: { allowed_tools: ['Read', 'Edit'], on: { DONE: 'written' } },
    written: { type: 'final' },
    lint: { allowed_tools: ['Read'], on: { DONE: 'linted' } },
    linted: { type: 'final' },
    review: {
      allowed_tools: ['Read', 'Bash'],
      allowed_commands: ['npm test'],
      on: {
        SHIP: [
          {
            target: 'confirm',
            guard: 'green',
            guards: ['ready'],
            requires_approval: true,
            on_reject: 'build',
          },
          'build',
        ],
        AUDIT: { invoke: 'audit', on_complete: 'review', on_fail: 'failed' },
      },
    },
    confirm: {
      allowed_tools: [],
      ask: { question: 'Ship it now?', into: 'answer' },
      always: [{ target: 'done', guard: { field: 'answer', op: 'eq', value: 'yes' } }, { target: 'plan' }],
    },
    migrate: { allowed_tools: ['Read'], on: { CHECKED: '$return' } },
    done: { type: 'final' },
    failed: { type: 'final' },
  },
  assertions: [
    { state: 'done', only_after: { state: 'review' } },
    { state: 'confirm', only_after: { approval: 'SHIP' } },
    { state: 'confirm', only_after: { check: 'tests' } },
  ],
  meta: { failure_states: ['failed'] },
});

/** A long workflow with shortcuts, loops back and a way to fail from every state. */
export function crowded(count) {
  const name = (index) => (index >= count - 2 ? 'done' : `step_${index}`);
  const steps = Array.from({ length: count - 2 }, (_, index) => [
    name(index),
    {
      allowed_tools: ['Read', 'Edit'],
      on: {
        NEXT: name(index + 1),
        ...(index % 4 === 1 && { SKIP: { target: name(index + 3), requires_approval: true } }),
        ...(index % 5 === 4 && { RETRY: name(index - 3) }),
        BLOCKED: 'failed',
      },
    },
  ]);
  return {
    initial: name(0),
    states: { ...Object.fromEntries(steps), done: { type: 'final' }, failed: { type: 'final' } },
  };
}

/** The path of every value inside this one. */
export const pathsIn = (value) =>
  Object.entries(typeof value === 'object' && value ? value : {}).flatMap(([key, inner]) => {
    const step = Array.isArray(value) ? Number(key) : key;
    return [[step], ...pathsIn(inner).map((rest) => [step, ...rest])];
  });
