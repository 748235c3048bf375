import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { expect, it, onTestFinished } from 'vitest';
import { makeUser, useEditor, violations } from './support/browser.ts';
import { button, fromMenu } from './support/controls.ts';

const editor = useEditor();

it('makes a key that works until it is revoked, and records both', async () => {
  const page = await editor.open('/settings/keys');
  await button(page, 'New key').click();
  await page.getByLabel('Name').fill('Chat bot');
  await page.getByLabel('Role').selectOption('approver');
  await button(page, 'Make key').click();
  const key = await page.getByRole('dialog', { name: 'Your new key' }).locator('pre').innerText();
  expect(await editor.stack.api('GET', '/api/me', undefined, key)).toMatchObject({ role: 'approver' });

  await button(page, 'Done').click();
  await button(page, 'Revoke Chat bot').click();
  await button(page.getByRole('dialog'), 'Revoke').click();
  await page.getByText('Revoked').waitFor();
  expect((await editor.stack.request('GET', '/api/me', undefined, key)).status).toBe(401);

  await page.getByRole('link', { name: 'Audit record' }).click();
  await page.getByRole('row', { name: /Key revoked.*Ada/ }).waitFor();
});

it('promotes and disables a user', async () => {
  const { token } = await makeUser(editor.stack, 'Mika', 'member');
  const page = await editor.open('/settings/users');
  await fromMenu(page, 'Mika', 'Make admin');
  await page.getByRole('row', { name: /Mika.*admin/ }).waitFor();
  await fromMenu(page, 'Mika', 'Disable');
  await button(page.getByRole('dialog'), 'Disable').click();
  await page.getByRole('row', { name: /Mika.*Disabled/ }).waitFor();
  expect((await editor.stack.request('GET', '/api/me', undefined, token)).status).toBe(401);
});

it('connects an upstream server, and keeps its secrets through a change', async () => {
  const server = createRequire(import.meta.url).resolve(
    '@modelcontextprotocol/server-filesystem/dist/index.js',
  );
  const page = await editor.open('/settings/upstreams');
  await button(page, 'Add server').click();
  await page.getByLabel('Name').fill('files');
  await page.getByLabel('Transport').selectOption('stdio');
  await page.getByLabel('Program', { exact: true }).fill(process.execPath);
  await page.getByLabel('Arguments').fill(`${server}\n${editor.stack.settings.HOME}`);
  await page.getByLabel('Environment').fill('TOKEN=a=b');
  expect(await violations(page)).toEqual([]);
  await button(page, 'Save').click();
  await page.getByText('Connected').waitFor();

  await fromMenu(page, 'files', 'Change');
  await page.getByLabel('Enabled').uncheck();
  await button(page, 'Save').click();
  await page.getByText('Disabled').waitFor();
  expect((await editor.stack.api('GET', '/api/upstreams')).items).toMatchObject([
    { secret_names: ['TOKEN'] },
  ]);
});

it('adds a webhook and sends it a test', async () => {
  const signatures = [];
  const receiver = createServer((request, response) => {
    signatures.push(request.headers['webhook-signature']);
    response.end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => receiver.close());
  await once(receiver, 'listening');

  const page = await editor.open('/settings/webhooks');
  await button(page, 'Add webhook').click();
  await page.getByLabel('Name').fill('Ours');
  await page.getByLabel('URL').fill(`http://127.0.0.1:${receiver.address().port}/`);
  expect(await violations(page)).toEqual([]);
  await button(page, 'Save').click();
  await page.getByText('whsec_').waitFor();
  await button(page, 'Done').click();
  await fromMenu(page, 'Ours', 'Send a test');
  await page.getByText('Ours took the test message').waitFor();
  expect(signatures).toEqual([expect.stringMatching(/^v1,/)]);
});

it('sends a refused message again, and shows a new secret after a change from Slack or a rotation', async () => {
  const statuses = [410];
  const receiver = createServer((_, response) =>
    response.writeHead(statuses.shift() ?? 200).end('no_such_room'),
  );
  onTestFinished(() => receiver.close());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${receiver.address().port}/`;
  const { id } = await editor.stack.api('POST', '/api/webhooks', { name: 'Chat', url, format: 'slack' });
  await editor.stack.api('POST', `/api/webhooks/${id}/test`);

  const page = await editor.open('/settings/webhooks');
  await page.getByText('The receiver answered 410 Gone.').waitFor();
  await fromMenu(page, 'Chat', 'Deliveries');
  await page.getByText('no_such_room').waitFor();
  await button(page, 'Send again').click();
  await page.getByText('Delivered').waitFor();
  await page.keyboard.press('Escape');

  await fromMenu(page, 'Chat', 'Change');
  await page.getByLabel('Format').selectOption('standard');
  await button(page, 'Save').click();
  const first = await page.getByText('whsec_').innerText();
  await button(page, 'Done').click();
  await fromMenu(page, 'Chat', 'Rotate the secret');
  await button(page, 'Rotate').click();
  expect(await page.getByText('whsec_').innerText()).not.toBe(first);
});

it('makes a backup and downloads it', async () => {
  const page = await editor.open('/settings/backups');
  await button(page, 'Back up now').click();
  const [download] = await Promise.all([page.waitForEvent('download'), fromMenu(page, '', 'Download')]);
  expect((await readFile(await download.path(), 'latin1')).slice(0, 2)).toBe('PK');
});
