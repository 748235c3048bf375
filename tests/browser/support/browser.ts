import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { startStack } from '../../support/stack.ts';

export const PASSWORD = 'correct horse battery';
/** For `expect.poll`, whose own second is too short on a busy machine. */
export const PATIENT = { timeout: 30_000 };

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The Chromium on PATH, or else the one from `npx playwright-core install chromium`. */
export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(
    existsSync,
  );
  return chromium.launch({ executablePath });
}

/** Invites someone and accepts for them. Resolves with `{token, user}`. */
export async function makeUser(stack, name = 'Ada', role = 'admin') {
  const email = `${name.toLowerCase().replace(/\W/g, '')}@example.com`;
  const { token } = await stack.api('POST', '/api/invitations', { email, role });
  return stack.api('POST', '/api/invitations/accept', { token, name, password: PASSWORD }, '');
}

/**
 * Gives a test file the real stack and Chromium. Each test fails if a page threw, broke the content security
 * policy or made a request to another host.
 */
export function useEditor(stackOptions = async () => ({})) {
  let browser, admin;
  let contexts = [];
  let faults = [];

  const editor = {
    stack: undefined,
    /** The admin whom `open` signs in unless told otherwise. */
    admin: () => (admin ??= makeUser(editor.stack)),
    /**
     * A page in a browser profile of its own. `as` is a `makeUser` result, or null for a stranger. With `outage`,
     * the editor's files may fail to load.
     */
    async open(path, { as = undefined, outage = false, ...options } = {}) {
      const { url } = editor.stack;
      const person = as === undefined ? await editor.admin() : as;
      const localStorage = person ? [{ name: 'statewright.token', value: person.token }] : [];
      const context = await browser.newContext({
        baseURL: url,
        viewport: { width: 1440, height: 900 },
        reducedMotion: 'reduce',
        storageState: { cookies: [], origins: [{ origin: url, localStorage }] },
        ...options,
      });
      contexts.push(context);
      const page = await context.newPage();
      const isOurs = (frame) => frame === page.mainFrame();
      page.on('pageerror', (error) => faults.push(error.stack || error.message));
      page.on('console', (message) => {
        if (outage && message.text().startsWith('Failed to load resource')) return;
        const fromEditor = message.location().url.startsWith(`${url}/assets/`);
        if (fromEditor && message.type() === 'error') faults.push(message.text());
      });
      page.on('request', (request) => {
        const outside = /^https?:/.test(request.url()) && !request.url().startsWith(`${url}/`);
        if (outside && isOurs(request.frame())) faults.push(`A request to ${request.url()}`);
      });
      await page.goto(path);
      return page;
    },
  };

  beforeAll(async () => {
    editor.stack = await startStack(await stackOptions());
    browser = await launch();
  });
  afterEach(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    const found = faults;
    contexts = [];
    faults = [];
    expect(found).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await editor.stack?.stop();
  });
  return editor;
}

export async function signIn(page, email, password = PASSWORD) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

/** Creates the first admin through the link that the stack printed, and ends on "Connect an agent". */
export async function setUp(editor) {
  const page = await editor.open(editor.stack.setupLink(), { as: null });
  await page.getByLabel('Name').fill('Grace');
  await page.getByLabel('Email').fill('grace@example.com');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Create account' }).click();
  await page.getByRole('heading', { name: 'Connect an agent' }).waitFor();
  return page;
}

/** On "Connect an agent": makes a key, and fetches it with the code in the command shown. */
export async function makeKeyOnPage(page) {
  await page.getByRole('button', { name: 'Make a key' }).click();
  const [, code] = /--code (\S+)/.exec(await page.getByText('--code').innerText());
  const response = await page.request.post(new URL('/api/setup-codes/redeem', page.url()).href, {
    data: { code },
  });
  return (await response.json()).key;
}

/** Ends the page's sign-in on the gateway, as time would. */
export async function expireSignIn(page, stack) {
  await stack.api(
    'POST',
    '/api/sign-out',
    undefined,
    await page.evaluate(() => localStorage['statewright.token']),
  );
}

/** The serious and critical violations that axe finds, one line each. */
export async function violations(page) {
  await page.evaluate(await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const results = await page.evaluate(() => window.axe.run({ iframes: false, resultTypes: ['violations'] }));
  return results.violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Resolves once the page has its content. */
export async function settled(page) {
  await page.getByRole('main').getByRole('heading').first().waitFor();
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
}

/** For `expect.poll`: the states that the graph shows as `current`, `waiting` or `visited`. */
export const lit = (page, how) => () =>
  page.locator(`[data-status=${how}]`).evaluateAll((cards) => cards.map((card) => card.dataset.state).sort());
