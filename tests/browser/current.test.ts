import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { startAgent } from './support/agent.ts';
import { makeKeyOnPage, makeUser, PATIENT, useEditor } from './support/browser.ts';
import { textOf } from './support/canvas.ts';
import { button, fromMenu, heading } from './support/controls.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();
const link = (page, name) => page.getByRole('link', { name, exact: true });

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

it('shows what others change while a settings page is open', async () => {
  const { api } = editor.stack;
  const url = await listen((_, response) => response.end());
  const page = await editor.open('/settings/users');
  let webhook;
  for (const [section, before, change, after] of [
    ['Users', 'Ada (you)', () => makeUser(editor.stack, 'Newcomer'), 'newcomer@'],
    [
      'Upstream servers',
      'No upstream',
      () => api('PUT', '/api/upstreams/shop', { transport: 'http', url, enabled: false }),
      'shop',
    ],
    ['Backups', 'No backups', () => api('POST', '/api/backups'), '.zip'],
    ['Audit record', 'shop', () => api('DELETE', '/api/upstreams/shop'), 'Upstream removed'],
    [
      'Webhooks',
      'No webhooks',
      async () => (webhook = await api('POST', '/api/webhooks', { name: 'Chat', url })),
      'Chat',
    ],
  ]) {
    await link(page, section).click();
    await textOf(page.getByRole('main')).toContain(before);
    await change();
    await textOf(page.getByRole('main')).toContain(after);
  }
  await fromMenu(page, 'Chat', 'Deliveries');
  await page.getByText('Nothing sent yet').waitFor();
  await api('POST', `/api/webhooks/${webhook.id}/test`);
  await page.getByRole('dialog').getByText('Delivered').waitFor();
});

it('brings a change of role to an open tab', async () => {
  const mika = await makeUser(editor.stack, 'Mika', 'member');
  const [own, admin] = [
    await editor.open('/settings/keys', { as: mika }),
    await editor.open('/settings/users'),
  ];
  await link(own, 'Your account').waitFor();
  await fromMenu(admin, 'Mika', 'Make admin');
  await link(own, 'Users').click();
  await fromMenu(admin, 'Mika', 'Make member');
  await own.getByText('are for admins').waitFor();
});

it("keeps a live run's report current between moves", async () => {
  await editor.stack.publish('fix', gated());
  const agent = await startAgent(editor.stack);
  const page = await editor.open(`/runs/${await agent.load('fix')}`);
  await button(page, 'Report').click();
  await page.getByText('0 allowed, 0 refused').waitFor();
  await agent.read('a.ts');
  await page.getByText('1 allowed, 0 refused').waitFor();
});

it('saves no upstream server after Cancel, and leaves the next form open', async () => {
  const waiting = new Set();
  const url = await listen((_, response) =>
    waiting.add(response.on('close', () => waiting.delete(response))),
  );
  const page = await editor.open('/settings/upstreams');
  await button(page, 'Add server').click();
  await page.getByLabel('Name').fill('slow');
  await page.getByLabel('URL').fill(url);
  await button(page, 'Save').click();
  await expect.poll(() => waiting.size, PATIENT).toBe(1);
  await button(page, 'Cancel').click();
  await button(page, 'Add server').click();
  await expect.poll(() => waiting.size, PATIENT).toBe(0);
  expect((await editor.stack.api('GET', '/api/upstreams')).items).toEqual([]);
  expect(await page.getByRole('dialog').count()).toBe(1);
});

it('remembers how far Connect had come, on a phone too, and explains a bad name in words', async () => {
  const page = await editor.open('/workflows', { viewport: { width: 375, height: 800 } });
  await link(page, 'Connect').click();
  await page.getByLabel('Key name').fill('  ');
  await button(page, 'Make a key').click();
  await page.getByText('This cannot be empty').waitFor();
  await page.getByLabel('Key name').fill('Laptop');
  const key = await makeKeyOnPage(page);
  await page.reload();
  await page.getByText('Waiting for the hook').waitFor();
  await startAgent(editor.stack, { key });
  await page.getByText('has reported in').waitFor();
  await textOf(page.getByRole('region', { name: 'Update' })).toMatch(/npx -y \S+ setup$/);
});

it('recovers each settings page after an outage, and signs out during one', async () => {
  const sections = [
    ['Users', 'Ada (you)'],
    ['Upstream servers', 'No upstream'],
    ['Webhooks', 'Pager'],
    ['Audit record', 'Webhook created'],
    ['Backups', '.zip'],
  ];
  const url = await listen((_, response) => response.end());
  await editor.stack.api('POST', '/api/webhooks', { name: 'Pager', url });
  await editor.stack.api('POST', '/api/backups');
  const pages = await Promise.all(sections.map(() => editor.open('/settings/keys', { outage: true })));
  const deliveries = await editor.open('/settings/webhooks', { outage: true });
  await deliveries.getByText('Pager').waitFor();
  const leaving = await editor.open('/settings/account', {
    outage: true,
    as: await makeUser(editor.stack, 'Lee'),
  });
  await Promise.all([
    ...pages.map((page) => button(page, 'New key').waitFor()),
    button(leaving, 'Sign out').waitFor(),
  ]);
  await editor.stack.kill('SIGINT');
  try {
    for (const [index, [section]] of sections.entries()) await link(pages[index], section).click();
    await fromMenu(deliveries, 'Pager', 'Deliveries');
    for (const page of [...pages, deliveries.getByRole('dialog')]) await button(page, 'Try again').waitFor();
    await button(leaving, 'Sign out').click();
    await heading(leaving, 'Sign in').waitFor();
    expect(await leaving.evaluate(() => localStorage['statewright.token'])).toBeUndefined();
  } finally {
    await editor.stack.restart();
  }
  for (const [index, [, shown]] of sections.entries())
    await textOf(pages[index].getByRole('main')).toContain(shown);
  await deliveries.getByText('Nothing sent yet').waitFor();
});
