import { describe, expect, it } from 'vitest';
import { describe as describeCall } from '../calls/describe.ts';
import { inState, PLACE } from './testing/session.ts';

const gated = (edge = {}, top = {}) =>
  inState({ on: { SHIP: { target: 'end', requires_approval: true, ...edge }, FAIL: 'end' } }, top);

describe('a gated transition', () => {
  it('waits, lets the agent only read, and moves once approved', () => {
    const agent = gated();
    expect(agent.send('SHIP', { version: 2 }).verdict).toBe('pending');
    expect(agent.view()).toMatchObject({ status: 'waiting', context: {} });
    expect(
      [agent.bash('git diff'), agent.bash('make'), agent.edit('a'), agent.send('SHIP')].map(
        (one) => one.verdict,
      ),
    ).toEqual(['allow', 'deny', 'deny', 'refused']);
    expect(agent.decide('approved').to).toBe('end');
    expect(agent.view().context).toEqual({ version: 2 });
    expect(agent.input({ type: 'decision', approval: 1, decision: 'approved' }).rule).toBe('approval');
  });

  it('stays with the note when rejected, or goes to on_reject', () => {
    const agent = gated();
    agent.send('SHIP', { version: 2 });
    expect(agent.decide('rejected', { note: 'Not on a Friday.' }).notes.join()).toContain('Not on a Friday.');
    expect(agent.run).toMatchObject({ status: 'active', frame: { state: 'work' } });
    const other = gated({ on_reject: 'end' });
    other.send('SHIP');
    other.decide('rejected');
    expect(other.run.status).toBe('failed');
  });

  it("checks the guards again on the reviewer's edits", () => {
    const agent = gated({ guard: { field: 'amount', op: 'lt', value: 100 } });
    agent.send('SHIP', { amount: 50 });
    expect(agent.decide('approved', { context: { amount: 500 } }).rule).toBe('guard');
    agent.decide('approved', { context: { amount: 20 } });
    expect(agent.view()).toMatchObject({ status: 'completed', context: { amount: 20 } });
  });

  it('is voided by a change that lands meanwhile, and can be withdrawn', () => {
    const agent = gated();
    agent.ask('Bash', { command: './generate' });
    agent.send('SHIP');
    agent.finish({ exitCode: 0 });
    agent.send('SHIP');
    agent.send('$withdraw');
    expect(agent.events.filter(({ type }) => type === 'approval_closed').map(({ end }) => end)).toEqual([
      'voided',
      'withdrawn',
    ]);
    expect(agent.run.status).toBe('active');
  });

  it('counts an approval that comes too late as a rejection', () => {
    const agent = gated({}, { meta: { approval_timeout: 60 } });
    agent.now = agent.send('SHIP').approval.expiresAt;
    expect(agent.decide('approved').verdict).toBe('stayed');
    expect(agent.events.at(-1).end).toBe('expired');
  });

  it('holds in observe mode', () => {
    const agent = gated({}, { meta: { mode: 'observe' } });
    expect([agent.send('SHIP').verdict, agent.edit('a').verdict]).toEqual(['pending', 'deny']);
  });
});

describe('a call that a person allows', () => {
  it('covers those arguments, once', () => {
    const agent = inState({ approve_tools: ['mcp__shop__refund'] });
    const refund = (amount) => agent.call('mcp__shop__refund', { amount }).verdict;
    expect([refund(5), refund(5), refund(6)]).toEqual(['pending', 'pending', 'deny']);
    agent.decide('approved');
    expect([refund(5), refund(5)]).toEqual(['allow', 'pending']);
    agent.decide('approved');
    expect(refund(500)).toBe('pending');
  });

  it('lapses when the state is left, even if the run comes back to it', () => {
    const agent = inState({ allowed_tools: ['Bash'], approve_tools: ['Bash'], on: { AGAIN: 'work' } });
    agent.bash('ls');
    agent.decide('approved');
    expect(agent.send('AGAIN').verdict).toBe('moved');
    expect(agent.bash('ls').verdict).toBe('pending');
  });

  it('overrides the rule that refused it, once', () => {
    const agent = inState({ allowed_tools: ['Read'] });
    agent.input({
      type: 'grant',
      hash: describeCall({ tool: 'Bash', input: { command: 'rm a', description: 'Tidy' } }, PLACE).hash,
    });
    expect(['rm b', 'rm a', 'rm a'].map((command) => agent.bash(command).verdict)).toEqual([
      'deny',
      'allow',
      'deny',
    ]);
  });
});

describe('leaving', () => {
  it('is free in a run with no gate', () => {
    const agent = inState({ allowed_tools: [] });
    agent.input({ type: 'pause' });
    expect([agent.edit('a').verdict, agent.send('NEXT').rule]).toEqual(['allow', 'status']);
    agent.input({ type: 'resume' });
    expect(agent.edit('a').verdict).toBe('deny');
    agent.input({ type: 'deactivate' });
    expect(agent.run.status).toBe('abandoned');
  });

  it.each([
    ['pause', 'paused'],
    ['deactivate', 'abandoned'],
  ])('by %s needs approval in a locked run', (type, status) => {
    const agent = gated();
    expect(agent.input({ type }).verdict).toBe('pending');
    agent.decide('approved');
    expect(agent.run.status).toBe(status);
  });

  it.each(['prompt', 'stop'])('by failing on purpose keeps a locked run read-only until %s', (type) => {
    const agent = gated();
    agent.send('FAIL');
    expect(
      [agent.bash('git push'), agent.bash('ls'), agent.input({ type: 'deactivate' })].map(
        (one) => one.verdict,
      ),
    ).toEqual(['deny', 'allow', 'refused']);
    agent.input({ type });
    expect(agent.bash('git push').verdict).toBe('allow');
  });
});
