import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { ROOT } from '../support/stack.ts';
import { startAgent } from './support/agent.ts';
import {
  expireSignIn,
  makeKeyOnPage,
  makeUser,
  PASSWORD,
  setUp,
  signIn,
  useEditor,
  violations,
} from './support/browser.ts';
import { heading } from './support/controls.ts';

const editor = useEditor();

it('takes the first admin from the printed link to a connected agent', async () => {
  const early = await editor.open('/', { as: null });
  await heading(early, 'Finish setting up').waitFor();
  expect(await violations(early)).toEqual([]);

  const page = await setUp(editor);
  const key = await makeKeyOnPage(page);
  await page.getByText('Waiting for the hook').waitFor();
  expect(await violations(page)).toEqual([]);
  await startAgent(editor.stack, { key });
  await page.getByText('Claude Code has reported in').waitFor();

  await page.goto('/');
  await heading(page, 'Workflows').waitFor();
  await heading(
    await editor.open(editor.stack.setupLink(), { as: null }),
    'This link does not work',
  ).waitFor();
});

it('lets an invited member join, and shows them only their own settings', async () => {
  const admin = await editor.open('/settings/users');
  await admin.getByRole('button', { name: 'Invite' }).click();
  await admin.getByLabel('Email').fill('lin@example.com');
  await admin.getByRole('button', { name: 'Make the link' }).click();

  const page = await editor.open(await admin.getByText('/join#').innerText(), { as: null });
  await page.getByLabel('Name').fill('Lin');
  await page.getByLabel('Password').fill(PASSWORD);
  expect(await violations(page)).toEqual([]);
  await page.getByRole('button', { name: 'Create account' }).click();
  await heading(page, 'Connect an agent').waitFor();

  await page.getByRole('link', { name: 'Settings' }).click();
  await heading(page, 'Settings').waitFor();
  const sections = page.getByRole('navigation', { name: 'Settings' }).getByRole('link');
  expect(await sections.allInnerTexts()).toEqual(['Keys', 'Your account']);
});

it('refuses a wrong password, and opens the page asked for after the right one', async () => {
  const { user } = await makeUser(editor.stack, 'Omar', 'member');
  const page = await editor.open('/approvals', { as: null });
  await signIn(page, user.email, 'not the password');
  await page.getByRole('alert').waitFor();
  expect(await violations(page)).toEqual([]);
  await signIn(page, user.email);
  await heading(page, 'Approvals').waitFor();
});

it('finishes what was being done when the sign-in had expired', async () => {
  const person = await makeUser(editor.stack, 'Noor', 'member');
  const page = await editor.open('/settings/keys', { as: person });
  await page.getByRole('button', { name: 'New key' }).click();
  await page.getByLabel('Name').fill('Typed before it expired');
  await expireSignIn(page, editor.stack);
  // The page may notice by itself first, and cover the button.
  await page.getByRole('button', { name: 'Make key' }).dispatchEvent('click');

  await signIn(page.getByRole('dialog', { name: 'Your sign-in has expired' }), person.user.email);
  await heading(page, 'Your new key').waitFor();
  const { items } = await editor.stack.api('GET', '/api/keys');
  expect(items.filter(({ name }) => name === 'Typed before it expired')).toHaveLength(1);
});

it('changes a password, and signs out', async () => {
  const person = await makeUser(editor.stack, 'Kai', 'member');
  const page = await editor.open('/settings/account', { as: person });
  await page.getByRole('button', { name: 'Change password' }).click();
  await page.getByLabel('Current password').fill('a wrong one');
  await page.getByLabel('New password').fill('a much better one');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').waitFor();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.getByText('Your password is changed').waitFor();

  await page.getByRole('button', { name: 'Sign out' }).click();
  await signIn(page, person.user.email, 'a much better one');
  await heading(page, 'Connect an agent').waitFor();
});

it.each([
  ['/', 'Sign in', null],
  ['/workflows', 'Workflows', undefined],
  ['/approvals', 'Approvals', undefined],
])('loads %s with less than 150 kB of gzipped script', async (path, title, as) => {
  await editor.admin();
  const page = await editor.open(path, { as });
  await heading(page, title).waitFor();
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const scripts = loaded.map((url) => new URL(url).pathname).filter((name) => name.endsWith('.js'));
  const sizes = await Promise.all(
    scripts.map(async (name) => gzipSync(await readFile(join(ROOT, 'dist/editor', name))).length),
  );

  expect(scripts).not.toEqual([]);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(150_000);
});
