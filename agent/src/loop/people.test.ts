import { describe, expect, it } from 'vitest';
import { FIX, oneStateWorkflow, setUpRunner } from '../testing/harness.ts';
import { call, inTurn, lastMessage, send } from '../testing/ollama.ts';

const gate = { target: 'end', requires_approval: true, approval_message: 'Ship it?' };
const gated = oneStateWorkflow({ on: { DONE: gate } });
const asking = {
  initial: 'asking',
  states: {
    asking: { ask: { question: 'Which colour?', into: 'colour' }, always: [{ target: 'work' }] },
    work: { reads: ['colour'], on: { DONE: 'end' } },
    end: { type: 'final' },
  },
};

describe('approvals', () => {
  it('pauses with status 3, stays paused until someone decides, and then goes on', async () => {
    const { go, requests } = await setUpRunner(() => send('DONE'), { workflow: gated });
    const { exit, all, last, id } = await go();
    expect([exit, all('approval_gate')[0].message]).toEqual([3, 'Ship it?']);
    expect(last.resume).toContain(`sw-agent --resume ${id} --approve`);
    expect((await go({ resume: id })).exit).toBe(3);
    expect(await go({ resume: id, approve: true })).toMatchObject({ exit: 0, path: ['end'] });
    expect(requests).toHaveLength(1);
    await expect(go({ resume: id })).rejects.toThrow('No unfinished run');
  });

  it('gives the model the note of a rejection, with its earlier work', async () => {
    const { go, requests } = await setUpRunner(inTurn(FIX, send('DONE')), { workflow: gated });
    const { id } = await go();
    expect((await go({ resume: id, reject: true, note: 'Add a test.' })).exit).toBe(3);
    expect(lastMessage(requests[2])).toContain('rejected the request: Add a test.');
    expect(JSON.stringify(requests[2].messages)).toContain('Edited pages.mjs');
  });

  it('still runs only one state when --state pauses at its gate', async () => {
    const workflow = oneStateWorkflow({ on: { DONE: { ...gate, target: 'more' } } });
    workflow.states.more = { on: { DONE: 'end' } };
    const { go } = await setUpRunner(() => send('DONE'), { workflow });
    const { id } = await go({ state: 'work' });
    expect(await go({ resume: id, approve: true })).toMatchObject({ exit: 0, path: ['more'] });
  });

  it('counts a late approval as a rejection', async () => {
    const { go } = await setUpRunner(() => send('DONE'), {
      workflow: { ...gated, meta: { approval_timeout: 0.000_001 } },
    });
    const { id } = await go();
    const { exit, all } = await go({ resume: id, approve: true });
    expect(all('notice')[0].message).toContain('expired');
    expect(exit).toBe(3);
  });

  it.each([
    [true, 'ceil'],
    [false, 'floor'],
  ])('makes a call that waited across a restart only if approved: %s', async (approve, content) => {
    const { go, read } = await setUpRunner(inTurn(FIX, send('DONE')), {
      workflow: oneStateWorkflow({ approve_tools: ['Edit'] }),
    });
    const { id } = await go();
    expect(read('pages.mjs')).toContain('floor');
    expect((await go({ resume: id, approve, reject: !approve })).exit).toBe(0);
    expect(read('pages.mjs')).toContain(content);
  });

  it('shows the person at the terminal what the model sent', async () => {
    const { go } = await setUpRunner(inTurn(call('Bash', { command: 'echo hi' }), send('DONE')), {
      workflow: oneStateWorkflow({ approve_tools: ['Bash'] }),
    });
    const seen = [];
    const approve = async (_, claims) => (seen.push(claims), { approved: true });
    expect((await go({}, { person: { approve } })).exit).toBe(0);
    expect(seen).toEqual([{ command: 'echo hi' }]);
  });
});

describe('questions', () => {
  it('takes the answer at the terminal', async () => {
    const { go, requests } = await setUpRunner(() => send('DONE'), { workflow: asking });
    expect((await go({}, { person: { answer: async () => 'green' } })).exit).toBe(0);
    expect(lastMessage(requests[0])).toBe('colour: green');
  });

  it('takes the answer after a restart, and nothing else in its place', async () => {
    const { go, requests } = await setUpRunner(() => send('DONE'), { workflow: asking });
    const { exit, id, all } = await go();
    expect([exit, all('question')[0].question]).toEqual([3, 'Which colour?']);
    await expect(go({ resume: id, approve: true })).rejects.toThrow('waits for no approval');
    expect((await go({ resume: id, answer: 'blue' })).exit).toBe(0);
    expect(lastMessage(requests[0])).toBe('colour: blue');
  });
});
