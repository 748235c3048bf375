/** Just under the limit, and the slowest kind to judge: 65,000 commands of one letter. */
export const LONG_COMMAND = 'a;'.repeat(65_000);

/** A valid workflow of 1,000 states and about 759 kB. */
export function buildLargeYaml() {
  const states = Array.from({ length: 999 }, (_, index) => {
    const commands = Array.from({ length: 27 }, (_, at) => `      - make task-${index}-${at}\n`).join('');
    const next = index === 998 ? 'end' : `s${index + 1}`;
    return `  s${index}:\n    allowed_tools: [Read, Bash]\n    allowed_commands:\n${commands}    on:\n      NEXT: ${next}\n`;
  });
  return `initial: s0\nstates:\n${states.join('')}  end:\n    type: final\n`;
}

/** A fork of 30 branches, with an assertion that has to be proved across them. */
export function buildWideFork() {
  const names = Array.from({ length: 30 }, (_, index) => `b${index}`);
  const branches = Object.fromEntries(names.map((name) => [name, { initial: name, terminal: 'merged' }]));
  const work = (name) => ({
    allowed_tools: ['Read', 'Edit'],
    on: { DONE: 'merged', ASK: { target: 'merged', requires_approval: true }, AGAIN: name },
  });
  return {
    initial: 'start',
    checks: { tests: { commands: ['make test'] } },
    assertions: [
      { state: 'end', only_after: { check: 'tests' } },
      ...names.map((state) => ({ state: 'end', only_after: { state } })),
    ],
    states: {
      start: { allowed_tools: ['Read'], on: { GO: { fork: { branches, on_complete: 'testing' } } } },
      ...Object.fromEntries(names.map((name) => [name, work(name)])),
      merged: { type: 'final' },
      testing: {
        on: { PASS: { target: 'end', guard: { field: 'observed.tests', op: 'eq', value: 'pass' } } },
      },
      end: { type: 'final' },
    },
  };
}
