import { beforeAll, expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { settled, useEditor } from './support/browser.ts';
import { textOf } from './support/canvas.ts';
import { gated, workToGate } from './support/workflows.ts';

const editor = useEditor();
const PHONE = { width: 375, height: 800 };

beforeAll(async () => {
  await editor.stack.publish('fix', gated());
  await editor.stack.api('POST', '/api/backups');
  const agent = await startAgent(editor.stack);
  await agent.load('fix');
  await workToGate(agent);
});

/** The cards whose content is wider than they are, and the columns too narrow for a name. */
const findSqueezed = (page) =>
  page.evaluate(() => {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const clipped = [...document.querySelectorAll('main, .card')].filter(
      (box) => box.scrollWidth > box.clientWidth + 1,
    );
    const names = [...document.querySelectorAll('th:first-child')].filter(
      (cell) => cell.checkVisibility() && cell.clientWidth < 6 * rem,
    );
    return [...clipped, ...names].map((element) => element.textContent.slice(0, 60));
  });

it("gives a row's time and owner on a phone", async () => {
  const page = await editor.open('/runs', { viewport: PHONE });
  for (const path of ['/runs', '/workflows']) {
    await page.goto(path);
    const row = page.getByRole('row').filter({ has: page.getByRole('link', { name: 'fix', exact: true }) });
    await textOf(row).toMatch(/(just now|ago) · Admin token/);
  }
});

it.each([
  ['a phone', PHONE, 16],
  ['a small window', { width: 770, height: 800 }, 16],
  ['text at 200%', { width: 1280, height: 800 }, 32],
])('clips no card and squeezes no name with %s', async (_, viewport, standard) => {
  const page = await editor.open('/workflows', { viewport });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Page.setFontSizes', { fontSizes: { standard } });
  const settings = ['keys', 'users', 'audit', 'backups'].map((section) => `/settings/${section}`);
  for (const path of [
    '/workflows',
    '/runs',
    '/approvals',
    '/connect',
    '/workflows/fix/insights',
    ...settings,
  ]) {
    await page.goto(path);
    await settled(page);
    await page.locator('.card').first().waitFor();
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).fontSize)).toBe(
      `${standard}px`,
    );
    expect.soft(await findSqueezed(page), path).toEqual([]);
  }
});
