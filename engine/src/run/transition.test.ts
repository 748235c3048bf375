import { describe, expect, it } from 'vitest';
import { END, inState, session } from './testing/session.ts';

describe('events', () => {
  it.each([
    ['next', 'moved'],
    ['END', 'moved'],
    ['NEX', 'refused'],
    ['constructor', 'refused'],
  ])('matches %s by case or target, never by substring: %s', (event, verdict) => {
    expect(inState({}).send(event).verdict).toBe(verdict);
  });

  it('takes the first edge whose guards pass, and stores nothing when none does', () => {
    const above = (value) => ({ field: 'n', op: 'gt', value });
    const agent = inState({
      on: {
        GO: [
          { target: 'end', guard: above(5) },
          { target: 'work', guard: above(0) },
        ],
      },
    });
    expect(agent.send('GO', { n: 0 }).rule).toBe('guard');
    expect(agent.view().context).toEqual({});
    expect([agent.send('GO', { n: 1 }).to, agent.send('GO', { n: 6 }).to]).toEqual(['work', 'end']);
  });

  it('follows safe_next under the gate of a declared edge to the same state', () => {
    expect(inState({ safe_next: 'end' }).send('WHATEVER').to).toBe('end');
    const on = { SHIP: { target: 'end', requires_approval: true } };
    expect(inState({ safe_next: 'end', on }).send('WHATEVER').approval.event).toBe('SHIP');
  });

  it('refuses a retry once the run has left `from`', () => {
    expect(inState({}).send('NEXT', {}, { from: 'earlier' }).rule).toBe('from');
  });

  it('refuses a context past its limit, but never a rationale', () => {
    const long = 'x'.repeat(64 * 1024);
    expect(inState({}).send('NEXT', { long }).rule).toBe('limit');
    expect(inState({}).send('NEXT', { rationale: long }).verdict).toBe('moved');
  });

  it('stops at max_visits, or goes to on_max_visits', () => {
    const capped = inState({ max_visits: 2 });
    expect([capped.send('AGAIN').verdict, capped.send('AGAIN').rule]).toEqual(['moved', 'max_visits']);
    expect(inState({ max_visits: 1, on_max_visits: 'end' }).send('AGAIN').to).toBe('end');
  });

  it.each([
    ['done', 'GO', {}, 'completed'],
    ['done', 'TESTS_FAILED', {}, 'failed'],
    ['done', 'NO_ERRORS', {}, 'completed'],
    ['userCancelled', 'GO', {}, 'failed'],
    ['unblocked', 'GO', {}, 'completed'],
    ['blocked', 'GO', { outcome: 'success' }, 'completed'],
  ])('ends in %s by %s %j as %s', (name, event, fields, status) => {
    const agent = session({
      initial: 'a',
      states: { a: { allowed_tools: [], on: { [event]: name } }, [name]: { ...END, ...fields } },
    });
    agent.send(event);
    expect(agent.run.status).toBe(status);
    expect(agent.briefing()).toContain('rules are off');
    expect(agent.edit('a').verdict).toBe('allow');
  });

  it('takes any text as a name', () => {
    const definition = JSON.parse(
      '{"initial":"__proto__","states":{"__proto__":{"max_visits":1,"on":{"toString":"计划"}},"计划":{"type":"final"}}}',
    );
    expect(session(definition).send('toString').to).toBe('计划');
  });

  it('forces a state only under meta.debug', () => {
    expect(inState({}).input({ type: 'force', state: 'end' }).rule).toBe('debug');
    expect(inState({}, { meta: { debug: true } }).input({ type: 'force', state: 'end' }).to).toBe('end');
  });

  it('refuses an input that it does not know, and does not throw', () => {
    expect(inState({}).input({ type: 'teleport' })).toMatchObject({ verdict: 'refused', rule: 'internal' });
  });
});

describe('interrupts', () => {
  const migrating = () =>
    session({
      initial: 'work',
      interrupts: { schema: { trigger: { file_pattern: 'db/*.sql' }, target: 'review' } },
      states: {
        work: { on: { BACK: '$return', NEXT: 'end' } },
        review: { on: { OK: '$return', REDO: 'work' } },
        end: END,
      },
    });

  it('fires after a successful edit, does not nest, and returns with the counters as they were', () => {
    const agent = migrating();
    agent.edit('db/1.sql', { result: { status: 'failed' } });
    expect(agent.view().state).toBe('work');
    agent.edit('db/1.sql');
    agent.edit('db/2.sql');
    expect(agent.view()).toMatchObject({ state: 'review', interrupt_handler: { return_state: 'work' } });
    agent.send('OK');
    expect(agent.view()).toMatchObject({ state: 'work', iteration: 1 });
  });

  it('forgets the return when the handler is left another way', () => {
    const agent = migrating();
    agent.edit('db/1.sql');
    agent.send('REDO');
    expect(agent.send('BACK').reason).toContain('nowhere to return to');
  });
});

