import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { useEditor } from './support/browser.ts';
import { textOf } from './support/canvas.ts';
import { button } from './support/controls.ts';

const editor = useEditor();

async function watch(name) {
  const agent = await startAgent(editor.stack);
  const page = await editor.open(`/runs/${await agent.load(name)}`);
  return { agent, page, main: page.getByRole('main') };
}

it('says that a refund was rejected, and by whom', async () => {
  const { agent, page, main } = await watch('returns-desk');
  await agent.send('ELIGIBLE');
  await agent.send('REFUND', { amount: 900 });
  await page.getByLabel('Note').fill('Too much');
  await button(page, 'Reject').click();
  await textOf(main).toContain(
    'Ended on a fallback: It ended in "declined" because Ada rejected the request. Their note: “Too much”',
  );
});

it('gives the reason for a failure, in the list too', async () => {
  const { agent, page, main } = await watch('returns-desk');
  await agent.send('BLOCKED', { reason: 'The shop is down' });
  const ending =
    'It ended in "blocked" because BLOCKED was sent in "looking_up". The agent says: “The shop is down”';
  await textOf(main).toContain(`Failed: ${ending}`);
  await page.getByRole('link', { name: 'Runs', exact: true }).click();
  await textOf(page.getByRole('table')).toContain(ending);
});

it('shows an unverified result as such, with its sums and formulas, and offers what exists', async () => {
  await editor.stack.publish('sums', {
    initial: 'solving',
    meta: { result: ['answer', 'sheet'] },
    states: {
      solving: {
        max_visits: 1,
        on_max_visits: 'unverified',
        output: { answer: { type: 'string' }, sheet: { type: 'file' } },
        on: { AGAIN: 'solving' },
      },
      unverified: { type: 'final', description: 'Nothing checked it.' },
    },
  });
  const { agent, page, main } = await watch('sums');
  const answer = '2*3*4 = 24, and $\\frac{1}{2}$';
  await agent.send('AGAIN', { answer, sheet: 'never.docx' });
  await textOf(main).toContain(
    'Ended on a fallback: It ended in "unverified" because "solving" had used up its visits. Nothing checked it.',
  );
  const result = page.getByRole('region', { name: 'Result' });
  await textOf(result).toMatch(/2\*3\*4 = 24[^]*did not leave never.docx/);
  expect(await result.locator('mfrac').count()).toBe(1);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download answer').click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toBe(answer);
});
