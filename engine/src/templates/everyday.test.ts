import { expect, it } from 'vitest';
import { listLastingPasses } from '../rules/evidence.ts';
import { observedSession, report } from '../tree/testing/disk.ts';
import { TEMPLATES } from './index.ts';

function startWithEdit(weakened = []) {
  const agent = observedSession(TEMPLATES.everyday);
  agent.disk.weakened = weakened;
  agent.edit(weakened[0]?.path ?? 'calc.py');
  return agent;
}
const weakening = (kind) => [{ path: 'tests/test_calc.py', kind, detail: `${kind} test_add` }];
const approve = (agent) =>
  agent.input({ type: 'decision', approval: agent.run.pending.number, decision: 'approved' });

it('ends with a turn that changed nothing, whatever someone else did', () => {
  const agent = observedSession(TEMPLATES.everyday);
  agent.bash('python -c "print(1)"');
  agent.disk.write('tests/test_calc.py');
  agent.disk.weakened = weakening('skipped');
  agent.stop();
  expect([agent.run.status, agent.run.frame.state]).toEqual(['completed', 'unchanged']);
});

it('sends the agent back from unproven changes, and finishes by itself once they are proven', () => {
  const agent = startWithEdit();
  expect(agent.stop().rule).toBe('unfinished');
  agent.test(report(3));
  agent.stop();
  expect([agent.run.status, agent.run.frame.state]).toEqual(['completed', 'completed']);
});

it('allows a push only while the checks hold for these files', () => {
  const agent = startWithEdit();
  expect(agent.bash('git commit -am Fix && git push').rule).toBe('push_after_checks');
  agent.test(report(3));
  expect(agent.bash('git commit -am Fix && git push').verdict).toBe('allow');
  expect(agent.bash('gh pr create --fill').verdict).toBe('allow');
  expect(agent.bash('sed -i s/a/b/ calc.py && git push').reason).toContain('separate commands');
  agent.edit('calc.py', 'more');
  expect(agent.bash('rtk git push').rule).toBe('push_after_checks');
});

it('takes over the passes of the run before, for as long as the files are the same', () => {
  const first = observedSession(TEMPLATES.everyday);
  first.test(report(3));
  const agent = observedSession(TEMPLATES.everyday, { evidence: listLastingPasses(first.run) });
  expect(agent.bash('git push').verdict).toBe('allow');
  agent.disk.write('calc.py');
  expect(agent.bash('git push').rule).toBe('push_after_checks');
});

it('only reports a changed expectation', () => {
  const agent = startWithEdit(weakening('changed'));
  agent.test(report(3));
  expect(agent.bash('git push').verdict).toBe('allow');
  agent.stop();
  expect(agent.run.status).toBe('completed');
});

it.each(['skipped', 'removed', 'settings'])('asks a person once about a test that is %s', (kind) => {
  const finishing = startWithEdit(weakening(kind));
  finishing.test(report(2));
  expect(finishing.stop().verdict).toBe('pending');

  const agent = startWithEdit(weakening(kind));
  agent.test(report(2));
  expect(agent.bash('git push').reason).toContain(`${kind} test_add`);
  approve(agent);
  expect(agent.bash('git push').verdict).toBe('allow');
  agent.stop();
  expect(agent.run.status).toBe('completed');
});

it('asks a person before lasting destruction, for one call', () => {
  const agent = startWithEdit();
  expect(agent.bash('git reset --hard').verdict).toBe('pending');
  approve(agent);
  expect(agent.bash('git reset --hard').verdict).toBe('allow');
  expect(agent.bash('git reset --hard').verdict).toBe('pending');
});
