import { describe, expect, it } from 'vitest';
import { compile, createSimulation } from '../index.ts';
import { corpus } from './testing/verdicts.ts';

const STATES = {
  read_only: { allowed_tools: ['Read', 'Grep', 'Glob'] },
  secret_env: { allowed_tools: ['Read', 'Grep', 'Glob'], blocked_env: ['PROD_DB_URL'] },
  test_only: { allowed_tools: ['Read', 'Bash'], allowed_commands: ['pytest', 'cargo test', 'npm test'] },
  editing: { allowed_tools: ['Read', 'Edit', 'Write', 'Bash'] },
};

describe('the labelled corpus, through a whole run', () => {
  it.each(Object.entries(STATES))('has no wrong verdict under %s', (name, state) => {
    const states = { work: { ...state, on: { DONE: 'done' } }, done: { type: 'final' } };
    const workflow = compile({ id: name, initial: 'work', states });
    const rows = corpus.filter(({ policy }) => policy === name);
    const wrong = rows.filter(
      (row) =>
        createSimulation(workflow).apply({ tool: 'Bash', input: { command: row.command } }).verdict !==
        row.expect,
    );
    expect(rows.length).toBeGreaterThan(20);
    expect(wrong).toEqual([]);
  });
});
