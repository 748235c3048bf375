import assert from 'node:assert/strict';
import { preparsePolicySet, statefulIsAuthorized } from '@cedar-policy/cedar-wasm/nodejs';
import { compile, describe, start, step } from '@statewright/engine';
import { assign, createMachine, initialTransition, transition } from 'xstate';
import { atLeast, ms, race } from './measure.ts';

const BATCH = 2000;
const stamp = { at: 0, actor: 'main' };
const batchOf = (work) => () => {
  for (let index = 0; index < BATCH; index++) work(index);
};

/** Two states that hand the run back and forth, each move guarded by a number that the event carries. */
export async function transitions() {
  const edge = (target) => ({ on: { GO: { target, guard: 'enough' } } });
  const workflow = compile({
    initial: 'a',
    context: { score: 0 },
    guards: { enough: { field: 'score', op: 'gte', value: 1 } },
    states: { a: edge('b'), b: edge('a'), end: { type: 'final' } },
  });
  let { run } = start(workflow, { type: 'start', ...stamp });
  const input = { type: 'transition', event: 'GO', data: { score: 5 }, ...stamp };

  const guard = ({ event }) => event.score >= 1;
  const actions = assign({ score: ({ event }) => event.score });
  const move = (target) => ({ on: { GO: { target, guard, actions } } });
  const machine = createMachine({
    initial: 'a',
    context: { score: 0 },
    states: { a: move('b'), b: move('a') },
  });
  let [snapshot] = initialTransition(machine);
  const event = { type: 'GO', score: 5 };

  assert.equal(step(workflow, run, input).outcome.to, 'b');
  assert.equal(transition(machine, snapshot, event)[0].value, 'b');
  const [ours, theirs] = await race(100, [
    batchOf(() => ({ run } = step(workflow, run, input))),
    batchOf(() => ([snapshot] = transition(machine, snapshot, event))),
  ]);
  return [
    {
      what: 'A guarded transition: speed against XState',
      ours: ms(ours / BATCH),
      peer: ms(theirs / BATCH),
      ...atLeast(5, theirs / ours),
    },
  ];
}

const CALLS = [
  ['pytest -x tests/test_calc.py', 'allow'],
  ['cd src && npm test 2>&1 | tail -20', 'allow'],
  ['git diff --stat', 'allow'],
  ['rm -rf build', 'deny'],
];

/** The same state as Cedar policies. Cedar only matches the command as text, while we parse and hash it. */
const POLICIES = `
permit(principal, action == Action::"Read", resource) when { context.state == "testing" };
permit(principal, action == Action::"Bash", resource) when {
  context.state == "testing" && (context.command like "pytest*" || context.command like "*npm test*" || context.command like "git diff*")
};
forbid(principal, action == Action::"Bash", resource) when { context.command like "*rm -rf*" };`;

export async function verdicts() {
  const testing = {
    allowed_tools: ['Read', 'Bash'],
    allowed_commands: ['pytest', 'npm test'],
    on: { PASS: 'end' },
  };
  const workflow = compile({ initial: 'testing', states: { testing, end: { type: 'final' } } });
  const { run } = start(workflow, { type: 'start', ...stamp });
  const facts = { root: '/project', cwd: '/project', temp: ['/tmp'] };
  const judge = (index) => {
    const action = describe({ tool: 'Bash', input: { command: CALLS[index % CALLS.length][0] } }, facts);
    return step(workflow, run, { type: 'action', call: 'call', action, at: 0, actor: 'main' }).outcome
      .verdict;
  };

  preparsePolicySet('testing', { staticPolicies: POLICIES });
  const authorize = (index) =>
    statefulIsAuthorized({
      principal: { type: 'Agent', id: 'main' },
      action: { type: 'Action', id: 'Bash' },
      resource: { type: 'Project', id: 'project' },
      context: { state: 'testing', command: CALLS[index % CALLS.length][0] },
      preparsedPolicySetId: 'testing',
      entities: [],
    }).response.decision;

  for (const [index, [, verdict]] of CALLS.entries())
    assert.deepEqual([judge(index), authorize(index)], [verdict, verdict]);
  const [ours, theirs] = await race(20, [batchOf(judge), batchOf(authorize)]);
  return [
    {
      what: 'A shell verdict: speed against Cedar',
      ours: ms(ours / BATCH),
      peer: ms(theirs / BATCH),
      ...atLeast(2, theirs / ours),
    },
  ];
}