describe('forks', () => {
  function forked(fork = {}) {
    const branches = {
      test: { initial: 'testing', terminal: 'ok' },
      lint: { initial: 'linting', terminal: 'ok' },
    };
    const on = { DONE: 'ok', STOP: 'other' };
    const agent = session({
      initial: 'start',
      context: { kept: 1, shared: 'old' },
      states: {
        start: { on: { GO: { fork: { branches, on_complete: 'after', ...fork } } } },
        linting: { allowed_tools: ['Read'], on },
        testing: { on },
        after: { on: { END: 'ok' } },
        mend: { on: { END: 'ok' } },
        ok: END,
        other: END,
      },
    });
    agent.send('GO');
    return agent;
  }

  it('leads one agent through the branches in name order, and merges only what they changed', () => {
    const agent = forked();
    expect(agent.send('BRANCH_DONE:lint').verdict).toBe('refused');
    expect(agent.send('DONE', { shared: 'lint', both: 'lint' })).toMatchObject({
      from: 'linting',
      to: 'testing',
    });
    expect(agent.view().context).toEqual({ kept: 1, shared: 'old' });
    expect(agent.send('DONE', { both: 'test' }).to).toBe('after');
    expect(agent.view().context).toEqual({ kept: 1, shared: 'lint', both: 'test' });
    expect(agent.send('BRANCH_DONE:test').verdict).toBe('stayed');
  });

  it('holds each subagent to the branch that it claimed', () => {
    const agent = forked();
    agent.input({ type: 'claim', branch: 'test', actor: 'one' });
    expect(agent.input({ type: 'claim', branch: 'test', actor: 'two' }).rule).toBe('branch');
    agent.input({ type: 'claim', branch: 'lint', actor: 'two' });
    expect([agent.edit('a', { actor: 'one' }).verdict, agent.edit('a', { actor: 'two' }).verdict]).toEqual([
      'allow',
      'deny',
    ]);
    agent.send('DONE', {}, { actor: 'one' });
    expect(agent.edit('a', { actor: 'one' }).rule).toBe('branch');
    expect(agent.send('DONE', {}, { actor: 'one' }).verdict).toBe('refused');
    expect(agent.send('DONE', {}, { actor: 'two' }).to).toBe('after');
  });

  it('joins on any, goes to on_fail, or fails the run', () => {
    const any = forked({ join: 'any' });
    expect([any.send('STOP').to, any.send('DONE').to]).toEqual(['testing', 'after']);
    expect(forked({ on_fail: 'mend' }).send('STOP').to).toBe('mend');
    const agent = forked();
    agent.send('STOP');
    expect(agent.run.status).toBe('failed');
  });
});

describe('invoke', () => {
  const child = {
    initial: 'inner',
    context: { a: 1, b: 1 },
    states: { inner: { on: { OK: 'ok', FAIL: 'ok' } }, ok: END },
  };
  const parent = {
    initial: 'start',
    context: { mine: true },
    states: {
      start: { on: { GO: { invoke: 'child', input: { b: 2 }, on_complete: 'end', on_fail: 'triage' } } },
      end: END,
      triage: END,
    },
  };

  it.each([
    ['OK', 'end', 'completed'],
    ['FAIL', 'triage', 'failed'],
  ])('returns from %s to %s with the context merged back', (event, state, status) => {
    const agent = session(parent, { children: { child } });
    agent.send('GO');
    expect(agent.view()).toMatchObject({ state: 'inner', subflow: 'child' });
    expect(agent.view().context).toEqual({ a: 1, b: 2 });
    agent.send(event, { c: 3 });
    expect(agent.view()).toMatchObject({ state, status, context: { mine: true, a: 1, b: 2, c: 3 } });
  });

  it('refuses to invoke a workflow that was not given', () => {
    expect(session(parent).send('GO').reason).toContain('"child", which was not given');
  });
});

describe('pipelines', () => {
  const pipeline = {
    initial: 'sort',
    inputs: { text: { type: 'string', required: true } },
    states: {
      sort: {
        output: { kind: { type: 'string', enum: ['task', 'chat'] } },
        always: [{ target: 'confirm', guard: { field: 'kind', op: 'eq', value: 'task' } }, { target: 'end' }],
        on: { BLOCKED: 'blocked' },
      },
      confirm: { ask: { question: 'Go on?', into: 'reply' }, always: [{ target: 'route' }] },
      route: { always: [{ target: 'end' }] },
      end: END,
      blocked: END,
    },
  };
  const begin = () => session(pipeline, { inputs: { text: 'hello', task: 'do it' } });

  it('starts only with the declared inputs', () => {
    expect(session(pipeline, { inputs: { kind: 'task' } }).started.reason).toMatch(
      /text is missing.*kind is not one of them/,
    );
  });

  it('needs exactly the output fields, except toward failure', () => {
    const agent = begin();
    expect(agent.send('DONE').reason).toContain('kind is missing');
    expect(agent.send('DONE', { kind: 'other' }).reason).toContain('must be one of "task" or "chat"');
    expect(agent.send('BLOCKED', { text: 'overwritten' }).rule).toBe('fields');
    expect(agent.send('BLOCKED', { rationale: 'stuck' }).to).toBe('blocked');
  });

  it('lets code pick the way, and waits for the answer to a question', () => {
    const agent = begin();
    expect(agent.send('DONE', { kind: 'task' }).to).toBe('confirm');
    expect(agent.view()).toMatchObject({ status: 'waiting', question: { text: 'Go on?' } });
    expect([agent.send('DONE').rule, agent.edit('a').rule]).toEqual(['waiting', 'waiting']);
    expect(agent.input({ type: 'answer', answer: 'yes' }).to).toBe('end');
    expect(agent.view()).toMatchObject({ status: 'completed', context: { reply: 'yes' } });
  });

  it('fails a run in which code alone loops', () => {
    const agent = session({ initial: 'a', states: { a: { always: [{ target: 'a' }] }, end: END } });
    expect(agent.events.at(-1)).toMatchObject({ status: 'failed', reason: expect.stringContaining('loops') });
  });
});
