import { describe, expect, it } from 'vitest';
import { compile, createSimulation } from '../internal.ts';
import { corpus, readSections } from './testing/verdicts.ts';

const STATES = {
  read_only: { allowed_tools: ['Read', 'Grep', 'Glob'] },
  secret_env: { allowed_tools: ['Read', 'Grep', 'Glob'], blocked_env: ['PROD_DB_URL'] },
  test_only: { allowed_tools: ['Read', 'Bash'], allowed_commands: ['pytest', 'cargo test', 'npm test'] },
  editing: { allowed_tools: ['Read', 'Edit', 'Write', 'Bash'] },
};

function verdictsUnder(name) {
  const states = { work: { ...STATES[name], on: { DONE: 'done' } }, done: { type: 'final' } };
  const workflow = compile({ id: name, initial: 'work', states });
  return (command) => createSimulation(workflow).apply({ tool: 'Bash', input: { command } }).verdict;
}

describe('the labelled corpus, through a whole run', () => {
  it.each(Object.keys(STATES))('has no wrong verdict under %s', (name) => {
    const verdictOf = verdictsUnder(name);
    const rows = corpus.filter(({ policy }) => policy === name);
    expect(rows.length).toBeGreaterThan(20);
    expect(rows.filter((row) => verdictOf(row.command) !== row.expect)).toEqual([]);
  });
});

describe('commands as agents type them', () => {
  it.each(Object.entries(readSections('everyday.txt')))('get their verdict: %s', (heading, commands) => {
    const [name, wanted] = heading.split(' ');
    const verdictOf = verdictsUnder(name);
    expect(commands.filter((command) => verdictOf(command) !== wanted)).toEqual([]);
  });
});
