import { expect, it } from 'vitest';
import { tool } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';

const team = sharedGateway();

const FREE = { initial: 'free', states: { free: { on: { DONE: 'done' } }, done: { type: 'final' } } };

/** `/statewright …`, as the client carries it out. */
async function typeCommand(agent, name, input = {}, task?) {
  const { stamp } = await agent.ask(`statewright_${name}`, input, { own: true, person: true, task });
  return tool(agent.api, name, { ...input, _session: stamp });
}

const readRun = (id) => team.admin.request('GET /api/runs/:id', { params: { id } });

async function startUnderDefault() {
  const agent = await team.agent(undefined, { default: 'bugfix' });
  await agent.hook({ event: 'start' });
  await agent.mcp('create_workflow', { name: 'free', definition: FREE });
  return agent;
}

it.each([
  ['deactivate', {}],
  ['pause', {}],
  ['load_workflow', { name: 'free' }],
])("needs a person for %s under a repository's default", async (name, input) => {
  const agent = await startUnderDefault();
  expect((await agent.mcp(name, input)).status).toBe('pending_approval');
  expect((await agent.edit('a.py')).verdict).toBe('deny');
});

it('keeps an agent that gives up under a default from editing until the next prompt', async () => {
  const agent = await startUnderDefault();
  await agent.send('BLOCKED');
  expect((await agent.edit('a.py')).verdict).toBe('deny');
  expect((await agent.load('free')).isError).toBe(true);
});

it('needs a person for another workflow after the default has completed', async () => {
  const agent = await startUnderDefault();
  await agent.send('READY');
  await agent.edit('a.py');
  await agent.send('DONE');
  await agent.bash('pytest');
  expect((await agent.send('PASS')).to).toBe('completed');
  expect((await agent.load('free')).status).toBe('pending_approval');
});

it("keeps the person's task, locks their run, and lets them replace and stop it unasked", async () => {
  const agent = await startUnderDefault();
  const { run_id } = await typeCommand(agent, 'load_workflow', { name: 'tdd' }, 'add a discount');
  expect(await readRun(run_id)).toMatchObject({ workflow: 'tdd', task: 'add a discount' });
  expect((await agent.mcp('deactivate')).status).toBe('pending_approval');
  expect(await typeCommand(agent, 'deactivate')).toMatchObject({ deactivated: true });
  expect((await readRun(run_id)).status).toBe('abandoned');
  expect((await agent.hook({ event: 'stop' })).notice).toBeUndefined();
});

it("takes the first prompt, or a later /statewright start, for a default run's task", async () => {
  const agent = await startUnderDefault();
  await agent.hook({ event: 'prompt', task: 'add() subtracts' });
  const { run } = await agent.hook({ event: 'prompt', task: 'go on' });
  expect((await readRun(run.id)).task).toBe('add() subtracts');
  await typeCommand(agent, 'load_workflow', { name: 'bugfix' }, 'mul() adds');
  expect((await readRun(run.id)).task).toBe('mul() adds');
});

it.each([
  ['deactivate', {}, 'was left unfinished'],
  ['pause', {}, 'was paused'],
  ['load_workflow', { name: 'research' }, 'was left unfinished'],
])('lets an agent %s a run of its own, and tells the person', async (name, input, told) => {
  const agent = await team.agent();
  await agent.load('bugfix');
  expect((await agent.mcp(name, input)).status).not.toBe('pending_approval');
  const { notice } = await agent.hook({ event: 'result', id: 'left', status: 'done' });
  expect(notice).toContain(`"bugfix" ${told} in "planning"`);
});
