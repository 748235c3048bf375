import { beforeAll, expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { PASSWORD, PATIENT, useEditor } from './support/browser.ts';
import { button, heading } from './support/controls.ts';
import { gated, workToGate } from './support/workflows.ts';

const MOST_TABS = 80;

const editor = useEditor();
const link = (scope, name) => scope.getByRole('link', { name, exact: true });
const hasFocus = (target) => target.evaluate((element) => element === document.activeElement);
const focusIsOn = (target) => expect.poll(() => hasFocus(target), PATIENT).toBe(true);

/** Reaches the element with Tab alone, and presses a key on it. */
async function press(target, key = 'Enter') {
  const { keyboard } = target.page();
  for (let tabs = 0; !(await hasFocus(target)); tabs++) {
    expect(tabs, `Tab does not reach ${target}`).toBeLessThan(MOST_TABS);
    await keyboard.press('Tab');
  }
  await keyboard.press(key);
}

/** Fills in a form from its first field, which must have been given the focus, and sends it with Enter. */
async function submit(first, ...texts) {
  const { keyboard } = first.page();
  await focusIsOn(first);
  for (const [index, text] of texts.entries()) {
    await keyboard.type(text);
    await keyboard.press(index < texts.length - 1 ? 'Tab' : 'Enter');
  }
}

beforeAll(() => editor.stack.publish('fix', gated()));

it('sets up, makes a key, signs out and signs in', async () => {
  const page = await editor.open(editor.stack.setupLink(), { as: null });
  await submit(page.getByLabel('Name'), 'Grace', 'grace@example.com', PASSWORD);
  await press(button(page, 'Make a key'));
  await focusIsOn(button(page, 'Copy the command'));
  await press(button(page, 'Codex'));
  await page.getByText('setup codex').waitFor();
  await press(link(page, 'Grace'));
  await press(button(page, 'Sign out'));
  await submit(page.getByLabel('Email'), 'grace@example.com', PASSWORD);
  await heading(page, 'Workflows').waitFor();
});

it("uses a row's menu, and comes back to it from a dialog", async () => {
  const page = await editor.open('/workflows');
  const menu = button(page, 'More for fix');
  await press(menu);
  await press(button(page, 'Duplicate'));
  await press(page.getByLabel('Name', { exact: true }), 'Escape');
  await focusIsOn(menu);

  await press(menu);
  await press(button(page, 'Archive'), 'Tab');
  await button(page, 'Archive').waitFor({ state: 'hidden' });

  await press(menu);
  await press(link(page, 'Insights'));
  await heading(page, 'Insights').waitFor();
});

it('finds a run, steps through its timeline, reads the report, and approves from the inbox', async () => {
  const agent = await startAgent(editor.stack);
  await agent.load('fix');
  await workToGate(agent);
  const page = await editor.open('/runs');
  await press(link(page, 'fix'));
  await press(button(page, 'Skip the graph'));
  await focusIsOn(button(page, 'Previous move'));
  const timeline = page.getByRole('group', { name: /^Timeline/ });
  const selected = page.getByRole('region', { name: 'Selected event' });
  for (const [key, text] of [
    ['Home', 'Began in planning'],
    ['ArrowDown', 'src/cart/total.ts'],
    ['End', 'Asked for approval'],
    ['ArrowUp', 'Check tests passed'],
  ]) {
    await press(timeline, key);
    await selected.getByText(text).waitFor();
  }
  await press(timeline, 'Escape');
  await selected.waitFor({ state: 'detached' });
  await press(button(page, 'Report'));
  await page.getByText('2 by the agent').waitFor();

  await press(page.getByRole('link', { name: /^Approvals/ }));
  await heading(page, 'Approvals').waitFor();
  await press(button(page, 'Approve'));
  await page.getByText('Approved by Ada').waitFor();
});

it('starts a run and stops it', async () => {
  const page = await editor.open('/start');
  await press(link(page, 'fix'));
  await press(page.getByLabel('Task'), 'x');
  await press(button(page, 'Start'));
  await press(button(page, 'Stop'));
  await submit(page.getByLabel('Reason'), 'Not today');
  await page.getByText(/Abandoned: .+ stopped it\. Not today/).waitFor();
});

it('comes back through two dialogs, and to the page when the button has gone', async () => {
  const page = await editor.open('/settings/keys');
  await press(button(page, 'New key'));
  await submit(page.getByLabel('Name'), 'Laptop');
  await focusIsOn(button(page, 'Copy the key'));
  await press(button(page, 'Done'));
  await focusIsOn(button(page, 'New key'));

  await press(button(page, 'Revoke Laptop'));
  await press(button(page, 'Revoke'));
  await focusIsOn(page.getByRole('main'));
});

it.each([
  ['Keys', 'New key'],
  ['Users', 'Invite'],
  ['Upstream servers', 'Add server'],
  ['Webhooks', 'Add webhook'],
  ['Your account', 'Change password'],
])('goes to %s by name, and opens and leaves "%s"', async (section, action) => {
  const page = await editor.open('/runs');
  await heading(page, 'Runs').waitFor();
  await page.keyboard.press('Control+k');
  await submit(page.getByLabel('Page or workflow'), section);
  await press(button(page, action));
  await press(button(page, 'Cancel'));
  await focusIsOn(button(page, action));
});
