import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { readEvents } from '../../api/src/sse.ts';
import { GATE_WORKFLOW, decideApproval, waitAtGate } from '../support/gate.ts';
import { addMember } from '../support/people.ts';
import { startStack } from '../support/stack.ts';

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

async function listen({ query = '', after = '', token = stack.adminToken } = {}) {
  const headers = { authorization: `Bearer ${token}`, ...(after && { 'last-event-id': after }) };
  const events = readEvents((await fetch(`${stack.url}/api/stream${query}`, { headers })).body);
  onTestFinished(() => void events.return(undefined));
  return {
    /** The events up to the first that fits, or to the end of the stream. */
    async until(fits) {
      const seen = [];
      for (let next = await events.next(); !next.done; next = await events.next()) {
        seen.push({ ...JSON.parse(next.value.data), eventId: next.value.id });
        if (fits(seen.at(-1))) break;
      }
      return seen;
    },
  };
}
const any = () => true;
const completed = ({ run }) => run?.status === 'completed';

it('begins with a reset, then tells of workflows, runs and approvals', async () => {
  const stream = await listen();
  const { approval_id, run_id } = await waitAtGate(stack);
  await decideApproval(stack, approval_id);
  const events = await stream.until(({ approval }) => approval?.status === 'approved');
  expect(events[0].type).toBe('reset');
  expect(events).toContainEqual(expect.objectContaining({ type: 'workflow', name: 'gate' }));
  expect(events.find(({ approval }) => approval).approval).toMatchObject({ approval_id, status: 'pending' });
  expect(events.find(({ run }) => run).run).toMatchObject({ id: run_id, state: 'working' });
  expect(events.filter(({ entry }) => entry)).toEqual([]);
});

it('follows one run with its log entries', async () => {
  const [other, mine] = [await waitAtGate(stack), await waitAtGate(stack)];
  const stream = await listen({ query: `?run_id=${mine.run_id}` });
  await decideApproval(stack, other.approval_id);
  await decideApproval(stack, mine.approval_id);
  const events = await stream.until(completed);
  expect(JSON.stringify(events)).not.toContain(other.run_id);
  expect(events.at(-1).entry).toMatchObject({ seq: 3, input: { type: 'decision' } });
});

it('resumes with exactly what was missed, or with a reset after a restart', async () => {
  const [{ eventId: after }] = await (await listen()).until(any);
  const live = await listen({ after });
  await decideApproval(stack, (await waitAtGate(stack)).approval_id);
  expect(await (await listen({ after })).until(completed)).toEqual(await live.until(completed));

  await stack.restart();
  await stack.publish('another', GATE_WORKFLOW);
  expect(await (await listen({ after })).until(any)).toMatchObject([{ type: 'reset' }]);
});

it('ends when its sign-in does', async () => {
  const { token } = await addMember(stack);
  const stream = await listen({ token });
  await stack.api('POST', '/api/sign-out', undefined, token);
  await stack.publish('after the sign-out', GATE_WORKFLOW);
  expect(await stream.until(({ type }) => type === 'workflow')).toMatchObject([{ type: 'reset' }]);
});
