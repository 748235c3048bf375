/** A bug fix whose last step needs a person. */
export const gated = (meta = {}, message = 'The tests pass. Ship this fix?') => ({
  initial: 'planning',
  meta: { description: 'Plan, fix and test, then ask a person before shipping.', ...meta },
  checks: { tests: { commands: ['npm test'] } },
  guards: { tests_passed: { field: 'observed.tests', op: 'eq', value: 'pass' } },
  states: {
    planning: { allowed_tools: ['Read'], on: { READY: 'implementing' } },
    implementing: { allowed_tools: ['Read', 'Edit'], max_edit_lines: 20, on: { DONE: 'testing' } },
    testing: {
      allowed_tools: ['Read', 'Bash'],
      allowed_commands: ['npm test'],
      on: {
        PASS: {
          target: 'shipping',
          guard: 'tests_passed',
          requires_approval: true,
          approval_message: message,
        },
        FAIL_TEST: 'implementing',
      },
    },
    shipping: {
      allowed_tools: ['Bash'],
      allowed_commands: ['git commit', 'git push'],
      on: { SHIPPED: 'completed' },
    },
    completed: { type: 'final' },
  },
});

/** Works through a loaded `gated` workflow up to its approval, with one refusal on the way. */
export async function workToGate(agent, claims = { summary: 'Round once, after tax.', risk: 'low' }) {
  await agent.read('src/cart/total.ts');
  await agent.send('READY');
  await agent.edit('src/cart/total.ts');
  await agent.edit('src/cart/total.test.ts');
  await agent.send('DONE');
  await agent.bash('git push origin main');
  await agent.bash('npm test');
  return agent.send('PASS', claims);
}
