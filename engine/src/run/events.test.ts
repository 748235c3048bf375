import { describe, expect, it } from 'vitest';
import { END, inState, session } from './testing/session.ts';

describe('an event with several edges', () => {
  const shipping = (more = {}) =>
    session({
      initial: 'work',
      guards: { risky: { field: 'risk', op: 'eq', value: 'high' } },
      states: {
        work: {
          on: { SHIP: [{ target: 'review', guard: 'risky', requires_approval: true }, { target: 'deploy' }] },
          ...more,
        },
        review: { on: { OK: 'deploy' } },
        deploy: END,
      },
    });

  it('keeps its order when it is sent as the name of a later target', () => {
    expect(shipping().send('deploy', { risk: 'high' }).verdict).toBe('pending');
    expect(shipping().send('deploy', { risk: 'low' }).to).toBe('deploy');
  });

  it('keeps its order when safe_next leads to a later target', () => {
    expect(shipping({ safe_next: 'deploy' }).send('WHATEVER', { risk: 'high' }).verdict).toBe('pending');
    expect(shipping({ safe_next: 'deploy' }).send('WHATEVER').to).toBe('deploy');
  });
});

describe('DONE in a state with output', () => {
  it('follows always, even where another event leads to a state called done', () => {
    const run = session({
      initial: 'draft',
      states: {
        draft: { output: { text: { type: 'string' } }, always: [{ target: 'check' }], on: { SKIP: 'done' } },
        check: { on: { OK: 'done' } },
        done: END,
      },
    });
    expect(run.send('DONE', { text: 'a' }).to).toBe('check');
  });
});

describe('an interrupt', () => {
  it('does not revive a failed run when a person allows one more edit', () => {
    const run = inState(
      {},
      { meta: { locked: true }, interrupts: { sql: { trigger: { file_pattern: '*.sql' }, target: 'end' } } },
    );
    run.edit('a.txt');
    const input = { file_path: 'a.sql', old_string: 'a', new_string: 'b' };
    run.ask('Edit', input);
    const { hash } = run.run.calls.at(-1);
    run.input({ type: 'fail', reason: 'out of time' });
    run.input({ type: 'grant', hash });
    expect(run.call('Edit', input).verdict).toBe('allow');
    expect(run.run.status).toBe('failed');
  });
});
