import { expect, it } from 'vitest';
import { openProject } from '../support/buggy-projects.ts';
import { PATIENT, useEditor } from './support/browser.ts';

const editor = useEditor();

async function startRun(remote) {
  const { agent, machine } = await openProject(editor.stack);
  machine.git('remote', 'add', 'origin', remote);
  await agent.load('bugfix', 'READY');
  return agent;
}

it("totals a repository's week while it is open, and leads to its runs", async () => {
  const shop = await startRun('https://user:password@example.com/team/shop.git');
  await (await startRun('git@example.com:team/blog.git')).send('BLOCKED');
  const page = await editor.open('/insights');
  await page.getByLabel('Repository').selectOption('example.com/team/shop');
  const tile = (label) => page.locator('.tiles > *', { hasText: label }).locator('strong').innerText();
  await expect.poll(() => tile('Failed'), PATIENT).toBe('0');

  await shop.edit('calc.test.js', '5', '-1');
  await shop.stop('Fixed.');
  await expect
    .poll(() => Promise.all(['Sent back', 'Tests weakened'].map(tile)), PATIENT)
    .toEqual(['1', '1']);

  await page.getByRole('link', { name: 'bugfix' }).click();
  await page.getByRole('heading', { name: 'Runs' }).waitFor();
  await expect.poll(() => page.locator('tbody tr').count(), PATIENT).toBe(1);
  await page.getByLabel('To', { exact: true }).fill('2020-01-01');
  await page.getByText('No run matches').waitFor();
});
