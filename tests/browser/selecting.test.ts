import { expect, it } from 'vitest';
import { PATIENT, useEditor, violations } from './support/browser.ts';
import {
  button,
  dotOf,
  drag,
  edge,
  field,
  openWorkflow,
  save,
  selectState,
  state,
  stateButton,
  stored,
} from './support/canvas.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();

const selected = (page) =>
  expect.poll(
    () =>
      page
        .locator('[data-state]:has(> .face[aria-pressed=true])')
        .evaluateAll((cards) => cards.map((card) => card.dataset.state)),
    PATIENT,
  );
const shiftClick = (page, name) => stateButton(page, name).click({ modifiers: ['Shift'] });

/** The states that have a stored position, once saved. */
async function positions(page, name) {
  await save(page);
  const { states } = (await stored(editor, name)).definition;
  return Object.fromEntries(
    Object.entries(states).flatMap(([state, { _position }]) => (_position ? [[state, _position]] : [])),
  );
}

it('adds a state to the selection with Shift, and takes it out again', async () => {
  const page = await openWorkflow(editor, 'clicks', gated());
  await selectState(page, 'planning');
  await shiftClick(page, 'testing');
  await stateButton(page, 'shipping').press('Shift+Enter');
  await selected(page).toEqual(['planning', 'testing', 'shipping']);
  await page.getByRole('heading', { name: '3 states' }).waitFor();
  expect(await violations(page)).toEqual([]);

  await shiftClick(page, 'planning');
  await shiftClick(page, 'shipping');
  expect(await field(page, 'State name').inputValue()).toBe('testing');
  await page.keyboard.press('ControlOrMeta+a');
  await selected(page).toEqual(Object.keys(gated().states));
  await page.keyboard.press('Escape');
  await selected(page).toEqual([]);
});

it('selects what a rectangle touches without panning, and deletes it in one step', async () => {
  const page = await openWorkflow(editor, 'lasso', gated());
  const from = await state(page, 'implementing').boundingBox();
  const to = await state(page, 'testing').boundingBox();
  await page.keyboard.down('Shift');
  await page.mouse.move(from.x - 150, from.y + 10);
  await page.mouse.down();
  await page.mouse.move(to.x + to.width / 2, to.y + 10, { steps: 5 });
  await page.mouse.up();
  await page.keyboard.up('Shift');
  await selected(page).toEqual(['implementing', 'testing']);
  expect(await state(page, 'implementing').boundingBox()).toEqual(from);

  await page.keyboard.press('Delete');
  await state(page, 'testing').waitFor({ state: 'detached' });
  expect(await page.locator('[data-state]').count()).toBe(3);
  await page.keyboard.press('ControlOrMeta+z');
  await state(page, 'testing').waitFor();
  expect(await page.getByText('Unsaved changes').count()).toBe(0);
});

it('moves the selected states together, by pointer and by key, and any other alone', async () => {
  const page = await openWorkflow(editor, 'together', gated());
  const aside = (name) => drag(page, state(page, name), ({ x, y }) => ({ x: x - 150, y }));
  await selectState(page, 'planning');
  await shiftClick(page, 'implementing');
  await stateButton(page, 'planning').press('ArrowDown');
  const before = await positions(page, 'together');
  expect(Object.keys(before)).toEqual(['planning', 'implementing']);

  await aside('shipping');
  const alone = await positions(page, 'together');
  expect(alone).toEqual({ ...before, shipping: expect.any(Object) });

  await aside('planning');
  const after = await positions(page, 'together');
  const moved = after.planning.x - before.planning.x;
  expect(moved).toBeLessThan(0);
  expect(after.implementing).toEqual({ x: before.implementing.x + moved, y: before.implementing.y });
  expect(after.shipping).toEqual(alone.shipping);

  await button(page, 'Undo').click();
  expect(await positions(page, 'together')).toEqual(alone);
});

it('deletes nothing while one state is focused and another selected, and keeps the focus in the graph', async () => {
  const page = await openWorkflow(editor, 'doubt', gated());
  await selectState(page, 'planning');
  await drag(page, state(page, 'testing'), ({ x, y }) => ({ x: x - 150, y }));
  // The drag library swallows clicks until its next timer.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  await page.keyboard.press('Delete');
  await selected(page).toEqual(['testing']);
  expect(await page.locator('[data-state]').count()).toBe(5);

  await page.keyboard.press('Delete');
  await page.keyboard.press('ControlOrMeta+a');
  await selected(page).toEqual(Object.keys(gated().states).filter((name) => name !== 'testing'));
});

it('adds no state for a slip or a cancelled line, and undoes one from its name field', async () => {
  const page = await openWorkflow(editor, 'slips', gated());
  await drag(page, dotOf(page, 'planning'), ({ x, y }) => ({ x: x + 14, y: y + 8 }));
  await dotOf(page, 'planning').hover();
  await page.mouse.down();
  await page.mouse.move(150, 300, { steps: 4 });
  await page.keyboard.press('Escape');
  await page.mouse.up();
  expect(await button(page, 'Undo').isDisabled()).toBe(true);

  await drag(page, dotOf(page, 'planning'), () => ({ x: 150, y: 300 }));
  await state(page, 'new_state').waitFor();
  await page.keyboard.press('ControlOrMeta+z');
  await state(page, 'new_state').waitFor({ state: 'detached' });

  await selectState(page, 'planning');
  await page.keyboard.press('F2');
  await page.keyboard.type('thinking\n');
  await state(page, 'thinking').waitFor();
});

it('moves no state for a new one, once one is placed by hand', async () => {
  const page = await openWorkflow(editor, 'steady', gated());
  const places = () =>
    Promise.all(
      Object.keys(gated().states).map((name) =>
        state(page, name).evaluate((card) => card.parentElement.style.transform),
      ),
    );
  await drag(page, state(page, 'testing'), ({ x, y }) => ({ x: x - 150, y }));
  const before = await places();
  await button(page, 'Add state').click();
  await selectState(page, 'new_state');
  await field(page, 'Connect to').selectOption('planning');
  await button(page, 'Add event').click();
  await edge(page, 'NEXT from new_state to planning').waitFor();
  expect(await places()).toEqual(before);
  expect(new Set(before).size).toBe(5);
});
