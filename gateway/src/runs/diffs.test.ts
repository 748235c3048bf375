import { expect, it } from 'vitest';
import { removeExpiredData } from '../operations/retention.ts';
import { ROOT } from '../testing/agent.ts';
import { sharedGateway } from '../testing/shared.ts';
import { gated } from '../testing/workflows.ts';
import { diffTable } from './diffs.ts';

const team = sharedGateway();

const file = { path: 'calc.py', status: 'modified', added: 1, removed: 0 };
const readRunPatches = async (id: string) =>
  (await team.admin.request('GET /api/runs/:id/diff', { params: { id } })).files.map(({ patch }) => patch);
const readApprovalPatches = async (id: string) =>
  (await team.admin.request('GET /api/approvals/:id/diff', { params: { id } })).files.map(
    ({ patch }) => patch,
  );

async function startRun() {
  const { agent, id } = await team.running(gated());
  await agent.hook({ event: 'tree', trees: [{ root: ROOT, id: 'start' }] });
  const report = (tree: string, ...patches: string[]) => {
    const changes = { since: 'start', files: [{ ...file, version: tree }], weakened: [] };
    const diff = patches.length > 0 ? patches.map((patch) => ({ path: file.path, patch })) : undefined;
    return agent.hook({ event: 'tree', trees: [{ root: ROOT, id: tree, changes, diff }] });
  };
  return { agent, id, report };
}

it("keeps an approval's diff as it was, while the run's moves on", async () => {
  const { agent, id, report } = await startRun();
  await report('one', '+first');
  const { approval_id } = await agent.send('SHIP');
  await report('two', '+second');
  expect([await readApprovalPatches(approval_id), await readRunPatches(id)]).toEqual([
    ['+first'],
    ['+second'],
  ]);
});

it('never shows an older diff for newer files', async () => {
  const { agent, id, report } = await startRun();
  await report('one', '+first');
  await report('two');
  const { approval_id } = await agent.send('SHIP');
  expect([await readApprovalPatches(approval_id), await readRunPatches(id)]).toEqual([[], []]);
});

it('masks a diff, and keeps it out of the log, the run and the approval', async () => {
  const { agent, id, report } = await startRun();
  await report('one', `+contents = "ghp_${'a1B2'.repeat(9)}"`);
  const { approval_id } = await agent.send('SHIP');
  expect(await readApprovalPatches(approval_id)).toEqual(['+contents = "[redacted]"']);
  expect(
    JSON.stringify([await team.log(id), await team.run(id), await team.approval(approval_id)]),
  ).not.toContain('contents =');
});

it('refuses a diff past the limit', async () => {
  const { report } = await startRun();
  await expect(report('one', ...Array<string>(6).fill('+'.repeat(30_000)))).rejects.toThrow(
    /150000 characters/,
  );
});

it('removes the diffs of a run with the run', async () => {
  const { agent, id, report } = await startRun();
  await report('one', '+first');
  await team.decide((await agent.send('SHIP')).approval_id, 'approved');
  const { services } = team.gateway;
  const count = async () => (await services.store.all(diffTable)).filter(({ run }) => run === id).length;
  expect(await count()).toBe(2);
  await removeExpiredData(services, 1, Date.now() + 2 * 24 * 3600_000);
  expect(await count()).toBe(0);
});
