import { expect, it, vi } from 'vitest';
import { Screen } from './screen.ts';

it('follows a run into the states of an invoked workflow', () => {
  const screen = new Screen();
  screen.onEvent({ event: 'machine_loaded', workflow: 'w', run_id: '1', states: ['a', 'b'], state: 'a' });
  screen.onEvent({ event: 'transition', from: 'a', to: 'child', trigger: 'invoke' });
  expect(screen.view).toMatchObject({
    states: ['a', 'b', 'child'],
    visited: ['a', 'child'],
    current: 'child',
  });
});

it('asks for a note with a rejection', async () => {
  const screen = new Screen();
  const decision = screen.person.approve('Ship?', {}, new AbortController().signal);
  screen.view.prompt.reply('n');
  await vi.waitFor(() => screen.view.prompt.reply('Add a test.'));
  expect(await decision).toEqual({ approved: false, note: 'Add a test.' });
});

it('takes a question back once it is answered elsewhere', async () => {
  const [screen, elsewhere] = [new Screen(), new AbortController()];
  const answer = screen.person.answer('Which?', elsewhere.signal);
  elsewhere.abort();
  expect([await answer, screen.view.prompt]).toEqual([undefined, undefined]);
});
