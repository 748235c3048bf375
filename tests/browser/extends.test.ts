import { expect, it } from 'vitest';
import { useEditor, violations } from './support/browser.ts';
import {
  button,
  enter,
  field,
  openWorkflow,
  save,
  section,
  selectState,
  state,
  stored,
  textOf,
} from './support/canvas.ts';

const editor = useEditor();
const base = (max_iterations) => ({
  initial: 'work',
  states: {
    work: { max_iterations, blocked_commands: ['rm'], on: { DONE: 'done' } },
    done: { type: 'final' },
  },
});

it('draws the whole workflow, saves only the differences, and takes up a newer base after a review', async () => {
  await editor.stack.publish('base', base(5));
  const page = await openWorkflow(editor, 'ours', { extends: 'base' });
  await textOf(state(page, 'work')).toContain('5 calls');
  await selectState(page, 'work');
  await section(page, 'Commands');
  await enter(field(page, 'Blocked commands'), 'git push');
  await save(page);
  expect((await stored(editor, 'ours')).definition).toEqual({
    extends: 'base',
    states: { work: { blocked_commands: { add: ['git push'] } } },
  });
  await button(page, 'JSON').click();
  await textOf(field(page, 'Workflow JSON')).toContain('"add"');

  await button(page, 'Publish').click();
  const dialog = page.getByRole('dialog');
  await textOf(dialog).toMatch(/rm[^]*git push/);
  await button(dialog, 'Publish').click();
  await dialog.waitFor({ state: 'hidden' });

  await editor.stack.publish('base', base(9));
  await page.getByText('Runs still use an older version of base').waitFor();
  await textOf(state(page, 'work')).toContain('9 calls');
  await button(page, 'Publish').click();
  await textOf(dialog).toMatch(/9/);
});

it('lets a workflow begin and stop extending another', async () => {
  await editor.stack.publish('other', base(7));
  const page = await openWorkflow(editor, 'chosen', { states: { work: { instructions: 'Work.' } } });
  await field(page, 'Extends').selectOption('other');
  await textOf(state(page, 'work')).toContain('7 calls');
  await field(page, 'Extends').selectOption({ label: 'Nothing' });
  await save(page);
  const { definition } = await stored(editor, 'chosen');
  expect(definition).toEqual({
    ...base(7),
    states: { ...base(7).states, work: { ...base(7).states.work, instructions: 'Work.' } },
  });
});

it("offers a newer template's changes to an edited copy, and keeps the edits", async () => {
  const older = base(5);
  const newer = { ...older, states: { ...older.states, work: { ...older.states.work, max_edit_lines: 20 } } };
  const page = await openWorkflow(editor, 'edited', base(8));
  // A stack of this version has no older template, so the reply is given one.
  await page.route('**/api/workflows/edited', async (route) => {
    if (route.request().method() !== 'GET') return route.fallback();
    const json = { ...(await stored(editor, 'edited')), template_update: { before: older, after: newer } };
    return route.fulfill({ json });
  });
  await page.reload();
  await button(page, 'See what changed').click();
  await textOf(page.getByRole('dialog')).toContain('max_edit_lines');
  expect(await violations(page)).toEqual([]);
  await button(page, 'Take the changes').click();
  await save(page);
  expect((await stored(editor, 'edited')).definition.states.work).toMatchObject({
    max_iterations: 8,
    max_edit_lines: 20,
  });
  await button(page, 'See what changed').waitFor({ state: 'hidden' });
});
