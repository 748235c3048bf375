import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { tool } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { gated, single } from '../testing/workflows.ts';

const team = sharedGateway();

async function asking(definition = gated(), data?, key?) {
  const running = await team.running(definition, key);
  const asked = await running.agent.send('SHIP', data);
  return { ...running, asked, approval: asked.approval_id };
}

describe('a gated transition', () => {
  it('waits for an approver, never for the agent itself', async () => {
    const { agent, id, asked, approval } = await asking();
    expect(asked).toMatchObject({
      status: 'pending_approval',
      from: 'work',
      to: 'shipped',
      message: 'Ship it?',
    });
    expect((await agent.mcp('get_state')).pending_approval).toMatchObject({
      approval_id: approval,
      event: 'SHIP',
      from_state: 'work',
      to_state: 'shipped',
    });
    expect((await agent.edit('a.py')).verdict).toBe('deny');
    await expect(team.decide(approval, 'approved', {}, agent.api)).rejects.toMatchObject({ status: 403 });

    const approver = team.as(await team.makeKey('approver'));
    const pending = await approver.all('GET /api/approvals', { query: { status: 'pending' } });
    expect(pending.map(({ approval_id }) => approval_id)).toContain(approval);
    const waiting = agent.mcp('await_approval');
    await team.decide(approval, 'approved', {}, approver);
    expect(await waiting).toMatchObject({ status: 'approved', state: 'shipped', run_status: 'completed' });
    expect((await team.run(id)).status).toBe('completed');
  });

  it("shows the reviewer what the engine saw, apart from the agent's claims", async () => {
    const { agent } = await team.running(gated());
    await agent.edit('a.py');
    await agent.bash('npm test', 1);
    const { approval_id } = await agent.send('SHIP', { tests: 'all green' });
    expect(await team.approval(approval_id)).toMatchObject({
      claimed: { tests: 'all green' },
      context: {},
      witnessed: { files_edited: ['a.py'], commands: [{ command: 'npm test', exit_code: 1 }] },
    });
  });

  it('has one effect under fifty racing decisions', async () => {
    const { id, approval } = await asking();
    const statuses = Array.from({ length: 50 }, (_, index) => (index % 2 ? 'approved' : 'rejected'));
    const answers = await Promise.all(
      statuses.map((status) =>
        team.decide(approval, status).then(
          () => 200,
          (error) => error.status,
        ),
      ),
    );
    const winner = (await team.approval(approval)).status;
    expect(answers).toEqual(statuses.map((status) => (status === winner ? 200 : 409)));
    expect((await team.log(id)).filter(({ input }) => input.type === 'decision')).toHaveLength(1);
    expect(
      (await team.admin.all('GET /api/audit')).filter(({ subject }) => subject === approval),
    ).toHaveLength(1);
  });

  it('tells the agent of a rejection and its note at the next prompt, once', async () => {
    const { agent, approval } = await asking();
    await team.decide(approval, 'rejected', { review_note: 'Add a test first.' });
    expect((await agent.hook({ event: 'prompt' })).notes.join()).toContain('Add a test first.');
    expect((await agent.hook({ event: 'prompt' })).notes.join()).not.toContain('Add a test first.');
    expect((await agent.edit('a.py')).verdict).toBe('allow');
  });

  it('tells a client with no hook of a rejection, in whatever it calls next', async () => {
    const api = team.as(await team.makeKey());
    await tool(api, 'load_workflow', { name: await team.publish(gated()) });
    await team.decide((await tool(api, 'transition', { event: 'SHIP' })).approval_id, 'rejected', {
      review_note: 'No.',
    });
    expect((await tool(api, 'get_state')).notes.join()).toContain('No.');
    expect(await tool(api, 'await_approval')).toMatchObject({
      status: 'rejected',
      review_note: 'No.',
      state: 'work',
    });
    expect((await tool(api, 'get_state')).notes).toBeUndefined();
  });

  it('checks the guards again after edited_context, and stays pending if they fail', async () => {
    const { id, approval } = await asking(gated({}, { guard: { field: 'amount', op: 'lte', value: 100 } }), {
      amount: 80,
    });
    await expect(
      team.decide(approval, 'approved', { edited_context: { amount: 500 } }),
    ).rejects.toMatchObject({ status: 422 });
    expect((await team.approval(approval)).status).toBe('pending');
    await team.decide(approval, 'approved', { edited_context: { amount: 60 } });
    expect(await team.run(id)).toMatchObject({ state: 'shipped', context: { amount: 60 } });
  });

  it('cannot be decided once it is withdrawn, or once its run is stopped', async () => {
    const { agent, id, approval } = await asking();
    await agent.send('$withdraw');
    const second = (await agent.send('SHIP')).approval_id;
    await expect(team.decide(approval, 'approved')).rejects.toMatchObject({
      status: 409,
      details: { status: 'withdrawn' },
    });
    await team.admin.request('POST /api/runs/:id/stop', { params: { id }, body: { reason: 'Not today.' } });
    await expect(team.decide(second, 'approved')).rejects.toMatchObject({
      status: 409,
      details: { status: 'voided' },
    });
    expect(await agent.edit('a.py')).toMatchObject({
      verdict: 'allow',
      governed: false,
      notes: expect.arrayContaining([expect.stringContaining('Not today.')]),
    });
  });

  it('shows the person its link, unless it is decided elsewhere', async () => {
    const shown = await asking();
    expect((await shown.agent.hook({ event: 'stop' })).notice).toContain(
      `${team.url}/approvals/${shown.approval}`,
    );
    const external = await asking(gated({ approval_mode: 'external' }));
    expect([external.asked.url, (await external.agent.hook({ event: 'stop' })).notice]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it("can be kept from the owner of the run's key", async () => {
    const [owner, teammate] = [await team.makeUser(), await team.makeUser()];
    const { approval } = await asking(
      gated({ self_approval: false }),
      {},
      await team.makeKey('agent', {}, owner.api),
    );
    await expect(team.decide(approval, 'approved', {}, owner.api)).rejects.toMatchObject({
      status: 403,
      code: 'self_approval',
    });
    expect((await team.decide(approval, 'approved', {}, teammate.api)).decided_by.id).toBe(teammate.user.id);
  });

  it('is awaited from a shell, where nothing names the run', async () => {
    const { agent, id } = await asking();
    expect(await tool(agent.api, 'await_approval', { wait_seconds: 0 })).toMatchObject({
      status: 'pending_approval',
      run_id: id,
    });
  });
});

describe('a timeout', () => {
  it('counts as a rejection', async () => {
    const { agent, approval } = await asking(gated({ approval_timeout: 0.2 }, { on_reject: 'blocked' }));
    expect(await agent.mcp('await_approval')).toMatchObject({ status: 'expired', state: 'blocked' });
    await expect(team.decide(approval, 'approved')).rejects.toMatchObject({ status: 409 });
  });

  it('still comes when it fell while the gateway was down', async () => {
    const { agent } = await asking(gated({ approval_timeout: 2 }));
    await team.restart(() => sleep(2000));
    expect(await agent.mcp('await_approval')).toMatchObject({ status: 'expired', run_status: 'active' });
  });
});

describe('a tool approval', () => {
  it('covers one call with exactly those arguments', async () => {
    const { agent, id } = await team.running(single({ approve_tools: ['mcp__shop__refund'] }));
    const refund = (amount) => agent.use('mcp__shop__refund', { amount });
    expect(await refund(10)).toMatchObject({
      verdict: 'pending',
      notice: expect.stringContaining('/approvals/'),
    });
    const { pending_approval } = await team.run(id);
    expect(pending_approval).toMatchObject({
      kind: 'tool',
      call: { tool: 'mcp__shop__refund', input: { amount: 10 } },
    });
    await team.decide(pending_approval.approval_id, 'approved');
    expect((await refund(1000)).verdict).toBe('pending');
    await agent.send('$withdraw');
    expect((await refund(10)).verdict).toBe('allow');
    expect((await refund(10)).verdict).toBe('pending');
  });

  it("keeps an edit's contents out of the store", async () => {
    const { agent, id } = await team.running(single({ approve_tools: ['Edit'] }));
    await agent.edit('a.py', 'private words');
    const { call } = (await team.run(id)).pending_approval;
    expect(call).toEqual({ tool: 'Edit', summary: expect.stringContaining('a.py') });
  });
});

describe('allowing once', () => {
  const allowOnce = (id, seq, api = team.admin) =>
    api.request('POST /api/runs/:id/allow-once', { params: { id }, body: { seq } });

  it('lets one refused call through, one time', async () => {
    const { agent, id } = await team.running(single({ allowed_tools: ['Read'] }));
    await agent.bash('npm install');
    await allowOnce(id, (await team.run(id)).seq);
    const verdicts = [];
    for (const command of ['npm publish', 'npm install', 'npm install'])
      verdicts.push((await agent.bash(command)).verdict);
    expect(verdicts).toEqual(['deny', 'allow', 'deny']);
    await expect(allowOnce(id, 1)).rejects.toMatchObject({ status: 400 });
  });

  const PLANNING = {
    initial: 'planning',
    states: {
      planning: { allowed_tools: ['Read'], on: { NEXT: 'coding' } },
      coding: { allowed_tools: ['Read'], on: { BACK: 'planning', DONE: 'end' } },
      end: { type: 'final' },
    },
  };
  async function refusedPush() {
    const { agent, id } = await team.running(PLANNING);
    const push = async () => (await agent.bash('git push')).verdict;
    await push();
    return { agent, id, push, seq: (await team.run(id)).seq };
  }

  it('holds only in the visit to the state where the call was refused', async () => {
    const { agent, id, push, seq } = await refusedPush();
    expect(await allowOnce(id, seq)).toMatchObject({ allowable: [], allowed_once: [seq] });
    await agent.send('NEXT');
    expect(await push()).toBe('deny');
    await agent.send('BACK');
    expect(await team.run(id)).toMatchObject({ allowable: [], allowed_once: [] });
    await expect(allowOnce(id, seq)).rejects.toMatchObject({ status: 409 });
    expect(await push()).toBe('deny');
  });

  it('counts once however many people confirm it, before or after the call', async () => {
    const { id, push, seq } = await refusedPush();
    await push();
    await allowOnce(id, seq);
    await expect(allowOnce(id, seq + 1)).rejects.toThrow('allowed once already');
    expect(await push()).toBe('allow');
    for (const late of [seq, seq + 1])
      await expect(allowOnce(id, late)).rejects.toMatchObject({ status: 409 });
    expect(await push()).toBe('deny');
    await allowOnce(id, (await team.run(id)).seq);
    expect(await push()).toBe('allow');
  });

  it('can be taken back until the call is made', async () => {
    const { id, push, seq } = await refusedPush();
    const withdraw = () =>
      team.admin.request('DELETE /api/runs/:id/allow-once/:seq', { params: { id, seq } });
    await allowOnce(id, seq);
    expect(await withdraw()).toMatchObject({ allowable: [seq], allowed_once: [] });
    expect(await push()).toBe('deny');
    await allowOnce(id, seq);
    await push();
    await expect(withdraw()).rejects.toThrow('nothing to take back');
  });

  it('is no way round self_approval', async () => {
    const owner = await team.makeUser();
    const { agent, id } = await team.running(
      single({ allowed_tools: [] }, { self_approval: false }),
      await team.makeKey('agent', {}, owner.api),
    );
    await agent.edit('a.py');
    await expect(allowOnce(id, 2, owner.api)).rejects.toMatchObject({ status: 403 });
  });
});

describe('a late reply', () => {
  it('is not stored for the next question', async () => {
    const ask = (question, into, target) => ({ ask: { question, into }, always: [{ target }] });
    const { id } = await team.running({
      initial: 'keep',
      states: {
        keep: ask('Keep a copy?', 'keep', 'wipe'),
        wipe: ask('Delete the originals?', 'wipe', 'end'),
        end: { type: 'final' },
      },
    });
    const answer = (body) => team.admin.request('POST /api/runs/:id/answer', { params: { id }, body });
    const first = (await team.run(id)).snapshot.question.id;
    const second = (await answer({ answer: 'No' })).snapshot.question.id;
    for (const question of [first, undefined])
      await expect(answer({ answer: 'Yes', question })).rejects.toMatchObject({
        status: 409,
        message: expect.stringContaining(`Question ${second} is open now: Delete the originals?`),
      });
    expect((await answer({ answer: 'No', question: second })).context).toEqual({ keep: 'No', wipe: 'No' });
  });

  it('is no success if its edit was dropped', async () => {
    const { agent } = await team.running(gated());
    const { approval_id } = await agent.send('SHIP', { amount: 100 });
    const approve = (edited_context) => team.decide(approval_id, 'approved', { edited_context });
    await approve({ amount: 50, to: 'a' });
    expect(await approve({ to: 'a', amount: 50 })).toMatchObject({ applied: false });
    for (const other of [{ amount: 10 }, undefined])
      await expect(approve(other)).rejects.toMatchObject({ status: 409, code: 'already_decided' });
  });

  it("cannot pretend to change a call's arguments", async () => {
    const { agent, id } = await team.running(single({ approve_tools: ['Bash'] }));
    await agent.bash('make deploy');
    const { approval_id } = (await team.run(id)).pending_approval;
    await expect(
      team.decide(approval_id, 'approved', { edited_context: { command: 'make check' } }),
    ).rejects.toMatchObject({ status: 422 });
  });
});

describe('a locked run', () => {
  it.each([
    ['deactivate', {}, 'abandoned'],
    ['stop', {}, 'abandoned'],
    ['pause', {}, 'paused'],
    ['load_workflow', { name: 'bugfix' }, 'abandoned'],
  ])('is left by %s only with approval', async (name, args, status) => {
    const { agent, id } = await team.running(gated());
    const asked = await agent.mcp(name, args);
    expect(asked.status).toBe('pending_approval');
    expect((await agent.bash('git push')).verdict).toBe('deny');
    await team.decide(asked.approval_id, 'approved');
    expect((await team.run(id)).status).toBe(status);
    expect((await agent.bash('git push')).verdict).toBe('allow');
  });

  it("stays read-only after failing, until a person's prompt", async () => {
    const { agent } = await team.running(gated());
    await agent.send('BLOCKED');
    expect((await agent.load('bugfix')).isError).toBe(true);
    expect((await agent.mcp('deactivate')).isError).toBe(true);
    await agent.hook({ event: 'prompt', person: false });
    expect((await agent.bash('git push')).verdict).toBe('deny');
    await agent.hook({ event: 'prompt' });
    expect((await agent.bash('git push')).verdict).toBe('allow');
  });
});
