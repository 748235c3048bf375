import { expect, it } from 'vitest';
import { PATIENT, useEditor } from './support/browser.ts';
import { field, openWorkflow, state } from './support/canvas.ts';

const editor = useEditor();

const steps = Array.from({ length: 40 }, (_, index) => [
  `step_${index}`,
  { on: { NEXT: index === 39 ? 'done' : `step_${index + 1}` } },
]);
const LONG = { initial: 'step_0', states: { ...Object.fromEntries(steps), done: { type: 'final' } } };

it('pans the graph by a click on its map, and zooms it by the wheel', async () => {
  const page = await openWorkflow(editor, 'long', LONG);
  await field(page, 'Go to a state').selectOption('step_2');
  const map = page.getByRole('img', { name: 'Map of the graph' });
  const locate = () => state(page, 'step_2').boundingBox();
  await map.hover();
  await page.waitForTimeout(500);
  const before = await locate();

  await map.click();
  const distance = async () => {
    const { x, y } = await locate();
    return Math.hypot(x - before.x, y - before.y);
  };
  await expect.poll(distance, PATIENT).toBeGreaterThan(500);

  await page.mouse.wheel(0, -100);
  await expect.poll(async () => (await locate()).width, PATIENT).toBeGreaterThan(before.width);
});
