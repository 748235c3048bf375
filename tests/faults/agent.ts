import { randomUUID } from 'node:crypto';
import { createClient, toReplayLog } from '@statewright/api/client';
import { compile, replay } from '@statewright/engine/internal';
import { expect } from 'vitest';
import { readRun } from '../../gateway/src/runs/storage.ts';
import { Store } from '../../gateway/src/store/index.ts';

export const SEED = Number(process.env.FAULTS_SEED ?? 1);
export const isShort = process.env.FAULTS === 'short';

/** A loop with one free move and one gated move. */
export const LOOP = {
  initial: 'writing',
  states: {
    writing: { allowed_tools: ['Read', 'Edit'], on: { READY: 'review' } },
    review: {
      allowed_tools: ['Read'],
      on: { AGAIN: { target: 'writing', requires_approval: true }, END: 'end' },
    },
    end: { type: 'final' },
  },
};

/** An agent in a run of LOOP that remembers all that it was told had happened. Its methods throw on a fault. */
export async function startAgent(stack) {
  const key = await stack.makeKey();
  const hook = (event, gateway = stack) =>
    gateway.api('POST', '/api/hook', { host: 'test', session: 'one', ...event }, key);
  const { stamp } = await hook({ event: 'start' });
  const tool = (name, args, gateway = stack) => gateway.tool(key, name, { ...args, _session: stamp });
  const { run_id } = await tool('load_workflow', { name: 'loop' });
  const told = { calls: [], moves: [], approvals: [] };

  const agent = {
    key,
    run_id,
    told,
    state: () => tool('get_state', {}),
    async read(gateway = stack) {
      const id = randomUUID();
      const facts = { root: '/project', cwd: '/project', temp: [] };
      const reply = await hook(
        { event: 'call', id, call: { tool: 'Read', input: { file_path: id } }, facts },
        gateway,
      );
      if (reply.verdict === 'allow') told.calls.push(id);
      return reply;
    },
    async move(event, from, gateway = stack, mark = randomUUID()) {
      const reply = await tool('transition', { event, from, data: { mark } }, gateway);
      if (!reply.isError) told.moves.push(mark);
      return reply;
    },
    async approve(approval_id, gateway = stack) {
      await gateway.api('POST', '/api/approval-callback', { approval_id, status: 'approved' });
      told.approvals.push(approval_id);
    },
    /** Makes a call, then whichever move comes next. */
    async work(gateway = stack) {
      await agent.read(gateway);
      const { state, pending_approval } = await tool('get_state', {}, gateway);
      if (pending_approval) await agent.approve(pending_approval.approval_id, gateway);
      else if (state) await agent.move(state === 'writing' ? 'READY' : 'AGAIN', state, gateway);
    },
  };
  return agent;
}

/** All that the agent was told is in its log exactly once, and the stored run is the replay of that log. */
export async function expectWhole(stack, { run_id, told }) {
  const api = createClient({ url: stack.url, token: stack.adminToken });
  const entries = await api.all('GET /api/runs/:id/events', { params: { id: run_id } });
  expect(entries.map(({ seq }) => seq)).toEqual(entries.map((_, index) => index + 1));

  const taken = entries
    .filter(({ outcome }) => !['deny', 'refused'].includes(outcome.verdict))
    .map(({ input }) => input);
  const of = (type) => taken.filter((input) => input.type === type);
  const approvals = await api.all('GET /api/approvals', { query: { run_id, status: 'approved' } });
  const stored = {
    calls: of('action').map(({ call }) => call),
    moves: of('transition').map(({ data }) => data.mark),
    approvals: approvals.map(({ approval_id }) => approval_id),
  };
  for (const [kind, ids] of Object.entries(stored)) {
    const unique = new Set(ids);
    expect(unique.size, `${kind} applied twice`).toBe(ids.length);
    expect(
      told[kind].filter((id) => !unique.has(id)),
      `${kind} lost`,
    ).toEqual([]);
  }
  expect(of('decision').map(({ approval }) => approval)).toEqual(approvals.map((_, index) => index + 1));

  const steps = replay(compile(LOOP), toReplayLog(entries));
  const store = new Store({ url: stack.store.url, email: '', password: '' });
  store.connection.client.authStore.save(await stack.superuser());
  expect(steps.map(({ outcome }) => outcome)).toEqual(entries.map(({ outcome }) => outcome));
  expect(steps.at(-1).run).toEqual((await readRun(store, run_id)).run);
}
