import { TEMPLATES } from '@statewright/engine/internal';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createFolder, setUpRunner } from '../testing/harness.ts';
import { requestedState, send } from '../testing/ollama.ts';

const run_command = { command: 'echo ran | tee -a log; exit 4', into: 'printed', exit_code_into: 'status' };

const setUp = (state = {}) =>
  setUpRunner(() => send('DONE'), {
    root: createFolder(),
    workflow: {
      initial: 'work',
      states: { work: { run_command, always: [{ target: 'end' }], ...state }, end: { type: 'final' } },
    },
  });

it("runs a state's command with no model, and stores its result", async () => {
  const { go, requests } = await setUp();
  const { exit, run } = await go();
  expect([exit, run.frame.context, requests]).toEqual([0, { printed: 'ran', status: 4 }, []]);
});

it("does not run it under echo, which is also a draft's model", async () => {
  const { go, root } = await setUp();
  const { exit, run } = await go({ model: 'echo' });
  expect([exit, run.frame.context.status, existsSync(join(root, 'log'))]).toEqual([0, null, false]);
});

it('pauses with the reason when a rule refuses it', async () => {
  const { go } = await setUp({ blocked_commands: ['tee'] });
  const { run, last } = await go();
  expect([run.status, last.error]).toEqual(['paused', expect.stringContaining('cannot go on')]);
});

it('waits for approval, pauses at a rejection, and runs once when it is approved', async () => {
  const { go, read } = await setUp({ approve_tools: ['Bash'] });
  const { exit, id } = await go();
  expect(exit).toBe(3);
  expect((await go({ resume: id, reject: true, note: 'Not now' })).last.error).toContain('Not now');
  expect((await go({ resume: id })).exit).toBe(3);
  expect((await go({ resume: id, approve: true })).exit).toBe(0);
  expect(read('log')).toBe('ran\n');
});

it('stops a loop of commands at --max-steps', async () => {
  const again = { target: 'work', guard: { field: 'status', op: 'eq', value: 4 } };
  const { go, read } = await setUp({ always: [again, { target: 'end' }] });
  expect((await go({ maxSteps: 3 })).last.event).toBe('aborted');
  expect(read('log')).toBe('ran\n'.repeat(3));
});

it('lets a story last for more turns than --max-steps, since a person answers each', async () => {
  const narrator = (request) =>
    send('DONE', {
      world: {},
      recap: '',
      scene: '',
      ...(requestedState(request) === 'narrating' && { is_over: false }),
    });
  const { go, requests } = await setUpRunner(narrator, { workflow: TEMPLATES.story, root: createFolder() });
  const moves = ['north', 'east', 'south', 'west', 'quit'];
  const { exit } = await go(
    { input: ['premise=A maze'], maxSteps: 2 },
    { person: { answer: async () => moves.shift() } },
  );
  expect([exit, requests.length]).toEqual([0, 5]);
});
