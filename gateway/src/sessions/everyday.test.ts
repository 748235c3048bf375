import { expect, it } from 'vitest';
import { expireIdleRuns } from '../runs/expiry.ts';
import { tool } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';

const team = sharedGateway();
const HOUR = 3600_000;

const readRun = (id) => team.admin.request('GET /api/runs/:id', { params: { id } });

async function startSession(name = 'everyday') {
  const agent = await team.agent(undefined, { default: name });
  const { run } = await agent.hook({ event: 'start' });
  return { agent, id: run.id };
}

it('says nothing of a turn that changed nothing, nor of the run that the next prompt starts', async () => {
  const { agent, id } = await startSession();
  await agent.bash('git log');
  expect((await agent.hook({ event: 'stop' })).notice).toBeUndefined();
  expect((await readRun(id)).status).toBe('completed');
  const { run, notice } = await agent.hook({ event: 'prompt', person: true, watches: true });
  expect([run.id === id, notice]).toEqual([false, undefined]);
});

it('tells the person of a turn that changed files', async () => {
  const { agent } = await startSession();
  await agent.edit('a.py');
  await agent.bash('pytest');
  expect((await agent.hook({ event: 'stop' })).notice).toContain('completed; 1 file changed');
});

it('goes on governing an agent that finishes the run itself', async () => {
  const { agent } = await startSession();
  expect((await agent.send('DONE')).to).toBe('unchanged');
  expect((await agent.ask('Bash', { command: 'git push' })).verdict).toBe('deny');
});

it('gives way to a stricter workflow that the person starts', async () => {
  const { agent } = await startSession();
  const { stamp } = await agent.ask(
    'statewright_load_workflow',
    { name: 'bugfix' },
    { own: true, person: true },
  );
  await tool(agent.api, 'load_workflow', { name: 'bugfix', _session: stamp });
  expect((await agent.edit('a.py')).verdict).toBe('deny');
});

it('ends an idle run, but not one that waits or has no timeout, and governs its session again', async () => {
  const [idle, waiting, lasting] = [await startSession(), await startSession(), await startSession('bugfix')];
  await waiting.agent.ask('Bash', { command: 'git reset --hard' });
  const readStatuses = () =>
    Promise.all([idle, waiting, lasting].map(async ({ id }) => (await readRun(id)).status));
  await expireIdleRuns(team.gateway.services, Date.now() + 11 * HOUR);
  expect(await readStatuses()).toEqual(['active', 'waiting', 'active']);
  await expireIdleRuns(team.gateway.services, Date.now() + 13 * HOUR);
  expect(await readStatuses()).toEqual(['abandoned', 'waiting', 'active']);
  expect((await idle.agent.ask('Bash', { command: 'git push' })).verdict).toBe('deny');
});
