import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { expireSignIn, makeUser, signIn, useEditor, violations } from './support/browser.ts';
import {
  button,
  enter,
  field,
  openWorkflow,
  save,
  selectState,
  state,
  store,
  stored,
  textOf,
} from './support/canvas.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();

async function instruct(page, name, instructions) {
  await selectState(page, name);
  await field(page, 'Instructions').fill(instructions);
}

it('tells the second of two people who save, and keeps the changes of both', async () => {
  const first = await openWorkflow(editor, 'shared', gated());
  const second = await openWorkflow(editor, 'shared', undefined, {
    as: await makeUser(editor.stack, 'Bo', 'member'),
  });
  await instruct(first, 'planning', 'From Ada');
  await instruct(second, 'testing', 'From Bo');
  await save(first);

  await button(second, 'Save').click();
  const dialog = second.getByRole('dialog', { name: 'Someone else saved first' });
  await textOf(dialog).toMatch(/Ada saved version 2[^]*From Ada/);
  expect(await violations(second)).toEqual([]);
  expect((await stored(editor, 'shared')).version).toBe(2);

  await button(dialog, 'Combine both').click();
  await save(second);
  expect((await stored(editor, 'shared')).definition.states).toMatchObject({
    planning: { instructions: 'From Ada' },
    testing: { instructions: 'From Bo' },
  });
});

it('keeps unsaved work through a reload, and still notices what was saved meanwhile', async () => {
  const page = await openWorkflow(editor, 'reloaded', gated());
  await instruct(page, 'planning', 'Not saved yet');
  await store(editor, 'reloaded', gated({ debug: true }));
  await page.reload();
  await selectState(page, 'planning');
  expect(await field(page, 'Instructions').inputValue()).toBe('Not saved yet');

  await button(page, 'Compare').click();
  await button(page, 'Take theirs').click();
  expect(await field(page, 'Instructions').inputValue()).toBe('');
  await button(page, 'Undo').click();
  expect(await field(page, 'Instructions').inputValue()).toBe('Not saved yet');

  await button(page, 'Save').click();
  await button(page, 'Combine both').click();
  await save(page);
  expect((await stored(editor, 'reloaded')).definition).toMatchObject({
    meta: { debug: true },
    states: { planning: { instructions: 'Not saved yet' } },
  });
});

it('keeps the different work of two tabs that were closed', async () => {
  const first = await openWorkflow(editor, 'tabs', gated());
  const address = first.url();
  const openTab = async () => {
    const page = await first.context().newPage();
    await page.goto(address);
    return page;
  };
  const second = await openTab();
  await button(second, 'Add state').waitFor();
  await instruct(first, 'planning', 'In the first');
  await instruct(second, 'testing', 'In the second');
  await Promise.all([first.close(), second.close()]);

  const page = await openTab();
  await save(page);
  await button(page, 'Switch to it').click();
  await button(page, 'Compare').click();
  await button(page, 'Combine both').click();
  await save(page);
  expect((await stored(editor, 'tabs')).definition.states).toMatchObject({
    planning: { instructions: 'In the first' },
    testing: { instructions: 'In the second' },
  });
  expect(await button(page, 'Switch to it').count()).toBe(0);
});

it('saves unsaved work as a version before it restores another', async () => {
  const page = await openWorkflow(editor, 'restoring', gated());
  await instruct(page, 'planning', 'Nearly lost');
  await button(page, 'Versions').click();
  await button(page, 'Restore version 1').click();
  await page.getByText('Your changes are kept as version 2').waitFor();
  expect((await stored(editor, 'restoring')).definition).toEqual(gated());
  const { definition } = await editor.stack.api('GET', '/api/workflows/restoring?version=2');
  expect(definition.states.planning.instructions).toBe('Nearly lost');
});

it('finishes a save that an expired sign-in interrupted', async () => {
  const page = await openWorkflow(editor, 'expired', gated(), {
    as: await makeUser(editor.stack, 'Cy', 'member'),
  });
  await instruct(page, 'planning', 'Typed before the sign-in ran out');
  await expireSignIn(page, editor.stack);
  await button(page, 'Save').click();
  await signIn(page, 'cy@example.com');
  await page.getByText('Draft 2').waitFor();
  expect((await stored(editor, 'expired')).definition.states.planning.instructions).toBe(
    'Typed before the sign-in ran out',
  );
});

it('shows what a version changed, restores an earlier one and exports it', async () => {
  const page = await openWorkflow(editor, 'history', gated());
  await selectState(page, 'planning');
  await enter(field(page, 'State name'), 'thinking');
  await save(page);

  await button(page, 'Versions').click();
  await textOf(field(page, 'Changed lines')).toMatch(/- +"initial": "planning"\n\+ +"initial": "thinking"/);
  await page.getByRole('button', { name: /^Version 1/ }).click();
  await button(page, 'Restore version 1').click();
  await page.getByText('Draft 3').waitFor();
  await state(page, 'planning').waitFor();
  expect((await stored(editor, 'history')).definition).toEqual(gated());

  await button(page, 'More').click();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export').click()]);
  expect(JSON.parse(await readFile(await download.path(), 'utf8'))).toEqual(gated());
});

it('shows what an agent gains before publishing, and signs only what was shown', async () => {
  await editor.stack.publish('signed', gated());
  const page = await openWorkflow(editor, 'signed');
  await selectState(page, 'planning');
  await enter(field(page, 'Allowed tools'), 'WebFetch');
  await button(page, 'Publish').click();
  const dialog = page.getByRole('dialog');
  await textOf(field(dialog, 'Capability surface')).toMatch(/^planning\s+changed\s+Tools[^]*\+ WebFetch/);

  const other = gated();
  other.states.planning.allowed_tools.push('WebSearch');
  await store(editor, 'signed', other);
  await button(dialog, 'Publish').click();
  await dialog.getByText('It changed while you were reading').waitFor();
  expect((await stored(editor, 'signed')).published.version).toBe(1);
  await textOf(field(dialog, 'Capability surface')).toContain('+ WebSearch');
});

it("shows a changed child's new tool when its parent is published again", async () => {
  const child = (tools) => ({
    initial: 'look',
    states: { look: { allowed_tools: tools, on: { DONE: 'end' } }, end: { type: 'final' } },
  });
  await editor.stack.publish('child', child(['Read']));
  await editor.stack.publish('parent', {
    initial: 'begin',
    states: {
      begin: { allowed_tools: [], on: { GO: { invoke: 'child', on_complete: 'end' } } },
      end: { type: 'final' },
    },
  });
  await editor.stack.publish('child', child(['Read', 'WebFetch']));
  const page = await openWorkflow(editor, 'parent');
  await page.getByText('Runs still use an older version of child').waitFor();
  await button(page, 'Publish').click();
  await textOf(field(page, 'Capability surface')).toMatch(/child \/ look[^]*\+ WebFetch/);
});
