import { afterAll, beforeAll, expect, it } from 'vitest';
import { approvalTable } from '../approvals/records.ts';
import { entryTable } from '../runs/tables.ts';
import { sessionTable } from '../sessions/sessions.ts';
import { startTestGateway } from '../testing/gateway.ts';
import { removeExpiredData } from './retention.ts';

const DAY = 24 * 3600_000;
const on = { SHIP: { target: 'done', requires_approval: true } };

let stack, name;
beforeAll(async () => {
  stack = await startTestGateway();
  name = await stack.publish({ initial: 'a', states: { a: { on }, done: { type: 'final' } } });
});
afterAll(() => stack.stop());

async function waitingRun() {
  const api = stack.as(await stack.makeKey());
  const tool = async (tool, args = {}) => (await api.callTool(`statewright_${tool}`, args)).content[0].text;
  const { run_id: id } = JSON.parse(await tool('load_workflow', { name }));
  // Refusals are logged too, which makes the log longer than one batch of deletions.
  await Promise.all(Array.from({ length: 110 }, () => tool('transition', { event: 'NOPE' })));
  const { approval_id } = JSON.parse(await tool('transition', { event: 'SHIP' }));
  return { id, approval_id, tool };
}

it('removes a finished run with all that belongs to it once it is old, and never an unfinished one', async () => {
  const { services } = stack.gateway;
  const [finished, waiting] = [await waitingRun(), await waitingRun()];
  const body = { approval_id: finished.approval_id, status: 'approved' };
  await stack.admin.request('POST /api/approval-callback', { body });
  const kept = async () => (await stack.admin.all('GET /api/runs')).map(({ id }) => id);

  await removeExpiredData(services, 30, Date.now() + 29 * DAY);
  await removeExpiredData(services, 0, Date.now() + 999 * DAY);
  expect(await kept()).toEqual([waiting.id, finished.id]);

  await removeExpiredData(services, 30, Date.now() + 31 * DAY);
  expect(await kept()).toEqual([waiting.id]);
  await expect(stack.admin.request('GET /api/runs/:id', { params: { id: finished.id } })).rejects.toThrow(
    /no run/,
  );
  expect(new Set((await services.store.all(entryTable)).map(({ run }) => run))).toEqual(
    new Set([waiting.id]),
  );
  expect(await services.store.all(approvalTable)).toMatchObject([{ run_id: waiting.id }]);
  expect(await services.store.all(sessionTable)).toMatchObject([{ run: { id: waiting.id } }]);
  expect(await finished.tool('get_state')).toMatch(/^No active workflow/);
  expect(JSON.parse(await waiting.tool('get_state')).status).toBe('waiting');
});
