import { expect, it } from 'vitest';
import { useEditor, violations } from './support/browser.ts';
import { field, openWorkflow, textOf } from './support/canvas.ts';
import { button, heading } from './support/controls.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();
const link = (page, name) => page.getByRole('navigation').getByRole('link', { name, exact: true });

async function whileDown(page, act) {
  await editor.stack.kill('SIGINT');
  try {
    await page.getByText('Reconnecting…').waitFor();
    await act();
  } finally {
    await editor.stack.restart();
  }
}

it('opens a page that was asked for during an outage once the gateway is back', async () => {
  const page = await editor.open('/workflows', { outage: true });
  await page.getByRole('link', { name: 'bugfix' }).waitFor();
  await whileDown(page, async () => {
    await link(page, 'Runs').click();
    await page.getByText('It will open when the gateway is back').waitFor();
    expect(await button(page, 'Reload').isDisabled()).toBe(true);
    expect(await violations(page)).toEqual([]);
  });
  await heading(page, 'Runs').waitFor();
});

it('offers a reload for the JSON tab after an outage, and keeps the unsaved work', async () => {
  const page = await openWorkflow(editor, 'interrupted', gated(), { outage: true });
  await field(page, 'Description').fill('Not saved yet');
  await whileDown(page, async () => {
    await button(page, 'JSON').click();
    await heading(page, 'The JSON editor could not be loaded').waitFor();
  });
  await page.getByText('Reconnecting…').waitFor({ state: 'detached' });
  await button(page, 'Inspect').click();
  await button(page, 'JSON').click();
  await button(page, 'Reload').click();
  await field(page, 'Description').waitFor();
  await button(page, 'JSON').click();
  await textOf(field(page, 'Workflow JSON')).toContain('Not saved yet');
});

it('says so when an upgrade has taken a file away, and starts afresh on the next page', async () => {
  const page = await editor.open('/workflows', { outage: true });
  await page.route('**/assets/ImportWorkflows-*', (route) => route.fulfill({ status: 404 }));
  await button(page, 'Import').click();
  await textOf(page.getByRole('dialog')).toContain('Statewright has been updated');
  await page.unrouteAll();

  await button(page, 'Close').click();
  await Promise.all([page.waitForEvent('load'), link(page, 'Runs').click()]);
  await link(page, 'Workflows').click();
  await button(page, 'Import').click();
  await page.getByLabel('Files').waitFor();
});
