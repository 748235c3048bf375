import { expect } from 'vitest';
import { PATIENT } from './browser.ts';
import { button } from './controls.ts';

const address = (name) => `/workflows/${encodeURIComponent(name)}`;

export const store = (editor, name, definition) =>
  editor.stack.api('PUT', `/api${address(name)}`, definition);
export const stored = (editor, name) => editor.stack.api('GET', `/api${address(name)}`);

/** Opens the editing page, after saving `definition` if one is given. */
export async function openWorkflow(editor, name, definition = undefined, options = {}) {
  if (definition) await store(editor, name, definition);
  const page = await editor.open(address(name), options);
  await button(page, 'Add state').waitFor();
  return page;
}

export { button };
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const state = (page, name) => page.locator(`[data-state=${JSON.stringify(name)}]`);
export const stateButton = (page, name) => state(page, name).getByRole('button').first();
export const selectState = (page, name) => stateButton(page, name).click();
/** By the start of its name, such as "DONE from a to b". */
export const edge = (page, name) => page.locator('.graph').getByRole('button', { name });
export const section = (page, title) =>
  page.getByRole('heading').getByRole('button', { name: title }).click();
export const textOf = (locator) => expect.poll(() => locator.innerText(), PATIENT);

export async function enter(input, text) {
  await input.fill(text);
  await input.press('Enter');
}

export async function save(page) {
  await button(page, 'Save').click();
  await page.getByText('Unsaved changes', { exact: true }).waitFor({ state: 'hidden' });
  await page.locator('[aria-busy=true]').waitFor({ state: 'hidden' });
}

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Presses on the element and lets go at the point that `to` makes of where it began. */
export async function drag(page, locator, to) {
  await locator.hover();
  const from = await centreOf(locator);
  const { x, y } = await to(from);
  await page.mouse.down();
  await page.mouse.move(x, y, { steps: 6 });
  await page.mouse.up();
}

export const dotOf = (page, name) => state(page, name).locator('..').locator('.connectable');
export const drawEdge = (page, from, to) => drag(page, dotOf(page, from), () => centreOf(state(page, to)));

export async function replaceJson(page, text) {
  await button(page, 'JSON').click();
  await field(page, 'Workflow JSON').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}
